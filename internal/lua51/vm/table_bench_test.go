package vm

import (
	"testing"

	lua "github.com/yuin/gopher-lua"
)

var made [64]*lua.LTable

func BenchmarkMakeTable(b *testing.B) {
	names, values := []lua.LValue{lua.LString("x"), lua.LString("y")}, []lua.LValue{lua.LTrue, lua.LFalse}
	shape := NewShape(names)
	for name, build := range map[string]func() *lua.LTable{
		"list":        func() *lua.LTable { return NewList(values) },
		"constructor": func() *lua.LTable { return shape.New(values) },
		"field by field": func() *lua.LTable {
			t := NewTable(0, 0)
			Store(t, names[0], values[0])
			Store(t, names[1], values[1])
			return t
		},
	} {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				made[i%len(made)] = build()
			}
		})
	}
}
