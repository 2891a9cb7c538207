package stdlib

import (
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/argument"
)

// IO returns the part of the io module that every script gets.
func (b *Library) IO() Functions {
	return Functions{"write": func(l *lua.LState) int { return b.write(l, 1) }}
}

// started is when the program began, so that os.clock carries over reloads.
var started = time.Now()

// OS returns the part of the os module that every script gets.
func (b *Library) OS() Functions {
	return Functions{"clock": func(l *lua.LState) int { return returnNumber(l, time.Since(started).Seconds()) }}
}

// write sends the arguments from first on to standard output.
func (b *Library) write(l *lua.LState, first int) int {
	text := buffer{limits: b.Limits}
	for i := first; i <= l.GetTop(); i++ {
		text.add(argument.String(l, i))
	}
	if _, err := b.Stdout.Write(text.bytes); err != nil {
		return argument.Return(l, lua.LNil, lua.LString(err.Error()))
	}
	return argument.Return(l, lua.LTrue)
}

// Stock opens one of gopher-lua's modules and returns its fields.
func Stock(l *lua.LState, open lua.LGFunction, name string) map[string]lua.LValue {
	fields := map[string]lua.LValue{}
	argument.Apply(l, l.NewFunction(open), lua.LString(name)).(*lua.LTable).ForEach(func(key, value lua.LValue) {
		fields[key.String()] = value
	})
	return fields
}

// FullIO returns gopher-lua's io module, mended to write numbers as 5.1 does
// and to send standard output to the library's.
func (b *Library) FullIO(l *lua.LState) map[string]lua.LValue {
	module := Stock(l, lua.OpenIo, lua.IoLibName)
	stdout, output := module["stdout"], module["output"]
	methods := l.GetMetatable(stdout).(*lua.LTable)
	stockWrite := methods.RawGetString("write").(*lua.LFunction).GFunction
	writeTo := func(l *lua.LState, file lua.LValue, first int) int {
		if file == stdout {
			return b.write(l, first)
		}
		for i := first; i <= l.GetTop(); i++ {
			l.Replace(i, lua.LString(argument.String(l, i)))
		}
		if first == 1 {
			l.Insert(file, 1)
		}
		return stockWrite(l)
	}
	methods.RawSetString("write", l.NewFunction(func(l *lua.LState) int { return writeTo(l, l.Get(1), 2) }))
	module["write"] = l.NewFunction(func(l *lua.LState) int { return writeTo(l, argument.Apply(l, output), 1) })
	return module
}
