package frontend

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"
)

// A place can be read and assigned: a local variable, or container[key].
// Upvalues and globals have containers too.
type place struct {
	variable       *variable
	container, key Value
}

func (c *Compiler) place(expression ast.Expr) place {
	if e, ok := expression.(*ast.AttrGetExpr); ok {
		return place{container: c.expression(e.Object), key: c.expression(e.Key)}
	}
	name := expression.(*ast.IdentExpr).Value
	if s := c.scope.find(name, false); s != nil {
		return place{variable: s.variable}
	}
	return c.outerPlace(name)
}

func (c *Compiler) read(p place) Value {
	if p.variable == nil {
		return c.index(p.container, p.key)
	}
	if !c.now.has(p.variable) {
		c.Exit("the arg table is used, or a local that a goto or a branch passed over", "")
	}
	return c.now.get(p.variable)
}

func (c *Compiler) write(p place, v Value) {
	if p.variable == nil {
		c.setIndex(p.container, p.key, v)
		return
	}
	// Lua leaves open whether "x + f()" reads x before f changes it. Once the
	// maker of x has returned, x is an upvalue to all, and read in order.
	inExpression, a := false, c.active
	for ; a != nil && a != p.variable.owner; a = a.caller {
		inExpression = inExpression || !a.isStatement
	}
	if a != nil && inExpression {
		c.Exit("a closure assigns a local of its maker from inside an expression", "return the new value instead")
	}
	p.variable.reassigned = p.variable.reassigned || a == nil
	c.now.set(p.variable, v)
}

func (c *Compiler) assignment(s *ast.AssignStmt) {
	if c.appendStatement(s) {
		return
	}
	places := make([]place, len(s.Lhs))
	for i, target := range s.Lhs {
		places[i] = c.place(target)
	}
	stores := make([]func(), len(places))
	store := func(i int, v Value) { stores[i] = func() { c.write(places[i], v) } }
	if len(s.Lhs) == len(s.Rhs) {
		for i, source := range s.Rhs {
			if stores[i] = c.accumulate(places[i], s.Lhs[i], source); stores[i] == nil {
				store(i, c.expression(source))
			}
		}
	} else {
		values := c.expressions(s.Rhs)
		for i := range places {
			store(i, c.At(values, i))
		}
	}
	for _, apply := range slices.Backward(stores) {
		apply()
	}
}

// byContainer compiles an access once for each thing that container may be.
func (c *Compiler) byContainer(container Value, view, outside func(Value) Value, inside func(*local) Value) Value {
	switch {
	case len(container.locals) > 0:
		return c.byLocal(container,
			func(made *local) []Value { return []Value{inside(made)} },
			func(rest Value) []Value { return []Value{c.byContainer(rest, view, outside, inside)} })[0]
	case container.Kinds&IsView != 0 && container.Kinds&IsObject != 0:
		return c.EitherValue(c.Is(container, IsView),
			func() Value { return view(c.Only(container, IsView)) },
			func() Value { return c.byContainer(c.Only(container, ^IsView), view, outside, inside) })
	case container.Kinds&IsView != 0:
		return view(c.Require(container, IsView, "a missing view is indexed"))
	case container.Kinds&IsObject == 0 && container.Kinds&IsLocal != 0:
		c.fail("a value that is no table is indexed, or a table that outlived a round of the loop that made it")
	case container.Kinds&IsObject == 0:
		c.Exit("a value that is no table is indexed", "")
	}
	return outside(container)
}

const noTable = "a table is expected"

// byTable is byContainer for what works on tables only.
func (c *Compiler) byTable(table Value, outside func(Value) Value, inside func(*local) Value) Value {
	return c.byContainer(table, func(Value) Value { c.Exit("a view is used as a table", "name its fields"); return Value{} }, outside, inside)
}

func (c *Compiler) index(container, key Value) Value {
	if container.Kinds == IsString {
		c.Exit(makesStrings, "")
	}
	return c.byContainer(container,
		func(view Value) Value { return c.readView(view, key) },
		func(object Value) Value { return c.readObject(object, key) },
		func(made *local) Value { return c.readLocal(made, key) })
}

func (c *Compiler) setIndex(container, key, v Value) {
	c.byContainer(container,
		func(view Value) Value { c.writeView(view, key, v); return c.Nil() },
		func(object Value) Value { c.writeObject(object, key, v); return c.Nil() },
		func(made *local) Value { c.writeLocal(made, key, v); return c.Nil() })
}
