// Package resumable rewrites a Lua function into a state machine, so that a call
// of it can stop at a wait as plain data: which wait, and the values of its locals.
//
// The result is an ordinary Lua function, the step function, with the upvalues and
// the line numbers of the original. For
//
//	function(n) while n > 0 do ncs.wait(2) n = n - 1 end end
//
// it is in effect
//
//	function(at, saved)
//	  local n
//	  if at then goto body else n = saved end
//	  ::top:: if not (n > 0) then goto exit end
//	  ::body:: do
//	    if at then goto point1 end
//	    do return 1, 2, n end           -- the point, the seconds, the variables
//	    ::point1:: n, at = saved, false
//	    n = n - 1
//	  end
//	  goto top ::exit::
//	end
//
// The passes are: resolve (scope.go) binds names in a copy of the tree; lower
// (lower.go, loops.go) turns each statement that holds a wait into gotos, and lift
// (lift.go) moves waits out of expressions; liveness (flow.go) says what to save.
package resumable

import (
	"errors"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51"
	"github.com/ncsrun/ncs/internal/lua51/syntax"
	"github.com/ncsrun/ncs/internal/lua51/trace"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// Function is a rewritten function.
//
// Step(false, arguments...) begins a call; see [Function.Arguments].
// Step(point.Number, variables...) resumes one. Either returns nothing, or false
// and the function's results, or a point's number, a wait's seconds and that
// point's variables.
type Function struct {
	Step   *lua.LFunction
	Points []*Point // by Number, less one

	parameters int
	variadic   bool
}

// Point is a wait or an await. It is plain data, and may outlive its function.
type Point struct {
	Number int
	File   string
	Line   int
	Await  bool
	Label  string
	// Position counts from 1 among the function's waits, or its awaits, which are Among in all.
	Position, Among int
	Variables       []Variable
}

// Variable is a local that is in scope at a point.
type Variable struct {
	// Name is the script's own, with "#2" if it shadows another. What a loop or an
	// unfinished expression holds has a phrase in brackets.
	Name string
	// Live is set if the code after the point may read it.
	Live bool
}

// Match returns the point of f that takes the place of one in an earlier version, or nil.
func (f *Function) Match(old *Point) *Point {
	for _, p := range f.Points {
		if p.Await == old.Await && (old.Label != "" && p.Label == old.Label || old.Label == "" && p.Position == old.Position && p.Among == old.Among) {
			return p
		}
	}
	return nil
}

// Arguments returns what Step takes after false, in the memory of the arguments.
func (f *Function) Arguments(arguments []lua.LValue) []lua.LValue {
	for len(arguments) < f.parameters {
		arguments = append(arguments, lua.LNil)
	}
	if !f.variadic {
		return arguments
	}
	rest := vm.NewList(slices.Clone(arguments[f.parameters:]))
	rest.RawSetString("n", vm.Integer(len(arguments)-f.parameters))
	return append(arguments[:f.parameters], rest)
}

// Hooks is how rewritten code reaches whoever runs it.
type Hooks struct {
	// Wait is the function whose calls are waits. It is never called.
	Wait lua.LValue
	// Await gets the receiver and arguments of x:await(...), and returns true if
	// the caller must stop there. Results returns what the latest one gave.
	Await, Results lua.LGFunction
}

// Compiler rewrites the functions of one state.
type Compiler struct {
	state *lua51.State
	hooks Hooks
	// The iterators behind pairs and ipairs.
	next, nextItem lua.LValue
}

// NewCompiler must be called before any script has run in the state.
func NewCompiler(state *lua51.State, hooks Hooks) *Compiler {
	c := &Compiler{state: state, hooks: hooks}
	// Neither call can fail, unless the state is interrupted and will run nothing.
	c.next, _ = state.Call(state.L.GetGlobal("pairs"), vm.NewTable(0, 0))
	c.nextItem, _ = state.Call(state.L.GetGlobal("ipairs"), vm.NewTable(0, 0))
	return c
}

// Compile rewrites a function. A call is a wait if its callee, a name or a.b.c,
// stands for Hooks.Wait now. The error is a *lua51.Error.
func (c *Compiler) Compile(function *lua.LFunction) (_ *Function, err error) {
	file, tree := c.state.Source(function.Proto)
	if tree == nil {
		return &Function{Step: withoutWaits(function)}, nil
	}
	result := &Function{parameters: len(tree.ParList.Names), variadic: tree.ParList.HasVargs}
	func() {
		defer syntax.Catch(&err)
		tree, result.Points = lower(resolve(c, function, tree), file)
	}()
	if mistake, ok := errors.AsType[*syntax.Error](err); ok {
		return nil, c.state.ErrorAt(file, mistake.Line, mistake.Message)
	}
	result.Step, err = c.state.Recompile(function, tree)
	return result, err
}

// withoutWaits is the step function of one that has no source.
func withoutWaits(function *lua.LFunction) *lua.LFunction {
	return trace.Hidden(func(l *lua.LState) int {
		l.Insert(function, 2)
		l.Call(l.GetTop()-2, lua.MultRet)
		return l.GetTop()
	})
}
