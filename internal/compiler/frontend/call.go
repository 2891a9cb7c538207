package frontend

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
	site       *site
	// calledAt is the line of the caller.
	calledAt int
	// function is the nearest enclosing function that lives in the heap.
	function *uniform
	varargs  []Value
	results  *results
	loop     *loop
	// isStatement is set when the call's results are thrown away.
	isStatement bool
	madeClosure bool
}

func (c *Compiler) call(e *ast.FuncCallExpr, isStatement bool) []Value {
	callee, args := c.callee(e)
	c.refuseEarly(callee)
	args = append(args, c.expressions(e.Args)...)
	if e.Line() > 0 {
		c.line = e.Line()
	}
	return c.invoke(callee, args, isStatement)
}

// callee evaluates what is called and, for a method, its receiver.
func (c *Compiler) callee(e *ast.FuncCallExpr) (callee Value, args []Value) {
	if e.Func != nil {
		return c.expression(e.Func), nil
	}
	receiver := c.expression(e.Receiver)
	return c.index(receiver, c.Literal(lua.LString(e.Method))), []Value{receiver}
}

// refuseEarly exits before the arguments of a call that is not compiled, so that
// they cost nothing and the exit names the call.
func (c *Compiler) refuseEarly(callee Value) {
	if callee.uniform == nil {
		return
	}
	if function, ok := callee.uniform.Value.(*lua.LFunction); ok && function.IsG && c.library.Intrinsics[c.dialect.Name(function)] == nil {
		c.refuseCall(function, callee.uniform.Name)
	}
}

const noFunction = "a value that is no function is called"

func (c *Compiler) invoke(callee Value, args []Value, isStatement bool) []Value {
	return c.byLocal(callee, func(made *local) []Value {
		if made.closure == nil {
			c.Exit(noFunction, "")
		}
		maker := made.closure.maker
		return c.inline(&activation{expression: made.closure.expression, file: maker.file, function: maker.function, isStatement: isStatement},
			made.closure.scope, args)
	}, func(rest Value) []Value { return c.callObject(rest, args, isStatement) })
}

func (c *Compiler) callObject(callee Value, args []Value, isStatement bool) []Value {
	if callee.Kinds&(IsObject|IsLocal) == 0 || callee.uniform != nil && !isCallable(callee.uniform.Value) {
		c.Exit(noFunction, "")
	}
	return c.dispatch(callee, isCallable, func(known Value) []Value {
		switch function := known.uniform.Value.(type) {
		case *lua.LTable:
			return c.callMetamethod(c.metatableUniform(known.uniform), "__call", append([]Value{known}, args...), isStatement)
		case *lua.LFunction:
			if function.IsG {
				return c.callIntrinsic(function, known.uniform.Name, args, isStatement)
			}
			return c.callLua(known.uniform, args, isStatement)
		}
		return []Value{c.callUserdata(known, args)}
	})
}

func isCallable(v lua.LValue) bool {
	return v.Type() == lua.LTFunction || v.Type() == lua.LTUserData || hasMetamethod(v, "__call")
}

func (c *Compiler) callLua(function *uniform, args []Value, isStatement bool) []Value {
	file, expression := c.dialect.State.Source(function.Value.(*lua.LFunction).Proto)
	if expression == nil {
		c.Exit("the source of "+function.Name+" is not known", "")
	}
	return c.inline(&activation{expression: expression, file: file, function: function, isStatement: isStatement}, nil, args)
}

func (c *Compiler) inline(a *activation, outer *scope, args []Value) []Value {
	c.limitRecursion(a.expression)
	at := c.siteOf(a.expression)
	if c.callSites[at] == nil {
		c.callSites[at] = &at
	}
	a.calledAt, a.caller, a.site, a.results = c.line, c.active, c.callSites[at], c.newResults()
	names := a.expression.ParList.Names
	if len(args) > len(names) {
		a.varargs = args[len(names):]
	}
	mask, first := c.now.mask, len(c.escapes)
	c.try(func() {
		c.active, c.scope, c.line = a, outer, a.expression.Line()
		for i, name := range names {
			c.declare(name, c.At(args, i))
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
func (c *Compiler) limitRecursion(function *ast.FunctionExpr) {
	depth := 0
	for caller := c.active; caller != nil; caller = caller.caller {
		if caller.expression == function {
			depth++
		}
	}
	if depth > 0 && (depth >= maxRecursion || c.Len() > maxInstructions/8 || c.spent > maxSteps/32) {
		c.Exit("a function calls itself too deeply", "use a loop")
	}
}

// declareArg hides any outer "arg" behind a variable with no value: in a
// function with ..., Lua 5.1 may put a table of the arguments there.
func (c *Compiler) declareArg() {
	c.scope = &scope{outer: c.scope, name: "arg", variable: c.newVariable(c.clock, nil)}
}

// retire drops the locals of a finished call, unless a closure may still use them.
func (c *Compiler) retire(a *activation) {
	if !a.madeClosure {
		c.now.assigned = slices.DeleteFunc(c.now.assigned, func(x assigned) bool { return x.variable.owner == a && x.variable.initial == nil })
	}
}
