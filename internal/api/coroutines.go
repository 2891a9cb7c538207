package api

import (
	"fmt"
	"slices"
	"strconv"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lint"
	"github.com/ncsrun/ncs/internal/lua51"
	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/internal/sim"
)

// coroutine is a suspended coroutine that the script can reach.
type coroutine struct {
	thread   *lua.LState
	variable string // that leads to it
	position sim.Position
	begun    bool
}

const taskAdvice = "write it as an ncs.task, which goes on after a reload or a load"

// WarnOfCoroutines tells of those whose progress an occasion, such as "the reload", loses.
func (m *Module) WarnOfCoroutines(occasion string) {
	counts := map[coroutine]int{}
	for _, c := range m.coroutines() {
		// The next top level makes again what this one made, and nothing has run.
		if !c.begun && slices.ContainsFunc(m.firstCoroutines, func(first coroutine) bool { return first.thread == c.thread }) {
			continue
		}
		place := coroutine{variable: c.variable, position: c.position}
		if counts[place]++; counts[place] == 1 && len(counts) <= 10 {
			m.Warn(fmt.Sprintf("%s: %s loses the coroutine in %q, which waits here; %s", c.position, occasion, c.variable, taskAdvice))
		}
	}
}

// LastingCoroutines reports those that the top level keeps, and the lines that would keep one later.
func (m *Module) LastingCoroutines() (findings []lint.Finding) {
	const lost = "a reload or a load would lose this coroutine, which %s holds; " + taskAdvice
	for _, c := range m.firstCoroutines {
		findings = append(findings, lint.Finding{File: c.position.File, Line: c.position.Line, Message: fmt.Sprintf(lost, strconv.Quote(c.variable))})
	}
	return lint.Tidy(append(findings, lint.KeptCoroutines(m.State, m.RunTime(), lost)...))
}

// coroutines finds those that a variable leads to. O(all that variables lead to),
// but O(1) in a script that has made none.
func (m *Module) coroutines() (found []coroutine) {
	if !m.State.HasCoroutines() {
		return nil
	}
	type named struct {
		name  string
		value lua.LValue
	}
	var work []named
	seen := map[lua.LValue]bool{m.State.L.G.Global: true, m.ncs: true}
	add := func(name string, value lua.LValue) {
		if kind := value.Type(); (kind == lua.LTTable || kind == lua.LTFunction || kind == lua.LTThread) && !seen[value] {
			seen[value], work = true, append(work, named{name, value})
		}
	}
	for name, value := range m.Variables {
		add(name, value)
	}
	for name, value := range plain.Entries(m.State.L.G.Global) {
		add(name.String(), value)
	}
	for ; len(work) > 0; work = work[1:] {
		at := work[0]
		if thread := lua51.Coroutine(at.value); thread != nil {
			if file, line, begun := lua51.Suspension(thread); file != "" {
				found = append(found, coroutine{thread, at.name, sim.Position{File: file, Line: line}, begun})
			}
		} else if table, ok := at.value.(*lua.LTable); ok {
			for key, value := range plain.Entries(table) {
				add(at.name, key)
				add(at.name, value)
			}
		} else if function := at.value.(*lua.LFunction); !function.IsG {
			for _, upvalue := range function.Upvalues {
				add(at.name, upvalue.Value())
			}
		}
	}
	return found
}
