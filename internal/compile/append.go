package compile

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/compile/heap"
	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/lua51"
	"github.com/ncsrun/ncs/internal/lua51/vm"
	"github.com/ncsrun/ncs/internal/sim"
)

// Like a sum, adding to the end of a list need not read it: the length is taken
// when the effect is applied. So entities stay independent.

func (c *compiler) insert(args []value) []value {
	if len(args) != 2 {
		c.exit("table.insert is compiled only for the end of a list", "leave out the position")
	}
	c.byTable(args[0], func(list value) value {
		switch {
		case c.serialHeap, c.observed[c.here()] && c.entity == 0: // it is serial anyway
			list = c.require(list, isObject, noTable)
			c.writeObject(list, c.pastEnd(c.length(list)), args[1])
		case c.observed[c.here()]:
			c.exit("table.insert adds to a list that the system also reads", "read the list in a later system, or write list[#list + 1] = value")
		default:
			c.appendLater(list, args[1], c.here())
		}
		return c.none()
	}, func(list *local) value {
		c.writeLocal(list, c.pastEnd(c.localLength(list)), args[1])
		return c.none()
	})
	return nil
}

func (c *compiler) pastEnd(length value) value {
	return c.arithmetic("+", length, c.literal(lua.LNumber(1)))
}

// appendStatement compiles "list[#list + 1] = v" for a list in the heap, and
// reports whether the assignment was that.
func (c *compiler) appendStatement(s *ast.AssignStmt) bool {
	target, at := appendTarget(s), c.here()
	if target == nil || c.serialHeap || c.observed[at] {
		return false
	}
	list := inPath(c, c.expression, target)
	if list.kinds&(isObject|isView|isLocal) != isObject {
		return false
	}
	writes := len(c.writes)
	v := c.expression(s.Rhs[0])
	if len(c.writes) > writes {
		c.noteRead(list, value{kinds: isNumber}) // the length was taken before those writes
	}
	c.appendLater(list, v, at)
	return true
}

// appendTarget returns the list in "list[#list + 1] = v", or nil.
func appendTarget(s *ast.AssignStmt) ast.Expr {
	target, ok := s.Lhs[0].(*ast.AttrGetExpr)
	if !ok || len(s.Lhs) != 1 || len(s.Rhs) != 1 {
		return nil
	}
	if key, ok := target.Key.(*ast.ArithmeticOpExpr); ok && key.Operator == "+" {
		length, isLength := key.Lhs.(*ast.UnaryLenOpExpr)
		step, isLiteral := key.Rhs.(*ast.NumberExpr)
		if isLength && isLiteral && lua51.Literal(step) == 1 && samePath(length.Expr, target.Object) {
			return target.Object
		}
	}
	return nil
}

func (c *compiler) appendLater(list, v value, at sim.Position) {
	c.tryCall(canAppend, "what is added to is no table, or has a __newindex metamethod", list.bits)
	v = c.realise(v, anyStored, storedOutside)
	write := c.noteWrite(list, value{kinds: isNumber})
	write.unobserved = at
	c.record(&effect{name: "append to " + write.name(), apply: func(r *run, records []uint64) {
		for ; len(records) > 0; records = records[2:] {
			end := vm.Length(r.ledger.Value(records[0]).(*lua.LTable)) + 1
			r.ledger.Set(records[0], word(float64(end)), records[1])
		}
	}}, list.bits, c.word(v))
}

var canAppend = perLane("can_append", kernel.Stable, func(w *worker, list, _ uint64) (uint64, bool) {
	table, ok := w.cache.Value(list).(*lua.LTable)
	return 0, ok && heap.Metamethod(table, "__newindex") == lua.LNil
})
