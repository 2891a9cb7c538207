package resumable

import (
	"reflect"
	"slices"
	"strconv"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/lua51/syntax"
	"github.com/ncsrun/ncs/internal/lua51/trace"
)

// clone copies a syntax tree, which is pointers, slices and structs all the way down.
func clone(node reflect.Value) reflect.Value {
	result := reflect.New(node.Type()).Elem()
	result.Set(node)
	switch kind := node.Kind(); {
	case kind == reflect.Struct:
		for i := range node.NumField() {
			if field := result.Field(i); field.CanSet() {
				field.Set(clone(node.Field(i)))
			}
		}
	case kind == reflect.Slice:
		result.Set(reflect.MakeSlice(node.Type(), node.Len(), node.Len()))
		for i := range node.Len() {
			result.Index(i).Set(clone(node.Index(i)))
		}
	case kind == reflect.Pointer && !node.IsNil():
		result.Set(clone(node.Elem()).Addr())
	case kind == reflect.Interface && !node.IsNil():
		result.Set(clone(node.Elem()))
	}
	return result
}

// slots points at each element of a list, so that a pass can replace it.
func slots(list []ast.Expr) []*ast.Expr {
	pointers := make([]*ast.Expr, len(list))
	for i := range list {
		pointers[i] = &list[i]
	}
	return pointers
}

// operands lists the parts of an expression in the order of their evaluation.
func operands(expression ast.Expr) (parts []*ast.Expr) {
	switch e := expression.(type) {
	case *ast.AttrGetExpr:
		return []*ast.Expr{&e.Object, &e.Key}
	case *ast.FuncCallExpr:
		if e.Func == nil {
			return append([]*ast.Expr{&e.Receiver}, slots(e.Args)...)
		}
		return append([]*ast.Expr{&e.Func}, slots(e.Args)...)
	case *ast.TableExpr:
		for _, field := range e.Fields {
			if field.Key != nil {
				parts = append(parts, &field.Key)
			}
			parts = append(parts, &field.Value)
		}
	case *ast.LogicalOpExpr:
		return []*ast.Expr{&e.Lhs, &e.Rhs}
	case *ast.RelationalOpExpr:
		return []*ast.Expr{&e.Lhs, &e.Rhs}
	case *ast.ArithmeticOpExpr:
		return []*ast.Expr{&e.Lhs, &e.Rhs}
	case *ast.StringConcatOpExpr:
		return []*ast.Expr{&e.Lhs, &e.Rhs}
	case *ast.UnaryMinusOpExpr:
		return []*ast.Expr{&e.Expr}
	case *ast.UnaryNotOpExpr:
		return []*ast.Expr{&e.Expr}
	case *ast.UnaryLenOpExpr:
		return []*ast.Expr{&e.Expr}
	}
	return parts
}

// partsOf lists the expressions that a statement evaluates, in order, and its blocks.
func partsOf(statement ast.Stmt) (parts []*ast.Expr, blocks [][]ast.Stmt) {
	switch s := statement.(type) {
	case *ast.AssignStmt:
		for _, target := range s.Lhs {
			parts = append(parts, operands(target)...)
		}
		return append(parts, slots(s.Rhs)...), nil
	case *ast.LocalAssignStmt:
		return slots(s.Exprs), nil
	case *ast.FuncCallStmt:
		return []*ast.Expr{&s.Expr}, nil
	case *ast.ReturnStmt:
		return slots(s.Exprs), nil
	case *ast.DoBlockStmt:
		return nil, [][]ast.Stmt{s.Stmts}
	case *ast.IfStmt:
		return []*ast.Expr{&s.Condition}, [][]ast.Stmt{s.Then, s.Else}
	case *ast.WhileStmt:
		return []*ast.Expr{&s.Condition}, [][]ast.Stmt{s.Stmts}
	case *ast.RepeatStmt:
		return []*ast.Expr{&s.Condition}, [][]ast.Stmt{s.Stmts}
	case *ast.NumberForStmt:
		if parts = []*ast.Expr{&s.Init, &s.Limit}; s.Step != nil {
			parts = append(parts, &s.Step)
		}
		return parts, [][]ast.Stmt{s.Stmts}
	case *ast.GenericForStmt:
		return slots(s.Exprs), [][]ast.Stmt{s.Stmts}
	}
	return nil, nil
}

func isLoop(statement ast.Stmt) bool {
	switch statement.(type) {
	case *ast.WhileStmt, *ast.RepeatStmt, *ast.NumberForStmt, *ast.GenericForStmt:
		return true
	}
	return false
}

// isPath reports whether an expression is a name, or a.b.c.
func isPath(expression ast.Expr) bool {
	if field, ok := expression.(*ast.AttrGetExpr); ok {
		_, named := field.Key.(*ast.StringExpr)
		return named && isPath(field.Object)
	}
	_, isName := expression.(*ast.IdentExpr)
	return isName
}

// isLiteral reports whether an expression is made of constants alone.
func isLiteral(expression ast.Expr) bool {
	switch expression.(type) {
	case *ast.NumberExpr, *ast.StringExpr, *ast.NilExpr, *ast.TrueExpr, *ast.FalseExpr:
		return true
	case *ast.UnaryMinusOpExpr, *ast.ArithmeticOpExpr:
		return !slices.ContainsFunc(operands(expression), func(operand *ast.Expr) bool { return !isLiteral(*operand) })
	}
	return false
}

// helper calls a Go function that is no level of the stack.
func helper(line int, function lua.LGFunction, arguments ...ast.Expr) *ast.FuncCallExpr {
	return syntax.At(line, &ast.FuncCallExpr{Func: syntax.At(line, &syntax.Constant{Value: trace.Hidden(function)}), Args: arguments})
}

func number(line, n int) ast.Expr { return syntax.At(line, &ast.NumberExpr{Value: strconv.Itoa(n)}) }

func not(operand ast.Expr) ast.Expr {
	return syntax.At(operand.Line(), &ast.UnaryNotOpExpr{Expr: operand})
}

func compare(left ast.Expr, operator string, right ast.Expr) ast.Expr {
	return syntax.At(left.Line(), &ast.RelationalOpExpr{Operator: operator, Lhs: left, Rhs: right})
}

func logical(left ast.Expr, operator string, right ast.Expr) ast.Expr {
	return syntax.At(left.Line(), &ast.LogicalOpExpr{Operator: operator, Lhs: left, Rhs: right})
}

func assignment(target, value ast.Expr) ast.Stmt {
	return syntax.At(target.Line(), &ast.AssignStmt{Lhs: []ast.Expr{target}, Rhs: []ast.Expr{value}})
}

func jump(line int, label string) ast.Stmt { return syntax.At(line, &ast.GotoStmt{Label: label}) }

func when(condition ast.Expr, then ...ast.Stmt) *ast.IfStmt {
	return syntax.At(condition.Line(), &ast.IfStmt{Condition: condition, Then: then})
}
