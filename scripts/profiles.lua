-- Arena profiles for common uses. Require this file, then name one:
--   ncs.arena("active_paths", { profile = "rts" })
-- config.yaml can override any key, for a profile or for one arena.

-- Path following: a large crowd, and nobody may ever be turned away. Their
-- rows are kept together, since a pass visits them all in every tick.
ncs.profile("rts", { hot_capacity = 1000000, enable_fallback = true, clustered = true })

-- Abilities: few at a time, with room for a burst.
ncs.profile("abilities", { hot_capacity = 10000, enable_fallback = true })

-- Cooldowns: a fixed budget. A full arena refuses, and says so.
ncs.profile("cooldowns", { hot_capacity = 10000, enable_fallback = false })

-- Dirty flags: a fixed budget, filled and emptied every tick.
ncs.profile("dirty_flags", { hot_capacity = 100000, enable_fallback = false })

-- Hover and animation state: one bit for each entity, and nothing else.
ncs.profile("hover", { hot_capacity = 0, enable_fallback = true })
ncs.profile("animation", { hot_capacity = 0, enable_fallback = true })
