package api

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/vm"
	"github.com/ncsrun/ncs/internal/sim"
)

var _ = provide(map[string]wrapper{"task": (*Module).declareTask, "wait": func(_ *Module, c call) int { return c.fail(misplacedWait) }})

// A wait in its right place is rewritten, so its wrapper is reached only from a wrong one.
const (
	inATask        = "this must stand in a task's own function, not in a function that it calls or anywhere else; "
	misplacedWait  = inATask + "to wait in a helper, declare that with ncs.task and call it as helper:await(...)"
	misplacedAwait = inATask + "write it as other:await(...) there, or begin a run with other:start(...)"
)

func (m *Module) declareTask(c call) int {
	s := &sim.System{Declaration: c.declaration(), Every: 1}
	c = c.about(s.Declaration)
	s.Function = c.specAndFunction(func(spec lua.LValue) {
		c.readOptions(c.table(spec, "the spec"), c.turnOptions(s), nil)
	})
	s.Task = &sim.Task{Declaration: s.Declaration, Function: s.Function}
	m.claim(c, "task", s.Declaration)
	m.Systems, m.Tasks = append(m.Systems, s), append(m.Tasks, s.Task)
	return c.result(userdata(s.Task, m.metatables.task))
}

func (m *Module) openTasks() {
	m.taskRunner = sim.NewTaskRunner(m.State, m.ncs.RawGetString("wait"), m.options.Step)
	m.metatables.task = m.class("task", m.library("task", functions{
		"start": func(c call) int {
			c.check(self[*sim.Task](c).Start(m.live(c), 0, vm.Arguments(c.LState)[1:]))
			return 0
		},
		"start_for": func(c call) int {
			task, w := self[*sim.Task](c), m.live(c)
			owner := c.entity(w, c.Get(2))
			c.check(task.Start(w, owner, vm.Arguments(c.LState)[2:]))
			return 0
		},
		"stop": func(c call) int {
			task, w := self[*sim.Task](c), m.live(c)
			if c.GetTop() == 1 {
				task.Stop(w, 0)
			} else if owner := c.entityOrNone(w, c.Get(2)); owner != 0 { // a ref that has gone nil must not stop them all
				task.Stop(w, owner)
			}
			return 0
		},
		"count": func(c call) int {
			task, w := self[*sim.Task](c), m.live(c)
			return c.result(w.Number(float64(task.Count())))
		},
		"await": func(c call) int {
			self[*sim.Task](c)
			return c.fail(misplacedAwait)
		},
	}), functions{"__call": func(c call) int {
		return raise("%s is not a function; use its start(...), or in another task its await(...)", sim.Show(c.Get(1)))
	}})
}

func (m *Module) compileTasks() error {
	for _, task := range m.Tasks {
		if err := m.taskRunner.Compile(task); err != nil {
			return err
		}
	}
	return nil
}
