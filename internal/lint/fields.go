package lint

import (
	"fmt"
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/lua51"
	"github.com/ncsrun/ncs/internal/spell"
)

// fieldCheck is one call of Fields.
type fieldCheck struct {
	*program
	state    *lua51.State
	shapeOf  func(lua.LValue) *Shape
	visited  map[visit]bool
	findings []Finding
}

// visit is a function with the names of its parameters' shapes.
type visit struct {
	closure  *lua.LFunction
	function *function
	shapes   string
}

// activation is what is known inside one closure.
type activation struct {
	*fieldCheck
	closure    *lua.LFunction
	root       *function
	parameters map[*variable]*Shape
	// A helper may serve several shapes, each in a branch of its own.
	inHelper bool
}

// Entry is a function that the host calls, with the shapes of its parameters, nil where unknown.
type Entry struct {
	Function   *lua.LFunction
	Parameters []*Shape
}

// Fields reports uses of fields that a value of known shape lacks, in the entries
// and in the functions that they call by name. shapeOf, which may be nil, is asked
// about the values of upvalues and globals. O(source + functions reached).
func Fields(s *lua51.State, entries []Entry, shapeOf func(lua.LValue) *Shape) []Finding {
	c := &fieldCheck{program: analyse(s), state: s, shapeOf: shapeOf}
	for _, entry := range entries {
		c.visited = map[visit]bool{}
		c.enter(entry.Function, entry.Parameters, false)
	}
	return Tidy(c.findings)
}

func (c *fieldCheck) enter(closure *lua.LFunction, parameters []*Shape, inHelper bool) {
	_, tree := c.state.Source(closure.Proto)
	if f := c.functionOf(tree); f != nil {
		activation{c, closure, f, map[*variable]*Shape{}, inHelper}.check(f, parameters)
	}
}

// check looks at the closure's own function or one nested in it.
func (a activation) check(f *function, parameters []*Shape) {
	key := visit{closure: a.closure, function: f}
	a.parameters = maps.Clone(a.parameters)
	for i, parameter := range f.parameters {
		if delete(a.parameters, parameter); i < len(parameters) && parameters[i] != nil {
			a.parameters[parameter] = parameters[i]
			key.shapes += fmt.Sprint(i, parameters[i].Name, ",")
		}
	}
	if !a.visited[key] {
		a.visited[key] = true
		a.checkBody(f)
	}
}

func (a activation) checkBody(f *function) {
	for _, use := range f.fields {
		shape := a.shape(use.object)
		if shape == nil || slices.Contains(shape.Fields, use.name) {
			continue
		}
		if a.inHelper && use.conditional && a.value(use.object) == lua.LNil && lua51.CloseHint(use.name, shape.Fields) == "" {
			continue
		}
		a.reportField(f, use.node, shape, use.name)
	}
	for _, call := range f.calls {
		known := a.describe(call)
		a.checkArity(f, call, known)
		a.checkKeys(f, call, known.Keys)
		a.followCall(call, known.Callback)
	}
	for _, nested := range f.nested {
		a.checkBody(nested)
	}
}

func (a activation) reportField(f *function, node ast.Expr, shape *Shape, name string) {
	message := fmt.Sprintf("%s has no field %q%s", shape.Name, name, spell.Hint(name, shape.Fields))
	a.findings = append(a.findings, Finding{f.file, node.Line(), message})
}

// checkArity reports a surplus argument that cannot be nil.
func (a activation) checkArity(f *function, call *ast.FuncCallExpr, known Call) {
	if known.TooMany == "" || len(call.Args) <= known.Most {
		return
	}
	last := call.Args[len(call.Args)-1]
	switch last.(type) {
	case *ast.NumberExpr, *ast.StringExpr, *ast.TrueExpr, *ast.FalseExpr, *ast.TableExpr, *ast.FunctionExpr:
	default:
		if a.value(last) == lua.LNil {
			return
		}
	}
	a.findings = append(a.findings, Finding{f.file, call.Line(), known.TooMany})
}

// checkKeys looks at the constructors among a call's arguments.
func (a activation) checkKeys(f *function, call *ast.FuncCallExpr, wanted []*Shape) {
	for i, argument := range call.Args[:min(len(call.Args), len(wanted))] {
		constructor, ok := argument.(*ast.TableExpr)
		if !ok || wanted[i] == nil {
			continue
		}
		for _, entry := range constructor.Fields {
			if key, named := entry.Key.(*ast.StringExpr); named && !slices.Contains(wanted[i].Fields, key.Value) {
				a.reportField(f, key, wanted[i], key.Value)
			}
		}
	}
}

func (a activation) followCall(call *ast.FuncCallExpr, callback []*Shape) {
	if callback != nil && len(call.Args) > 0 {
		a.follow(call.Args[len(call.Args)-1], callback, a.inHelper)
	}
	callee, arguments := call.Func, call.Args
	if callee == nil {
		callee = &ast.AttrGetExpr{Object: call.Receiver, Key: &ast.StringExpr{Value: call.Method}}
		arguments = append([]ast.Expr{call.Receiver}, arguments...)
	}
	shapes := make([]*Shape, len(arguments))
	for i, argument := range arguments {
		shapes[i] = a.shape(argument)
	}
	a.follow(callee, shapes, true)
}

func (a activation) follow(callee ast.Expr, parameters []*Shape, inHelper bool) {
	if closure, ok := a.value(callee).(*lua.LFunction); ok {
		a.enter(closure, parameters, inHelper)
	} else if f := a.functionOf(a.original(callee)); f != nil {
		a.inHelper = inHelper
		a.check(f, parameters)
	}
}
