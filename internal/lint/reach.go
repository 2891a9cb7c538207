package lint

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/lua51"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// maxAliases bounds how many names are followed to find what one stands for.
const maxAliases = 4

// runTime returns the functions that systems and startups can reach. Helpers
// that only the top level calls are left out: a reload repeats their work.
func (p *program) runTime() map[*function]bool {
	reached := map[*function]bool{}
	for _, f := range p.functions {
		for _, call := range f.calls {
			if name := p.apiName(call.Func); name == "system" || name == "startup" || name == "task" {
				for _, argument := range call.Args {
					p.reachArgument(argument, reached)
				}
			}
		}
	}
	return reached
}

// heldBy returns the functions of some closures, and of those that they hold:
// in a variable, or in a table that they go through or index by a computed key.
func (p *program) heldBy(s *lua51.State, roots []*lua.LFunction) (functions []*function) {
	work, seen := slices.Clone(roots), map[lua.LValue]bool{}
	add := func(_, value lua.LValue) {
		if closure, ok := value.(*lua.LFunction); ok && !seen[closure] {
			seen[closure], work = true, append(work, closure)
		}
	}
	for i := 0; i < len(work); i++ {
		if work[i].IsG {
			continue
		}
		_, tree := s.Source(work[i].Proto)
		f := p.functionOf(tree)
		if f == nil {
			continue
		}
		functions = append(functions, f)
		inside := activation{fieldCheck: &fieldCheck{program: p}, closure: work[i], root: f}
		for _, read := range f.allReads() {
			value := inside.value(read)
			add(nil, value)
			_, byName := p.indexed[read]
			if table, ok := value.(*lua.LTable); ok && !byName && !seen[table] && table != s.L.G.Global {
				seen[table] = true
				for key, value := range vm.Entries(table) {
					add(key, value)
				}
			}
		}
	}
	return functions
}

// allReads includes those of nested functions.
func (f *function) allReads() []*ast.IdentExpr {
	reads := slices.Clip(f.reads)
	for _, nested := range f.nested {
		reads = append(reads, nested.allReads()...)
	}
	return reads
}

// apiName returns f for x.f, and for a variable that was given x.f.
func (p *program) apiName(callee ast.Expr) string {
	if v := p.variableOf(callee); v != nil && len(v.values) == 1 {
		callee = v.values[0]
	}
	_, name, _ := namedField(callee)
	return name
}

func (p *program) reachArgument(argument ast.Expr, reached map[*function]bool) {
	switch a := argument.(type) {
	case *ast.TableExpr:
		for _, field := range a.Fields {
			if field.Key != nil {
				p.reachArgument(field.Value, reached)
			}
		}
	case *ast.FuncCallExpr:
		// A factory runs now; what it makes runs later.
		for _, factory := range p.candidates(a.Func, maxAliases) {
			p.reach(factory.nested, reached)
		}
	default:
		p.reach(p.candidates(a, maxAliases), reached)
	}
}

func (p *program) reach(functions []*function, reached map[*function]bool) {
	for _, f := range functions {
		if reached[f] {
			continue
		}
		reached[f] = true
		p.reach(f.nested, reached)
		for _, read := range f.reads {
			p.reach(p.candidates(read, maxAliases), reached)
		}
		for _, call := range f.calls {
			if _, name, ok := calledField(call); ok {
				p.reach(p.candidatesAmong(p.byField[name], maxAliases), reached)
			} else if table, ok := call.Func.(*ast.AttrGetExpr); ok {
				p.reach(p.members(table.Object), reached)
			}
		}
	}
}

// candidates returns the functions that an expression may be. A field is known
// by its name alone.
func (p *program) candidates(expression ast.Expr, aliases int) []*function {
	if f := p.functionOf(expression); f != nil {
		return []*function{f}
	}
	if v := p.variableOf(expression); v != nil {
		return p.candidatesAmong(v.values, aliases-1)
	}
	if _, name, ok := namedField(expression); ok {
		return p.candidatesAmong(p.byField[name], aliases/2-1)
	}
	return nil
}

func (p *program) candidatesAmong(values []ast.Expr, aliases int) (functions []*function) {
	if aliases < 0 {
		return nil
	}
	for _, value := range values {
		functions = append(functions, p.candidates(value, aliases)...)
	}
	return functions
}

// members returns the functions in a variable's constructor, as for handlers[state]().
func (p *program) members(table ast.Expr) (functions []*function) {
	for _, constructor := range p.constructors(table) {
		for _, field := range constructor.Fields {
			functions = append(functions, p.candidates(field.Value, maxAliases)...)
		}
	}
	return functions
}
