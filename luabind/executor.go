package luabind

import (
	"github.com/ncsrun/ncs/internal/api"
	"github.com/ncsrun/ncs/internal/backend/host"
	"github.com/ncsrun/ncs/internal/exec"
	"github.com/ncsrun/ncs/internal/jit"
	"github.com/ncsrun/ncs/internal/sim"
	"github.com/ncsrun/ncs/internal/tooling"
)

func init() { tooling.SIMD, tooling.Fallback = host.SIMD, host.Fallback }

// newExecutor returns what runs a script's passes. It is called before the top level runs.
func newExecutor(m *api.Module, options Options) sim.Executor {
	if options.NoCompile {
		return sim.Interpret{}
	}
	scalarMode := sim.Interpreted
	if engine := jit.Attach(m.State, m); engine != nil {
		m.Scalar, scalarMode = engine, sim.Serial
	}
	return exec.New(m.State, m, exec.Options{Threads: options.Threads, NoSIMD: options.NoSIMD, ScalarMode: scalarMode})
}

// explain describes a system's own loop, or else the passes that it has started so far.
func explain(executor sim.Executor, system *sim.System, world *sim.Simulation) sim.Explanation {
	if pass := system.Pass(world); pass != nil {
		return executor.Explain(pass)
	}
	if engine, compiles := executor.(*exec.Engine); compiles {
		return engine.ExplainPasses(system)
	}
	return sim.Explanation{Mode: sim.Interpreted}
}
