package lua51

import (
	"fmt"
	"maps"
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/argument"
	"github.com/ncsrun/ncs/internal/lua51/stdlib"
)

// Modules names the standard modules whose fields scripts do not expect to change.
var Modules = []string{"coroutine", "debug", "io", "math", "os", "string", "table"}

type fields = map[string]lua.LValue

func (s *State) openLibraries() {
	library := &stdlib.Library{Limits: s, Random: s.options.Random, Stdout: s.options.Stdout, OnOpen: func(path string) { s.pathsRead[path] = true }}
	io := fields{}
	ioFunctions, osFunctions := library.IO(), library.OS()
	if s.options.AllowIO {
		ioFunctions, io = library.FullIO(s.L)
		osFunctions = library.FullOS()
		osFunctions["exit"] = s.exit
	}
	globals := s.L.G.Global
	s.library = library
	s.loaded = s.L.CreateTable(0, 16)

	base := library.Base(s.L)
	maps.Copy(base, stdlib.Functions{
		"dofile": s.doFile, "load": s.loadPieces, "loadfile": s.loadFile, "loadstring": s.loadString,
		"module": s.module, "pcall": s.pcall, "require": s.require, "xpcall": s.xpcall,
	})
	s.fill(globals, "", base, fields{"_G": globals, "_VERSION": lua.LString("Lua 5.1")})
	s.Preload("_G", globals)
	s.openModule("coroutine", s.coroutineFunctions(), fields{})
	s.openModule("debug", library.Debug(), fields{})
	s.openModule("io", ioFunctions, io)
	s.openModule("math", library.Math(), fields{"huge": lua.LNumber(math.Inf(1)), "pi": lua.LNumber(math.Pi)})
	s.openModule("os", osFunctions, fields{})
	s.packages = s.openModule("package", stdlib.Functions{"seeall": seeAll}, s.packageFields())
	s.concatenate = library.Operators(s.L, s.openModule("string", library.String(), fields{}))
	s.openModule("table", library.Table(), fields{})
}

func (s *State) openModule(name string, functions stdlib.Functions, values fields) *lua.LTable {
	module := s.L.CreateTable(0, len(functions)+len(values))
	s.fill(module, name+".", functions, values)
	s.L.G.Global.RawSetString(name, module)
	s.Preload(name, module)
	return module
}

// fill goes in sorted order, since pairs follows the order of arrival.
func (s *State) fill(module *lua.LTable, prefix string, functions stdlib.Functions, values fields) {
	for name, function := range functions {
		values[name] = s.L.NewFunction(function)
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		module.RawSetString(name, values[name])
		if function, ok := values[name].(*lua.LFunction); ok {
			s.builtins[function] = prefix + name
		}
	}
}

// exit ends the script but not the host, which may have a world to save.
func (s *State) exit(l *lua.LState) int {
	code := argument.IntOr(l, 1, 0)
	failure := s.errorHere(l, fmt.Sprintf("os.exit(%d) was called", code))
	failure.Interrupt, failure.Exit, failure.ExitCode = true, true, code
	Raise(failure)
	return 0
}
