version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, misspell, unconvert, unparam]
  settings:
    depguard:
      # Imports point down, from cmd to ecs, as docs/architecture.md shows. Each rule lists
      # what its packages may import of this project; a name stands for those below it too.
      # Tests may import from above.
      rules:
        leaves: # every package that no other rule names
          files:
            - $all
            - "!$test"
            - "!**/{ecs,arena,spatial,display}/*.go"
            - "!**/{cmd,runtime,luabind}/**"
            - "!**/internal/{api,arenakey,datafile,exec,inspect,jit,lint,paths,plain,runtools,scene,schedule,sim,tiled,tooling}/*.go"
            - "!**/internal/{backend,compiler,lua51}/**"
          list-mode: lax
          deny: &project [{ pkg: github.com/ncsrun/ncs, desc: imports point down; see docs/architecture.md }]
        ecs:
          files: ["**/ecs/*.go", "!$test"]
          allow:
            - $gostd
            - &bitset github.com/bits-and-blooms/bitset
            - &ecslayout github.com/ncsrun/ncs/internal/ecslayout
            - &format1 github.com/ncsrun/ncs/internal/format1
            - &hugepage github.com/ncsrun/ncs/internal/hugepage
            - &indexset github.com/ncsrun/ncs/internal/indexset
            - &parallel github.com/ncsrun/ncs/internal/parallel
            - &prefetch github.com/ncsrun/ncs/internal/prefetch
            - &slack github.com/ncsrun/ncs/internal/slack
            - &spell github.com/ncsrun/ncs/internal/spell
            - &wire github.com/ncsrun/ncs/internal/wire
        libraries:
          files: ["**/{arena,spatial,display}/*.go", "!$test"]
          allow:
            [$gostd, *bitset, github.com/zeebo/xxh3, golang.org/x/sys/cpu, &ecs github.com/ncsrun/ncs/ecs,
             &textfile github.com/ncsrun/ncs/internal/textfile, &gridlayout github.com/ncsrun/ncs/internal/gridlayout,
             *hugepage, *indexset, *parallel, *prefetch, *slack, *spell, *wire]
        without-lua:
          files: ["**/internal/{arenakey,scene,schedule,tiled}/*.go", "!$test"]
          list-mode: lax
          deny:
            - { pkg: github.com/ncsrun/ncs, desc: imports point down; see docs/architecture.md }
            - { pkg: github.com/yuin/gopher-lua, desc: this layer knows no Lua }
          allow:
            - &arena github.com/ncsrun/ncs/arena
            - &display github.com/ncsrun/ncs/display
            - &spatial github.com/ncsrun/ncs/spatial
            - &tiled github.com/ncsrun/ncs/internal/tiled
            - *ecs
            - *spell
            - *textfile
        lua51: # the dialect knows no world
          files: ["**/internal/lua51/**", "!$test"]
          list-mode: lax
          deny: *project
          allow: [&lua51 github.com/ncsrun/ncs/internal/lua51, &keyed github.com/ncsrun/ncs/internal/keyed, *slack, *spell, *textfile]
        lua-data:
          files: ["**/internal/{datafile,lint,paths,plain}/*.go", "!$test"]
          list-mode: lax
          deny: *project
          allow: [&paths github.com/ncsrun/ncs/internal/paths, &plain github.com/ncsrun/ncs/internal/plain, *ecs, *keyed, *lua51, *spell, *textfile, *wire]
        sim:
          files: ["**/internal/sim/*.go", "!$test"]
          list-mode: lax
          deny: *project
          allow: [*arena, *ecs, *spatial, *lua51, *paths, *plain, *ecslayout, *format1, *hugepage, *indexset, *keyed, *parallel, *prefetch, *slack, *spell, *wire]
        ir: # knows neither Lua nor any processor
          files: ["**/internal/compiler/ir/*.go", "!$test"]
          allow: [$gostd]
        backend:
          files: ["**/internal/backend/**", "!$test"]
          allow: [$gostd, golang.org/x/sys, &backend github.com/ncsrun/ncs/internal/backend, github.com/ncsrun/ncs/internal/compiler/ir]
        compiler: # gives a program, and neither encodes nor runs it
          files: ["**/internal/compiler/**", "!$test"]
          list-mode: lax
          deny: *project
          allow:
            [&compiler github.com/ncsrun/ncs/internal/compiler, &calls github.com/ncsrun/ncs/internal/api/calls,
             &sim github.com/ncsrun/ncs/internal/sim, &scene github.com/ncsrun/ncs/internal/scene, *arena, *ecs, *spatial, *lua51, *ecslayout, *gridlayout, *keyed, *slack]
        jit: # shares only the back ends with the vector tier
          files: ["**/internal/jit/*.go", "!$test"]
          list-mode: lax
          deny: *project
          allow: [*backend, *calls, *sim, *scene, *arena, *ecs, *spatial, *lua51, *plain, *ecslayout, *gridlayout, *keyed]
        exec: # reaches the scalar tier through sim.Scalar
          files: ["**/internal/exec/*.go", "!$test"]
          list-mode: lax
          deny: *project
          allow: [*backend, *compiler, *sim, *scene, *ecs, *lua51, *parallel, *prefetch, *slack]
        api: # knows no compiler
          files: ["**/internal/{api,inspect,tooling}/*.go", "!$test"]
          list-mode: lax
          deny: *project
          allow:
            [github.com/ncsrun/ncs/internal/api, &arenakey github.com/ncsrun/ncs/internal/arenakey, github.com/ncsrun/ncs/internal/datafile,
             github.com/ncsrun/ncs/internal/lint, *sim, *scene, *tiled, *display, *arena, *ecs, *spatial, *lua51, *paths, *plain, *keyed, *spell, *textfile]
        luabind:
          files: ["**/luabind/**", "!$test"]
          deny:
            - { pkg: github.com/ncsrun/ncs/runtime, desc: runtime imports luabind }
        runtools:
          files: ["**/internal/runtools/*.go", "!$test"]
          allow: [$gostd, github.com/ncsrun/ncs/luabind, &report github.com/ncsrun/ncs/internal/report]
        config:
          files: [$all, "!**/runtime/internal/config/*.go", "!$test"]
          deny:
            - { pkg: github.com/spf13/viper, desc: settings come from runtime/internal/config }
        hosts: # reach a script only through luabind and tooling
          files: ["**/{cmd,runtime}/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: github.com/ncsrun/ncs/internal, desc: use luabind or internal/tooling }]
          allow:
            [github.com/ncsrun/ncs/internal/tooling, github.com/ncsrun/ncs/internal/atomicfile, github.com/ncsrun/ncs/internal/quantity,
             github.com/ncsrun/ncs/internal/schedule, github.com/ncsrun/ncs/internal/runtools, *report, *arenakey, *scene, *tiled, *keyed, *spell, *textfile, *wire]
        hosts-lua:
          files: ["**/{cmd,runtime}/**", "!**/runtime/{options,runtime}.go", "!$test"]
          deny:
            - { pkg: github.com/yuin/gopher-lua, desc: Lua belongs to luabind }
  exclusions:
    presets: [std-error-handling]
    rules:
      # These return a value only so that a file can call them in `var _ = ...`.
      - { linters: [unparam], text: "^(provide|define|defineIterators) - result 0" }
      # It imitates a module that handles errors as gopher-lua's users do.
      - { linters: [errorlint], path: luabind/modules_test\.go }
formatters:
  enable: [gofmt]
