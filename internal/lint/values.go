package lint

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// fixedLocal returns the variable if it is the closure's own and is never reassigned.
func (a activation) fixedLocal(expression ast.Expr) *variable {
	if v := a.variableOf(expression); v != nil && a.root.encloses(v.owner) && v.assignments == 0 {
		return v
	}
	return nil
}

// original sees through `local p = pos`.
func (a activation) original(expression ast.Expr) ast.Expr {
	for v := a.fixedLocal(expression); v != nil && v.call == nil && len(v.values) == 1; v = a.fixedLocal(expression) {
		expression = v.values[0]
	}
	return expression
}

// value returns what an expression is sure to be, or lua.LNil. It runs no metamethod.
func (a activation) value(expression ast.Expr) lua.LValue {
	expression = a.original(expression)
	if object, name, ok := namedField(expression); ok {
		if table, ok := a.value(object).(*lua.LTable); ok {
			return table.RawGetString(name)
		}
	}
	v := a.variableOf(expression)
	if v == nil || v.changed || a.root.encloses(v.owner) {
		return lua.LNil
	}
	if v.isGlobal() {
		return a.closure.Env.RawGetString(v.name)
	}
	if i := slices.Index(a.closure.Proto.DbgUpvalues, v.name); i >= 0 {
		return a.closure.Upvalues[i].Value()
	}
	return lua.LNil
}

// shape returns the shape that an expression is sure to have, or nil.
func (a activation) shape(expression ast.Expr) *Shape {
	expression = a.original(expression)
	if call, ok := expression.(*ast.FuncCallExpr); ok {
		return a.resultShape(call, 0)
	}
	if v := a.fixedLocal(expression); v != nil && v.call != nil {
		return a.resultShape(v.call, v.result)
	} else if v != nil {
		return a.parameters[v]
	}
	if value := a.value(expression); value != lua.LNil && a.shapeOf != nil {
		return a.shapeOf(value)
	}
	return nil
}

func (a activation) resultShape(call *ast.FuncCallExpr, result int) *Shape {
	if results := a.describe(call).Results; result < len(results) {
		return results[result]
	}
	return nil
}

// describe returns what the shape of the called value, or of its owner, says of a call.
func (a activation) describe(call *ast.FuncCallExpr) Call {
	var shape *Shape
	object, field, ok := calledField(call)
	if ok {
		shape = a.shape(object)
	}
	if shape == nil && call.Func != nil {
		shape, field = a.shape(call.Func), ""
	}
	if shape == nil || shape.Call == nil {
		return Call{}
	}
	return shape.Call(field, a.arguments(call))
}

func (a activation) arguments(call *ast.FuncCallExpr) []lua.LValue {
	values := make([]lua.LValue, len(call.Args))
	for i, argument := range call.Args {
		values[i] = a.value(argument)
		if constructor, ok := argument.(*ast.TableExpr); ok {
			values[i] = a.items(constructor)
		}
	}
	return values
}

// items returns a constructor's list, or lua.LNil if an item is unknown.
func (a activation) items(constructor *ast.TableExpr) lua.LValue {
	list := a.state.L.CreateTable(len(constructor.Fields), 0)
	for _, field := range constructor.Fields {
		item := field.Value
		if call, ok := item.(*ast.FuncCallExpr); ok {
			item = call.Func
		}
		if field.Key != nil || a.value(item) == lua.LNil {
			return lua.LNil
		}
		list.Append(a.value(item))
	}
	return list
}
