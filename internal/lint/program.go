package lint

import (
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/lua51"
)

// program is what the checks ask of the loaded files, gathered in one walk.
type program struct {
	functions []*function // top levels included, each before those nested in it
	byBody    map[ast.Stmt]*function
	globals   map[string]*variable
	variables map[*ast.IdentExpr]*variable
	byField   map[string][]ast.Expr // every value stored under a field name
	tested    map[ast.Expr]bool     // expressions that may be nil on purpose
	indexed   map[ast.Expr]string   // the name in expression.name
	certain   map[ast.Expr]bool     // the calls that a top level makes once, whatever its settings
}

// function is a function's own code, without that of nested functions.
type function struct {
	file         string
	parent       *function // nil for a file's top level
	nested       []*function
	parameters   []*variable
	locals       []*variable
	reads        []*ast.IdentExpr
	fields       []fieldUse
	stores       []store
	calls        []*ast.FuncCallExpr
	constructors []*ast.TableExpr
}

// fieldUse is object.name, read or written, or object:name().
type fieldUse struct {
	node        ast.Expr
	object      ast.Expr
	name        string
	conditional bool
}

// store is an assignment to a variable or field. The value is nil if unknown.
type store struct{ target, value ast.Expr }

type variable struct {
	name        string
	line        int
	owner       *function // nil for a global
	values      []ast.Expr
	reads       []ast.Expr
	stores      []store // into its fields, at any depth
	assignments int     // after its declaration
	changed     bool    // assigned by a function other than a top level
	// A variable that is declared with one of a call's results.
	call   *ast.FuncCallExpr
	result int
}

func (v *variable) isGlobal() bool    { return v.owner == nil }
func (v *variable) isFileLevel() bool { return v.isGlobal() || v.owner.isTopLevel() }
func (f *function) isTopLevel() bool  { return f.parent == nil }

// encloses reports whether inner is f or is nested in it.
func (f *function) encloses(inner *function) bool {
	for inner != nil && inner != f {
		inner = inner.parent
	}
	return inner != nil
}

// analyse is O(source).
func analyse(s *lua51.State) *program {
	p := &program{
		byBody: map[ast.Stmt]*function{}, globals: map[string]*variable{}, variables: map[*ast.IdentExpr]*variable{},
		byField: map[string][]ast.Expr{}, tested: map[ast.Expr]bool{}, indexed: map[ast.Expr]string{},
		certain: map[ast.Expr]bool{},
	}
	for _, file := range s.Files() {
		w := walker{program: p, function: &function{file: file.Name}}
		p.functions = append(p.functions, w.function)
		w.block(file.Stmts)
	}
	return p
}

// functionOf returns nil for anything but a function with statements.
func (p *program) functionOf(expression ast.Expr) *function {
	if literal, ok := expression.(*ast.FunctionExpr); ok && literal != nil && len(literal.Stmts) > 0 {
		return p.byBody[literal.Stmts[0]]
	}
	return nil
}

// variableOf returns nil for anything but a name.
func (p *program) variableOf(expression ast.Expr) *variable {
	name, _ := expression.(*ast.IdentExpr)
	return p.variables[name]
}

// globalName returns the name if the expression is a global, otherwise "".
func (p *program) globalName(expression ast.Expr) string {
	if v := p.variableOf(expression); v != nil && v.isGlobal() {
		return v.name
	}
	return ""
}

// namedField splits object.name.
func namedField(expression ast.Expr) (object ast.Expr, name string, ok bool) {
	if field, ok := expression.(*ast.AttrGetExpr); ok {
		if key, ok := field.Key.(*ast.StringExpr); ok {
			return field.Object, key.Value, true
		}
	}
	return nil, "", false
}

// calledField splits object.name() and object:name().
func calledField(call *ast.FuncCallExpr) (object ast.Expr, name string, ok bool) {
	if call.Func == nil {
		return call.Receiver, call.Method, true
	}
	return namedField(call.Func)
}
