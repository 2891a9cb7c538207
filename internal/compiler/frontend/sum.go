package frontend

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
)

// A fold is one step of a sum: total = total <operator> operand.
type fold struct {
	operator kernel.Fold
	operand  ast.Expr
	// more has the arguments of math.max or math.min, in place of operand.
	more []ast.Expr
}

// accumulate compiles "x = x + a - b", "x = (x or 0) + a" or "x = math.max(x, a)",
// where x is in the heap, as an effect. Nothing reads x, so entities stay
// independent, and applying the effects in visit order keeps the interpreter's bits.
// It evaluates the operands and returns the rest of the work, or nil for any other assignment.
func (c *Compiler) accumulate(p place, target, source ast.Expr) (store func()) {
	if p.variable != nil || p.container.Kinds&(IsObject|IsView|IsLocal) != IsObject {
		return nil
	}
	folds, start, ok := c.splitFolds(target, source)
	if !ok || len(folds) == 0 {
		return nil
	}
	// An earlier value of the same statement may have changed what the path leads to.
	if now := inPath(c, c.place, target); now.container.Bits != p.container.Bits || now.key.Bits != p.key.Bits {
		return nil
	}
	const problem = "a sum into a value that is no number"
	old, initial := c.peek(p.container, p.key), c.False
	if start != nil {
		initial = c.expression(start).Bits
		c.ExitIf(c.Op(ir.AndNot, c.truthy(old), c.Is(old, IsNumber)), problem)
	} else {
		c.Require(old, IsNumber, problem)
	}
	writes := len(c.Kernel.HeapWrites)
	args := []ir.Value{p.container.Bits, c.word(p.key), initial}
	var operators []kernel.Fold
	for _, f := range folds {
		operands := c.expressions(f.more)
		if f.operand != nil {
			operands = append(operands, c.expression(f.operand))
		}
		for _, operand := range operands {
			args, operators = append(args, c.operand(operand).Bits), append(operators, f.operator)
		}
	}
	return func() {
		k := c.Kernel
		between := slices.Clone(k.HeapWrites[writes:])
		write := c.noteWrite(p.container, p.key)
		write.Between, write.HasDefault = between, start != nil
		write.Sum = c.Record("sum "+write.Name, func(records []uint64) error { k.Sum(operators, records); return nil }, args...)
	}
}

// splitFolds takes source apart into target, or "target or start", and the steps after it.
func (c *Compiler) splitFolds(target, source ast.Expr) (folds []fold, start ast.Expr, ok bool) {
	var inner ast.Expr
	var last fold
	switch e := source.(type) {
	case *ast.ArithmeticOpExpr:
		if foldOperators[e.Operator] == ir.Nop {
			return nil, nil, false
		}
		inner, last = e.Lhs, fold{operator: foldOperators[e.Operator], operand: e.Rhs}
		if e.Operator != "-" && samePath(e.Rhs, target) && samePath(e.Lhs, e.Lhs) {
			inner, last.operand = e.Rhs, e.Lhs
		}
	case *ast.FuncCallExpr:
		if len(e.Args) < 2 || e.Func == nil || !samePath(e.Func, e.Func) {
			return nil, nil, false
		}
		if folds, start, ok = c.splitFolds(target, e.Args[0]); !ok {
			return nil, nil, false
		}
		name := c.intrinsicName(inPath(c, c.expression, e.Func))
		return append(folds, fold{operator: foldOperators[name], more: e.Args[1:]}), start, foldOperators[name] != ir.Nop
	case *ast.LogicalOpExpr:
		_, isLiteral := e.Rhs.(*ast.NumberExpr)
		return nil, e.Rhs, e.Operator == "or" && isLiteral && samePath(e.Lhs, target)
	default:
		return nil, nil, samePath(source, target)
	}
	folds, start, ok = c.splitFolds(target, inner)
	return append(folds, last), start, ok
}

var foldOperators = map[string]kernel.Fold{"+": ir.Add, "-": ir.Sub, "*": ir.Mul, "math.max": ir.Max, "math.min": ir.Min}
