package frontend

import (
	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/lua51"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// Like a sum, adding to the end of a list need not read it: the length is taken
// when the effect is applied. So entities stay independent.

func (c *Compiler) insert(args []Value) []Value {
	if len(args) != 2 {
		c.Exit("table.insert is given a position", "leave out the position")
	}
	c.byTable(args[0], func(list Value) Value {
		c.appendLater(list, args[1])
		return c.Nil()
	}, func(list *local) Value {
		c.writeLocal(list, c.pastEnd(c.localLength(list)), args[1])
		return c.Nil()
	})
	return nil
}

func (c *Compiler) pastEnd(length Value) Value {
	return c.arithmetic("+", length, c.Literal(lua.LNumber(1)))
}

// appendStatement compiles "list[#list + 1] = v" for a list in the heap, and
// reports whether the assignment was that.
func (c *Compiler) appendStatement(s *ast.AssignStmt) bool {
	target := appendTarget(s)
	if target == nil {
		return false
	}
	list := inPath(c, c.expression, target)
	if list.Kinds&(IsObject|IsView|IsLocal) != IsObject {
		return false
	}
	writes := len(c.Kernel.HeapWrites)
	v := c.expression(s.Rhs[0])
	if len(c.Kernel.HeapWrites) > writes {
		c.noteRead(list, Value{Kinds: IsNumber}) // the length was taken before those writes
	}
	c.appendLater(list, v)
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

func (c *Compiler) appendLater(list, v Value) {
	list, v = c.Require(list, IsObject, noTable), c.Require(v, anyStored, storedOutside)
	k, write := c.Kernel, c.noteWrite(list, Number(c.Number(1), PlainZero))
	c.Record("append to "+write.Name, func(records []uint64) error {
		for ; len(records) > 0; records = records[2:] {
			end := vm.Length(k.Pool.Value(records[0]).(*lua.LTable)) + 1
			k.Assign(records[0], ir.Word(float64(end)), k.Value(records[1]))
		}
		return nil
	}, list.Bits, c.word(v))
}
