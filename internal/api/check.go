package api

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lint"
)

// Mistakes finds misspelt fields and undefined globals in functions, without running them.
func (m *Module) Mistakes() []lint.Finding {
	var entries []lint.Entry
	check := func(function *lua.LFunction, parameters []*lint.Shape) {
		if function != nil && !function.IsG {
			entries = append(entries, lint.Entry{Function: function, Parameters: parameters})
		}
	}
	for _, system := range m.Systems {
		var parameters []*lint.Shape
		if pass := system.Pass(nil); pass != nil {
			parameters = parameterShapes(0, pass.Parameters)
		}
		check(system.Function, parameters)
		check(system.When, nil)
	}
	for _, routine := range slices.Concat(m.Startups, m.Shutdowns, m.Tests) {
		check(routine.Function, nil)
	}
	var tasks []*lua.LFunction
	for _, task := range m.Tasks {
		tasks = append(tasks, task.Function)
	}
	return lint.Tidy(slices.Concat(lint.UndefinedGlobals(m.State), lint.Fields(m.State, entries, m.shapeOf),
		lint.MisplacedWaits(m.State, tasks, "ncs.wait: "+misplacedWait)))
}
