package lint

import (
	"fmt"
	"slices"
	"strconv"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/lua51"
)

// KeptCoroutines reports the coroutines that functions store at run time where they
// outlast the call: in or under a file-level variable. The message is
// format, given what holds it. The roots are as for [ChangedVariables].
func KeptCoroutines(s *lua51.State, roots []*lua.LFunction, format string) (findings []Finding) {
	p := analyse(s)
	runTime := p.runTime()
	p.reach(p.heldBy(s, roots), runTime)
	for f := range runTime {
		stores := slices.Clone(f.stores)
		for _, call := range f.calls {
			if p.apiName(call.Func) == "insert" && len(call.Args) > 1 {
				stores = append(stores, store{call.Args[0], call.Args[len(call.Args)-1]})
			}
		}
		for _, store := range stores {
			if root, _ := p.rootOf(store.target); root != nil && root.isFileLevel() && p.holdsCoroutine(store.value, maxAliases) {
				findings = append(findings, Finding{f.file, store.target.Line(), fmt.Sprintf(format, strconv.Quote(root.name))})
			}
		}
	}
	return findings
}

func (p *program) holdsCoroutine(value ast.Expr, aliases int) bool {
	switch e := value.(type) {
	case *ast.FuncCallExpr:
		object, name, _ := calledField(e)
		return p.globalName(object) == "coroutine" && (name == "create" || name == "wrap")
	case *ast.LogicalOpExpr:
		return p.holdsCoroutine(e.Rhs, aliases)
	case *ast.TableExpr:
		return slices.ContainsFunc(e.Fields, func(field *ast.Field) bool { return p.holdsCoroutine(field.Value, aliases) })
	case *ast.IdentExpr:
		return aliases > 0 && slices.ContainsFunc(p.variableOf(e).values, func(value ast.Expr) bool { return p.holdsCoroutine(value, aliases-1) })
	}
	return false
}

// MisplacedWaits reports each ncs.wait in a function that is not a task's own.
func MisplacedWaits(s *lua51.State, tasks []*lua.LFunction, message string) (findings []Finding) {
	p := analyse(s)
	isTask := map[*function]bool{}
	for _, task := range tasks {
		_, tree := s.Source(task.Proto)
		isTask[p.functionOf(tree)] = true
	}
	// A declaration that this run skipped still shows what its function is for.
	for _, f := range p.functions {
		for _, call := range f.calls {
			if p.apiName(call.Func) == "task" && len(call.Args) > 0 {
				for _, candidate := range p.candidates(call.Args[len(call.Args)-1], maxAliases) {
					isTask[candidate] = true
				}
			}
		}
	}
	for _, f := range p.functions {
		for _, call := range f.calls {
			callee := call.Func
			if v := p.variableOf(callee); v != nil && len(v.values) == 1 {
				callee = v.values[0]
			}
			if object, name, _ := namedField(callee); !isTask[f] && name == "wait" && p.variableOf(object) != nil && p.variableOf(object).name == "ncs" {
				findings = append(findings, Finding{f.file, call.Line(), message})
			}
		}
	}
	return findings
}
