package rewrite

import (
	"math"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/lua51/syntax"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// smallestTemplate is the number of values from which a constant constructor is
// kept as data. The compiler takes time quadratic in a function's constants.
const smallestTemplate = 256

func (r *rewriter) constructor(e *ast.TableExpr) ast.Expr {
	if template, size := templateOf(e); size >= smallestTemplate {
		build := &lua.LFunction{IsG: true, GFunction: func(l *lua.LState) int {
			l.Push(template.build())
			return 1
		}}
		return r.helper(build, r.plain(e.Line()))
	}
	table := syntax.At(r.plain(e.Line()), &ast.TableExpr{Fields: make([]*ast.Field, len(e.Fields))})
	items := 0
	for i, field := range e.Fields {
		if field.Key == nil {
			table.Fields[i] = &ast.Field{Value: r.expression(field.Value)}
			items++
			continue
		}
		key := r.expression(field.Key)
		if items > 0 && items%lua.FieldsPerFlush == 0 {
			marked := *r.sites[key.Line()]
			marked.staleFlush = true
			key.SetLine(r.site(&marked))
		}
		table.Fields[i] = &ast.Field{Key: key, Value: setSingle(r.expression(field.Value), true)}
	}
	if items <= maxInlineBatch*lua.FieldsPerFlush {
		return table
	}
	// The code ends in a data word, which the compiler would take for a move and drop.
	return syntax.At(table.Line(), &ast.LogicalOpExpr{Operator: "or", Lhs: table, Rhs: r.number(e.Line(), 0)})
}

// template is a constant value, or a constructor of nothing but templates.
type template struct {
	value        lua.LValue // nil for a table
	items        []template
	keys, values []template
}

// templateOf returns the number of values in the template, or 0 if the
// expression is not constant.
func templateOf(expression ast.Expr) (template, int) {
	switch e := expression.(type) {
	case *ast.NilExpr:
		return template{value: lua.LNil}, 1
	case *ast.TrueExpr:
		return template{value: lua.LTrue}, 1
	case *ast.FalseExpr:
		return template{value: lua.LFalse}, 1
	case *ast.StringExpr:
		return template{value: lua.LString(e.Value)}, 1
	case *ast.TableExpr:
		return tableTemplate(e)
	case *ast.UnaryMinusOpExpr:
		if x, ok := numberValue(e.Expr); ok && x != 0 {
			return template{value: lua.LNumber(-x)}, 1
		}
	}
	if x, ok := numberValue(expression); ok && !math.IsNaN(x) {
		return template{value: lua.LNumber(x)}, 1
	}
	return template{}, 0
}

func tableTemplate(e *ast.TableExpr) (table template, size int) {
	for _, field := range e.Fields {
		value, valueSize := templateOf(field.Value)
		if valueSize == 0 {
			return template{}, 0
		}
		size += valueSize
		if field.Key == nil {
			table.items = append(table.items, value)
			continue
		}
		key, keySize := templateOf(field.Key)
		if keySize == 0 || key.value == lua.LNil {
			return template{}, 0
		}
		table.keys, table.values = append(table.keys, key), append(table.values, value)
	}
	return table, size + 1
}

func (t *template) build() lua.LValue {
	if t.value != nil {
		return t.value
	}
	table := vm.NewTable(len(t.items), len(t.keys))
	for i := range t.keys {
		vm.Store(table, t.keys[i].build(), t.values[i].build())
	}
	for i := range t.items {
		vm.StoreIndex(table, i+1, t.items[i].build())
	}
	return table
}
