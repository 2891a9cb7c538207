package compile

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// An activation is one inlined call.
type activation struct {
	caller     *activation
	expression *ast.FunctionExpr
	file       string
	// function is the nearest enclosing function that lives in the heap.
	function *uniform
	varargs  []value
	results  *results
	loop     *loop
	// isStatement is set when the call's results are thrown away.
	isStatement bool
	madeClosure bool
}

func (c *compiler) call(e *ast.FuncCallExpr, isStatement bool) []value {
	callee, args := c.callee(e)
	c.refuseEarly(callee)
	args = append(args, c.expressions(e.Args)...)
	if e.Line() > 0 {
		c.line = e.Line()
	}
	return c.invoke(callee, args, isStatement)
}

// callee evaluates what is called and, for a method, its receiver.
func (c *compiler) callee(e *ast.FuncCallExpr) (callee value, args []value) {
	if e.Func != nil {
		return c.expression(e.Func), nil
	}
	receiver := c.expression(e.Receiver)
	if receiver.kinds&isString != 0 && len(receiver.samples)+len(receiver.locals) == 0 && builtins["string."+e.Method] != nil {
		receiver = c.require(receiver, isString, "a string's method is called on something else")
	}
	return c.index(receiver, c.literal(lua.LString(e.Method))), []value{receiver}
}

// refuseEarly exits before the arguments of a call that is not compiled, so that
// they cost nothing and the exit names the call.
func (c *compiler) refuseEarly(callee value) {
	if callee.uniform == nil {
		return
	}
	if function, ok := callee.uniform.value.(*lua.LFunction); ok && function.IsG && builtins[c.nameOf(function)] == nil {
		c.refuseCall(function, callee.uniform.name)
	}
}

const noFunction = "a value that is no function is called"

func (c *compiler) invoke(callee value, args []value, isStatement bool) []value {
	return c.byLocal(callee, func(made *local) []value {
		if made.closure == nil {
			c.exit(noFunction, "")
		}
		maker := made.closure.maker
		return c.inline(&activation{expression: made.closure.expression, file: maker.file, function: maker.function, isStatement: isStatement},
			made.closure.scope, args)
	}, func(rest value) []value { return c.callObject(rest, args, isStatement) })
}

func (c *compiler) callObject(callee value, args []value, isStatement bool) []value {
	if callee.kinds&(isObject|isLocal) == 0 || callee.uniform != nil && !isCallable(callee.uniform.value) {
		c.exit(noFunction, "")
	}
	return c.dispatch(callee, isCallable, func(known value) []value {
		switch function := known.uniform.value.(type) {
		case *lua.LTable:
			return c.callMetamethod(c.metatableUniform(known.uniform), "__call", append([]value{known}, args...), isStatement)
		case *lua.LFunction:
			if function.IsG {
				return c.callBuiltin(function, known.uniform.name, args, isStatement)
			}
			return c.callLua(known.uniform, args, isStatement)
		}
		return []value{c.callUserdata(known, args)}
	})
}

func isCallable(v lua.LValue) bool {
	return v.Type() == lua.LTFunction || isUserdata(v) || hasMetamethod(v, "__call")
}

func (c *compiler) callLua(function *uniform, args []value, isStatement bool) []value {
	file, expression := c.lua.Source(function.value.(*lua.LFunction).Proto)
	if expression == nil {
		c.exit("the source of "+function.name+" is not known", "")
	}
	return c.inline(&activation{expression: expression, file: file, function: function, isStatement: isStatement}, nil, args)
}

func (c *compiler) inline(a *activation, outer *scope, args []value) []value {
	c.limitRecursion(a.expression)
	a.caller, a.results = c.active, c.newResults()
	names := a.expression.ParList.Names
	if len(args) > len(names) {
		a.varargs = args[len(names):]
	}
	mask, first := c.now.mask, len(c.escapes)
	c.try(func() {
		c.active, c.scope, c.line = a, outer, a.expression.Line()
		for i, name := range names {
			c.declare(name, c.at(args, i))
		}
		if a.expression.ParList.HasVargs {
			c.declareArg()
		}
		if c.block(a.expression.Stmts); c.now != nil {
			a.results.set(nil)
		}
	})
	c.arrive(a, first)
	c.proceed()
	c.now.mask = mask
	values := a.results.get()
	c.retire(a)
	return values
}

// limitRecursion lets a function be inlined in itself while the kernel is small.
// Lanes that go deeper exit.
func (c *compiler) limitRecursion(function *ast.FunctionExpr) {
	depth := 0
	for caller := c.active; caller != nil; caller = caller.caller {
		if caller.expression == function {
			depth++
		}
	}
	if depth > 0 && (depth >= maxRecursion || c.Len() > maxInstructions/8 || c.spent > maxSteps/32) {
		c.exit("a function calls itself too deeply", "use a loop")
	}
}

// declareArg hides any outer "arg" behind a variable with no value: in a
// function with ..., Lua 5.1 may put a table of the arguments there.
func (c *compiler) declareArg() {
	c.scope = &scope{outer: c.scope, name: "arg", variable: c.newVariable(c.clock, nil)}
}

// retire drops the locals of a finished call, unless a closure may still use them.
func (c *compiler) retire(a *activation) {
	if !a.madeClosure {
		c.now.assigned = slices.DeleteFunc(c.now.assigned, func(x assigned) bool { return x.variable.owner == a && x.variable.initial == nil })
	}
}
