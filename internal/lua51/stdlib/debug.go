package stdlib

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/argument"
	"github.com/ncsrun/ncs/internal/lua51/rewrite"
	"github.com/ncsrun/ncs/internal/lua51/trace"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// Debug returns the part of the debug module that compiled code can honour: no
// hooks, and no access to the locals of a running function.
func (b *Library) Debug() Functions {
	return Functions{
		"getinfo": getInfo, "traceback": traceback, "getupvalue": getUpvalue,
		"getmetatable": getRawMetatable, "setmetatable": setRawMetatable,
		"getfenv": getObjectEnvironment, "setfenv": setObjectEnvironment,
		"gethook": func(l *lua.LState) int { return argument.Return(l, lua.LNil, lua.LString(""), vm.Integer(0)) },
	}
}

func getUpvalue(l *lua.LState) int {
	n, function := argument.Int(l, 2), argument.Function(l, 1)
	if function.IsG || n < 1 || n > len(function.Upvalues) {
		return 0
	}
	return argument.Return(l, lua.LString(function.Proto.DbgUpvalues[n-1]), function.Upvalues[n-1].Value())
}

// inspected returns the thread asked about, and the position of the next argument.
func inspected(l *lua.LState) (thread *lua.LState, next int) {
	if thread, ok := l.Get(1).(*lua.LState); ok {
		return thread, 2
	}
	return l, 1
}

// levelOn allows for the yield that 5.1 shows atop a suspended coroutine.
func levelOn(thread *lua.LState, level int) int {
	if frame := vm.Current(thread); frame != nil && !frame.Fn.IsG && !thread.Dead {
		return max(level-1, 0)
	}
	return level
}

func traceback(l *lua.LState) int {
	thread, n := inspected(l)
	message, ok := argument.AsString(l.Get(n))
	if ok {
		message += "\n"
	} else if n <= l.GetTop() {
		return argument.Return(l, l.Get(n))
	}
	level := 0
	if thread == l {
		level = 1
	}
	if _, given := argument.AsNumber(l.Get(n + 1)); given {
		level = argument.Int(l, n+1)
	}
	return argument.Return(l, lua.LString(message+trace.Traceback(thread, levelOn(thread, level))))
}

// activation is what getinfo reports on. A tail call has neither part.
type activation struct {
	function *lua.LFunction
	frame    *vm.Frame
}

func getInfo(l *lua.LState) int {
	thread, n := inspected(l)
	options := argument.StringOr(l, n+1, "flnSu")
	var subject activation
	if function, ok := l.Get(n).(*lua.LFunction); ok {
		subject.function = function
	} else if _, ok := argument.AsNumber(l.Get(n)); !ok {
		argument.Bad(l, n, "function or level expected")
	} else if frame, exists := trace.Level(thread, levelOn(thread, argument.Int(l, n))); !exists {
		return argument.Return(l, lua.LNil)
	} else if frame != nil {
		subject = activation{frame.Fn, frame}
	}
	if strings.Trim(options, "flnSuL") != "" {
		argument.Bad(l, n+1, "invalid option")
	}
	info := l.CreateTable(0, 10)
	for _, option := range options {
		subject.describe(l, option, info)
	}
	return argument.Return(l, info)
}

func (a activation) describe(l *lua.LState, option rune, info *lua.LTable) {
	switch {
	case option == 'S':
		a.describeSource(info)
	case option == 'l' && a.frame != nil:
		info.RawSetString("currentline", vm.Integer(a.frame.Line()))
	case option == 'l':
		info.RawSetString("currentline", vm.Integer(-1))
	case option == 'n':
		var name rewrite.Variable
		if a.frame != nil {
			name = trace.Name(a.frame)
		}
		if info.RawSetString("namewhat", lua.LString(name.Kind)); name.Kind != "" {
			info.RawSetString("name", lua.LString(name.Name))
		}
	case a.function == nil:
	case option == 'f':
		info.RawSetString("func", a.function)
	case option == 'u':
		info.RawSetString("nups", vm.Integer(len(a.function.Upvalues)))
	case option == 'L' && !a.function.IsG:
		lines := l.CreateTable(0, 0)
		for _, line := range a.function.Proto.DbgSourcePositions {
			lines.RawSetInt(line, lua.LTrue)
		}
		info.RawSetString("activelines", lines)
	}
}

func (a activation) describeSource(info *lua.LTable) {
	source, short, what, first, last := "=[C]", "[C]", "C", -1, -1
	if a.function == nil {
		source, short, what = "=(tail call)", "(tail call)", "tail"
	} else if origin := rewrite.OriginOf(a.function.Proto); origin != nil {
		source, short, what = origin.File.Origin, origin.File.Name, "Lua"
		if first, last = origin.Function.Line(), origin.Function.LastLine(); first == 0 {
			what = "main"
		}
	}
	info.RawSetString("source", lua.LString(source))
	info.RawSetString("short_src", lua.LString(short))
	info.RawSetString("what", lua.LString(what))
	info.RawSetString("linedefined", vm.Integer(first))
	info.RawSetString("lastlinedefined", vm.Integer(last))
}
