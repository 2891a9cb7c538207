package frontend

import "github.com/yuin/gopher-lua/ast"

// A path is an expression without calls, such as stats[kind].list. Sums and
// appends are known by naming the same one twice.

// samePath reports whether a and b are written alike and make no call.
func samePath(a, b ast.Expr) bool {
	switch a := a.(type) {
	case *ast.IdentExpr:
		b, ok := b.(*ast.IdentExpr)
		return ok && a.Value == b.Value
	case *ast.StringExpr:
		b, ok := b.(*ast.StringExpr)
		return ok && a.Value == b.Value
	case *ast.NumberExpr:
		b, ok := b.(*ast.NumberExpr)
		return ok && a.Value == b.Value
	case *ast.AttrGetExpr:
		b, ok := b.(*ast.AttrGetExpr)
		return ok && samePath(a.Object, b.Object) && samePath(a.Key, b.Key)
	case *ast.ArithmeticOpExpr:
		b, ok := b.(*ast.ArithmeticOpExpr)
		return ok && a.Operator == b.Operator && samePath(a.Lhs, b.Lhs) && samePath(a.Rhs, b.Rhs)
	}
	return false
}

// inPath evaluates a path such that doing so again would make no difference.
func inPath[T any](c *Compiler, evaluate func(ast.Expr) T, path ast.Expr) T {
	c.inPath = true
	defer func() { c.inPath = false }()
	return evaluate(path)
}
