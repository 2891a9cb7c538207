package compile

import (
	"cmp"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// realise returns v with each local table in it made into a real one, and exits
// on anything else that is not of the allowed kinds. The caller must see to it
// that the kernel never reads the real table, which it would take for another.
func (c *compiler) realise(v value, allowed kinds, problem string) value {
	if len(v.locals) == 0 {
		return c.require(v, allowed, problem)
	}
	return c.byLocal(v, func(table *local) []value {
		if !table.isTable() || table.metatable != nil && allowed&isObject == 0 {
			c.exit(problem, "")
		}
		return []value{c.realTable(table, allowed, problem)}
	}, func(rest value) []value {
		if rest.kinds == isLocal {
			c.fail(problem)
		}
		return []value{c.require(rest, allowed, problem)}
	})[0]
}

func (c *compiler) realTable(table *local, allowed kinds, problem string) value {
	ranks := c.ranks(table)
	c.requireUnstored(table)
	c.now.set(table.history.stored, boolean(c.True))
	args := []kernel.Value{c.none().bits}
	if table.metatable != nil {
		args[0] = c.valueOf(table.metatable).bits
	}
	for i, slot := range table.slots {
		v := c.realise(c.now.get(slot), allowed, problem)
		// The place that such a key keeps would show later, in pairs and #.
		c.exitIf(c.Op(kernel.And, c.is(v, isNil), c.Op(kernel.Less, c.False, ranks[i])), "a new table is stored with a hole or a removed key")
		args = append(args, ranks[i], c.word(v))
	}
	return value{kinds: isObject, bits: c.tryCall(tableMaker(c.lua.L, slices.Clone(table.keys)), "very many tables are made", args...)}
}

// tableMaker takes a metatable or nil, and then a rank and a value for each key.
//
//go:noinline
func tableMaker(l *lua.LState, keys []lua.LValue) *kernel.Function {
	return &kernel.Function{Name: "table", Purity: kernel.Observes, Run: func(call *kernel.Call) {
		w, order := workerOf(call), make([]int, 0, maxSlots)
		for _, lane := range call.Lanes {
			if w.words.Full() {
				call.Trap(lane)
				return
			}
			rank := func(i int) float64 { return float(call.Args[1+2*i][lane]) }
			order = order[:0]
			items := 0
			for i, key := range keys {
				if rank(i) > 0 {
					if order = append(order, i); inArray(key) {
						items++
					}
				}
			}
			slices.SortFunc(order, func(i, j int) int { return cmp.Compare(rank(i), rank(j)) })
			table := l.CreateTable(items, len(order)-items) // it uses nothing of l, so any thread may call it
			for _, i := range order {
				vm.Store(table, keys[i], w.words.Value(call.Args[2+2*i][lane]))
			}
			table.Metatable = w.words.Value(call.Args[0][lane])
			call.Out[lane] = w.words.Word(table)
		}
	}}
}
