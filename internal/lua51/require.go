package lua51

import (
	"errors"
	"io/fs"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/argument"
	"github.com/ncsrun/ncs/internal/lua51/trace"
)

// loading stands in package.loaded while a module's file runs.
var loading = &lua.LUserData{Metatable: lua.LNil}

func (s *State) packageFields() fields {
	loaders := s.L.CreateTable(2, 0)
	loaders.Append(s.L.NewFunction(s.findPreloaded))
	loaders.Append(s.L.NewFunction(s.findFile))
	return fields{
		"config": lua.LString("/\n;\n?\n!\n-"), "cpath": lua.LString(""), "path": lua.LString("./?.lua;./?/init.lua"),
		"loaded": s.loaded, "loaders": loaders, "preload": s.L.CreateTable(0, 0),
	}
}

func (s *State) packageTable(l *lua.LState, name string) *lua.LTable {
	table, ok := s.packages.RawGetString(name).(*lua.LTable)
	if !ok {
		argument.Fail(l, "'package.%s' must be a table", name)
	}
	return table
}

func (s *State) require(l *lua.LState) int {
	name := argument.String(l, 1)
	if module := s.loaded.RawGetString(name); module == loading {
		argument.Fail(l, "loop or previous error loading module '%s'", name)
	} else if lua.LVAsBool(module) {
		return argument.Return(l, module)
	}
	loader := s.findLoader(l, name)
	s.loaded.RawSetString(name, loading)
	if module := argument.Apply(l, loader, lua.LString(name)); module != lua.LNil {
		s.loaded.RawSetString(name, module)
	} else if s.loaded.RawGetString(name) == loading {
		s.loaded.RawSetString(name, lua.LTrue)
	}
	return argument.Return(l, s.loaded.RawGetString(name))
}

func (s *State) findLoader(l *lua.LState, name string) lua.LValue {
	var tried strings.Builder
	loaders := s.packageTable(l, "loaders")
	for i := 1; loaders.RawGetInt(i) != lua.LNil; i++ {
		found := argument.Apply(l, loaders.RawGetInt(i), lua.LString(name))
		if found.Type() == lua.LTFunction {
			return found
		}
		reason, _ := argument.AsString(found)
		tried.WriteString(reason)
	}
	argument.Fail(l, "module '%s' not found:%s", name, tried.String())
	return nil
}

func (s *State) findPreloaded(l *lua.LState) int {
	name := argument.String(l, 1)
	if loader := l.GetField(s.packageTable(l, "preload"), name); loader != lua.LNil {
		return argument.Return(l, loader)
	}
	return argument.Return(l, lua.LString("\n\tno field package.preload['"+name+"']"))
}

// findFile honours package.path, within the script's reach.
func (s *State) findFile(l *lua.LState) int {
	name := argument.String(l, 1)
	templates, ok := argument.AsString(s.packages.RawGetString("path"))
	if !ok {
		argument.Fail(l, "'package.path' must be a string")
	}
	// Dots stand for folders, but "../x" is a path already.
	if !strings.Contains(name, "..") {
		name = strings.ReplaceAll(name, ".", "/")
	}
	var tried strings.Builder
	for template := range strings.FieldsFuncSeq(templates, func(c rune) bool { return c == ';' }) {
		path := strings.ReplaceAll(strings.TrimPrefix(template, "./"), "?", name)
		function, err := s.LoadFile(path)
		switch _, isMistake := errors.AsType[*Error](err); {
		case err == nil:
			return argument.Return(l, function)
		case isMistake:
			Raise(err)
		case errors.Is(err, fs.ErrNotExist):
			tried.WriteString("\n\tno file '" + path + "'")
		default:
			tried.WriteString("\n\t" + err.Error())
		}
	}
	return argument.Return(l, lua.LString(tried.String()))
}

func (s *State) module(l *lua.LState) int {
	name := argument.String(l, 1)
	module, ok := s.loaded.RawGetString(name).(*lua.LTable)
	if !ok {
		if module, ok = l.FindTable(l.Env, name, 0).(*lua.LTable); !ok {
			argument.Fail(l, "name conflict for module '%s'", name)
		}
		s.loaded.RawSetString(name, module)
	}
	if module.RawGetString("_NAME") == lua.LNil {
		module.RawSetString("_M", module)
		module.RawSetString("_NAME", lua.LString(name))
		module.RawSetString("_PACKAGE", lua.LString(name[:strings.LastIndex(name, ".")+1]))
	}
	caller, _ := trace.Level(l, 1)
	if caller == nil || caller.Fn.IsG {
		argument.Fail(l, "'module' not called from a Lua function")
		return 0
	}
	caller.Fn.Env = module
	for i := 2; i <= l.GetTop(); i++ {
		argument.Apply(l, l.Get(i), module)
	}
	return 0
}

func seeAll(l *lua.LState) int {
	module := argument.Table(l, 1)
	if module.Metatable == lua.LNil {
		module.Metatable = l.CreateTable(0, 1)
	}
	l.SetField(module.Metatable, "__index", l.Env)
	return 0
}
