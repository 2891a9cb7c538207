package compile

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/compile/heap"
	"github.com/ncsrun/ncs/internal/kernel"
)

// A fold is one step of a sum: total = total <operator> operand.
type fold struct {
	operator string
	operand  ast.Expr
	// more has the arguments of math.max or math.min, in place of operand.
	more []ast.Expr
}

// accumulate compiles "x = x + a - b", "x = (x or 0) + a" or "x = math.max(x, a)",
// where x is in the heap, as an effect. Nothing reads x, so entities stay
// independent, and applying the effects in visit order keeps the interpreter's bits.
// It evaluates the operands and returns the rest of the work, or nil for any other assignment.
func (c *compiler) accumulate(p place, target, source ast.Expr) (store func()) {
	if c.serialHeap || p.variable != nil || p.container.kinds&(isObject|isView|isLocal) != isObject {
		return nil
	}
	folds, start, ok := c.splitFolds(target, source)
	if !ok || len(folds) == 0 {
		return nil
	}
	// An earlier value of the same statement may have changed what the path leads to.
	if now := inPath(c, c.place, target); now.container.bits != p.container.bits || now.key.bits != p.key.bits {
		return nil
	}
	const problem = "a sum into a value that is no number"
	old, initial := c.peek(p.container, p.key), c.False
	if start != nil {
		initial = c.expression(start).bits
		c.exitIf(c.Op(kernel.AndNot, c.truthy(old), c.is(old, isNumber)), problem)
	} else {
		c.require(old, isNumber, problem)
	}
	writes := len(c.writes)
	args := []kernel.Value{p.container.bits, c.word(p.key), initial}
	var operators []byte
	for _, f := range folds {
		operands := c.expressions(f.more)
		if f.operand != nil {
			operands = append(operands, c.expression(f.operand))
		}
		for _, operand := range operands {
			args, operators = append(args, c.operand(operand).bits), append(operators, f.operator[len(f.operator)-1])
		}
	}
	return func() {
		between := slices.Clone(c.writes[writes:])
		write := c.noteWrite(p.container, c.storable(p.container, p.key))
		write.between, write.addsKey = between, start != nil
		write.sum = &effect{name: "sum " + write.name(), apply: applyFolds(operators)}
		c.record(write.sum, args...)
	}
}

// splitFolds takes source apart into target, or "target or start", and the steps after it.
func (c *compiler) splitFolds(target, source ast.Expr) (folds []fold, start ast.Expr, ok bool) {
	var inner ast.Expr
	var last fold
	switch e := source.(type) {
	case *ast.ArithmeticOpExpr:
		if e.Operator != "+" && e.Operator != "-" && e.Operator != "*" {
			return nil, nil, false
		}
		inner, last = e.Lhs, fold{operator: e.Operator, operand: e.Rhs}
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
		name := c.builtinName(inPath(c, c.expression, e.Func))
		return append(folds, fold{operator: name, more: e.Args[1:]}), start, name == "math.max" || name == "math.min"
	case *ast.LogicalOpExpr:
		_, isLiteral := e.Rhs.(*ast.NumberExpr)
		return nil, e.Rhs, e.Operator == "or" && isLiteral && samePath(e.Lhs, target)
	default:
		return nil, nil, samePath(source, target)
	}
	folds, start, ok = c.splitFolds(target, inner)
	return append(folds, last), start, ok
}

// applyFolds handles records of table, key, start and one operand for each operator.
//
//go:noinline
func applyFolds(operators []byte) func(*run, []uint64) {
	return func(r *run, records []uint64) {
		for len(records) > 0 {
			table, key := records[0], records[1]
			old, _ := r.ledger.Get(table, key)
			if !heap.Truthy(old) {
				old = records[2]
			}
			total := float(old)
			for ; len(records) > 0 && records[0] == table && records[1] == key; records = records[3+len(operators):] {
				for i, operator := range operators {
					total = applyFold(operator, total, float(records[3+i]))
				}
			}
			r.ledger.Set(table, key, word(total))
		}
	}
}

// applyFold knows an operator by its last letter.
func applyFold(operator byte, total, x float64) float64 {
	switch {
	case operator == '+':
		return total + x
	case operator == '-':
		return total - x
	case operator == '*':
		return total * x
	case operator == 'x' && x > total, operator == 'n' && x < total:
		return x
	}
	return total
}
