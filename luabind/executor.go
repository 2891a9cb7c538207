package luabind

import (
	"github.com/ncsrun/ncs/luabind/internal/compile"
	"github.com/ncsrun/ncs/luabind/internal/module"
	"github.com/ncsrun/ncs/luabind/internal/sim"
)

// newExecutor returns what runs a script's passes. It is called before the top level runs.
func newExecutor(m *module.Module, options Options) sim.Executor {
	if options.NoCompile {
		return sim.Interpret{}
	}
	return compile.New(m.State, m.Name, compile.Options{Threads: options.Threads, NoSIMD: options.NoSIMD})
}

// SIMD names the vector instructions that compiled passes use on this
// processor: "avx2" or "none".
func SIMD() string { return compile.SIMD() }
