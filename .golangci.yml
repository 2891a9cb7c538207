version: "2"
linters:
  default: standard
  enable: [depguard, errorlint, misspell, unconvert, unparam]
  settings:
    depguard:
      rules:
        libraries:
          files: ["**/ecs/**", "**/arena/**", "**/spatial/**", "**/kernel/**"]
          deny:
            - { pkg: github.com/yuin/gopher-lua, desc: these packages know no Lua }
            - { pkg: github.com/spf13/viper, desc: these packages know no config }
            - { pkg: github.com/ncsrun/ncs/runtime, desc: imports point from cmd down to ecs }
        luabind:
          files: ["**/luabind/**", "!$test"]
          deny:
            - { pkg: github.com/ncsrun/ncs/runtime, desc: imports point from cmd down to ecs }
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
