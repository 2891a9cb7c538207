package luabind

import (
	"github.com/ncsrun/ncs/luabind/internal/module"
	"github.com/ncsrun/ncs/luabind/internal/sim"
)

// newExecutor returns what runs a script's passes. It is called before the top level runs.
func newExecutor(*module.Module, Options) sim.Executor { return sim.Interpret{} }

// SIMD names the vector instructions that compiled passes use on this
// processor: "avx2" or "none".
func SIMD() string { return "none" }
