package luabind

import (
	"github.com/ncsrun/ncs/internal/api"
	"github.com/ncsrun/ncs/internal/compile"
	"github.com/ncsrun/ncs/internal/sim"
	"github.com/ncsrun/ncs/internal/tooling"
)

func init() { tooling.SIMD = compile.SIMD }

// newExecutor returns what runs a script's passes. It is called before the top level runs.
func newExecutor(m *api.Module, options Options) sim.Executor {
	if options.NoCompile {
		return sim.Interpret{}
	}
	return compile.New(m.State, m, compile.Options{Threads: options.Threads, NoSIMD: options.NoSIMD})
}

// explain describes a system's own loop, or else the passes that it has started so far.
func explain(executor sim.Executor, system *sim.System, world *sim.World) sim.Explanation {
	if pass := system.Pass(world); pass != nil {
		return executor.Explain(pass)
	}
	if engine, compiles := executor.(*compile.Engine); compiles {
		return engine.ExplainPasses(system)
	}
	return sim.Explanation{Mode: sim.Interpreted}
}
