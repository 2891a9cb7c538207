package api

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/keyed"
	"github.com/ncsrun/ncs/internal/sim"
)

// random is the source behind math.random. The top level has a stream of its
// own, which is the same at every load.
type random struct{ *Module }

func (r random) Draw(*lua.LState) float64 {
	if r.world == nil {
		return r.stream.Draw()
	}
	return r.world.Stream().Draw()
}

func (r random) Seed(_ *lua.LState, number float64) {
	seed := sim.SeedOf(number)
	if r.world == nil {
		r.Declarations.Seed, r.stream = &seed, sim.Stream{Key: keyed.ForCall(seed, 0, "")}
		return
	}
	throw(r.world.Reseed(seed))
}
