# Settings for the scripts in this repository. Every key is optional, and the
# values at the top level are the defaults. See docs/config.md.
#
# `ncsrun config scripts/rts.lua` shows each value in effect and its source.
# Saving this file while a game runs retunes it in place.

tick_rate: 60       # ticks a second; ncs.dt is its inverse
seed: 1             # for math.random
threads: 0          # 0: every core
max_entities: 50M   # counts may be typed 1000000, 1_000_000, 1e6, 1M or 1000k
memory_limit: 0     # such as 4GB. 0: three quarters of what the machine or container has
timeout: 10s        # for one call of a function; thirty times that for startups and tests

# Parameters, profiles and arenas belong to a script, so they stand under its
# file name. The keys above may be repeated here, for that script alone.
scripts:
  rts:
    params:
      # units: 10M    # or on the command line: -p units=10M -p active=1M
      # active: 1M
    profiles:
      rts:
        hot_capacity: 1M             # the packed tier; none for a bitset only
        warm_capacity: 0             # a second packed tier, held only during overflow
        enable_fallback: true        # overflow goes to a bitset; false refuses it
        enable_reverse_lookup: true  # O(1) mark_inactive, for more memory
        clustered: true              # keep the members' rows together, so passes run in place
        migrate: true                # a sweep moves overflow back into freed slots
    arenas:
      active_paths:
        profile: rts
        # sorted: true               # visit in entity order; it wins over clustered
        # sweep: 0.25                # tick, manual, or a share of tombstones
