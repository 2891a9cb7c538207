package compile

import (
	"slices"

	"github.com/yuin/gopher-lua/ast"
)

// A place can be read and assigned: a local variable, or container[key].
// Upvalues and globals have containers too.
type place struct {
	variable       *variable
	container, key value
}

func (c *compiler) place(expression ast.Expr) place {
	if e, ok := expression.(*ast.AttrGetExpr); ok {
		return place{container: c.expression(e.Object), key: c.expression(e.Key)}
	}
	name := expression.(*ast.IdentExpr).Value
	if s := c.scope.find(name, false); s != nil {
		return place{variable: s.variable}
	}
	return c.outerPlace(name)
}

func (c *compiler) read(p place) value {
	if p.variable == nil {
		return c.index(p.container, p.key)
	}
	if !c.now.has(p.variable) {
		c.exit("the arg table is used, or a local that a goto or a branch passed over", "")
	}
	return c.now.get(p.variable)
}

func (c *compiler) write(p place, v value) {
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
		c.exit("a closure assigns a local of its maker from inside an expression", "return the new value instead")
	}
	p.variable.fickle = p.variable.fickle || a == nil
	c.now.set(p.variable, v)
}

func (c *compiler) assignment(s *ast.AssignStmt) {
	if c.appendStatement(s) {
		return
	}
	places := make([]place, len(s.Lhs))
	for i, target := range s.Lhs {
		places[i] = c.place(target)
	}
	stores := make([]func(), len(places))
	store := func(i int, v value) { stores[i] = func() { c.write(places[i], v) } }
	if len(s.Lhs) == len(s.Rhs) {
		for i, source := range s.Rhs {
			if stores[i] = c.accumulate(places[i], s.Lhs[i], source); stores[i] == nil {
				store(i, c.expression(source))
			}
		}
	} else {
		values := c.expressions(s.Rhs)
		for i := range places {
			store(i, c.at(values, i))
		}
	}
	for _, apply := range slices.Backward(stores) {
		apply()
	}
}

// byContainer compiles an access once for each thing that container may be.
func (c *compiler) byContainer(container value, view, outside func(value) value, inside func(*local) value) value {
	switch {
	case len(container.locals) > 0:
		return c.byLocal(container,
			func(made *local) []value { return []value{inside(made)} },
			func(rest value) []value { return []value{c.byContainer(rest, view, outside, inside)} })[0]
	case container.kinds&isView != 0 && container.kinds&isObject != 0:
		return c.eitherValue(c.is(container, isView),
			func() value { return view(c.only(container, isView)) },
			func() value { return c.byContainer(c.only(container, ^isView), view, outside, inside) })
	case container.kinds&isView != 0:
		return view(c.require(container, isView, "a missing view is indexed"))
	case container.kinds&isObject == 0 && container.kinds&isLocal != 0:
		c.fail("a value that is no table is indexed, or a table that outlived a round of the loop that made it")
	case container.kinds&isObject == 0:
		c.exit("a value that is no table is indexed", "")
	}
	return outside(container)
}

const noTable = "a table is expected"

// byTable is byContainer for what works on tables only.
func (c *compiler) byTable(table value, outside func(value) value, inside func(*local) value) value {
	return c.byContainer(table, func(value) value { c.exit("a view is used as a table", "name its fields"); return value{} }, outside, inside)
}

func (c *compiler) index(container, key value) value {
	if container.kinds == isString {
		container = c.stringMethods()
	}
	return c.byContainer(container,
		func(view value) value { return c.readView(view, key) },
		func(object value) value { return c.readObject(object, key) },
		func(made *local) value { return c.readLocal(made, key) })
}

func (c *compiler) setIndex(container, key, v value) {
	c.byContainer(container,
		func(view value) value { c.writeView(view, key, v); return c.none() },
		func(object value) value { c.writeObject(object, key, v); return c.none() },
		func(made *local) value { c.writeLocal(made, key, v); return c.none() })
}
