version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, misspell, unconvert, unparam]
  settings:
    depguard:
      rules:
        # Imports point one way, from cmd down to ecs. Tests may import from above.
        leaves:
          files: ["**/internal/{atomicfile,hugepage,indexset,prefetch,quantity,slack,spell,textfile,wire}/*.go", "!$test"]
          deny: [{ pkg: github.com/ncsrun/ncs, desc: any layer may import these }]
        ecs:
          files: ["**/ecs/*.go", "!$test"]
          allow: [$gostd, github.com/bits-and-blooms/bitset, github.com/ncsrun/ncs/internal/hugepage, github.com/ncsrun/ncs/internal/spell, github.com/ncsrun/ncs/internal/wire, github.com/ncsrun/ncs/internal/indexset, github.com/ncsrun/ncs/internal/slack, github.com/ncsrun/ncs/internal/prefetch]
        libraries:
          files: ["**/{arena,spatial}/*.go", "!$test"]
          allow:
            - $gostd
            - github.com/bits-and-blooms/bitset
            - github.com/zeebo/xxh3
            - golang.org/x/sys/cpu
            - github.com/ncsrun/ncs/ecs
            - github.com/ncsrun/ncs/internal/spell
            - github.com/ncsrun/ncs/internal/textfile
            - github.com/ncsrun/ncs/internal/wire
            - github.com/ncsrun/ncs/internal/indexset
            - github.com/ncsrun/ncs/internal/slack
        kernel:
          files: ["**/internal/kernel/*.go", "!$test"]
          allow: [$gostd, golang.org/x/sys]
        lua51:
          files: ["**/internal/lua51/**", "!$test"]
          list-mode: lax
          deny: [{ pkg: github.com/ncsrun/ncs, desc: the dialect knows no world }]
          allow:
            - github.com/ncsrun/ncs/internal/lua51
            - github.com/ncsrun/ncs/internal/keyed
            - github.com/ncsrun/ncs/internal/spell
            - github.com/ncsrun/ncs/internal/textfile
        sim:
          files: ["**/internal/sim/*.go", "!$test"]
          deny:
            - { pkg: github.com/ncsrun/ncs/internal/compile, desc: compile imports sim }
            - { pkg: github.com/ncsrun/ncs/internal/kernel, desc: only compile runs kernels }
        luabind:
          files: ["**/luabind/**", "**/internal/{api,compile,inspect,lint,plain,scene,sim,tooling}/**", "!$test"]
          deny:
            - { pkg: github.com/ncsrun/ncs/runtime, desc: runtime imports luabind }
            - { pkg: github.com/spf13/viper, desc: config belongs to runtime }
        hosts:
          files: ["**/{cmd,runtime}/**", "!$test"]
          deny:
            - { pkg: github.com/ncsrun/ncs/internal/api, desc: use luabind or internal/tooling }
            - { pkg: github.com/ncsrun/ncs/internal/backend, desc: use luabind or internal/tooling }
            - { pkg: github.com/ncsrun/ncs/internal/compile, desc: use luabind or internal/tooling }
            - { pkg: github.com/ncsrun/ncs/internal/exec, desc: use luabind or internal/tooling }
            - { pkg: github.com/ncsrun/ncs/internal/inspect, desc: use luabind or internal/tooling }
            - { pkg: github.com/ncsrun/ncs/internal/jit, desc: use luabind or internal/tooling }
            - { pkg: github.com/ncsrun/ncs/internal/lint, desc: use luabind or internal/tooling }
            - { pkg: github.com/ncsrun/ncs/internal/lua51, desc: use luabind or internal/tooling }
            - { pkg: github.com/ncsrun/ncs/internal/plain, desc: use luabind or internal/tooling }
            - { pkg: github.com/ncsrun/ncs/internal/sim, desc: use luabind or internal/tooling }
        hosts-lua:
          files: ["**/{cmd,runtime}/**", "!**/runtime/{options,runtime}.go", "!$test"]
          deny:
            - { pkg: github.com/yuin/gopher-lua, desc: Lua belongs to luabind }
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
