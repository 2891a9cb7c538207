// Package tooling is the private half of package luabind: what ncsrun's own
// tools (config layers, reports, tests, the inspector) need of a script, and
// other programs do not. It is apart so that luabind's public surface stays small.
package tooling

import (
	"github.com/ncsrun/ncs/arena"
	"github.com/ncsrun/ncs/internal/api"
	"github.com/ncsrun/ncs/internal/lua51/vm"
	"github.com/ncsrun/ncs/internal/scene"
	"github.com/ncsrun/ncs/internal/sim"
)

// Package luabind sets these. Their arguments are its types, which cannot be
// named here without an import cycle.
var (
	// Of takes a *luabind.Script.
	Of func(script any) Script
	// WorldOf takes a *luabind.Simulation.
	WorldOf func(simulation any) *sim.Simulation
	// StatsOf takes a *luabind.System, and returns its work so far, which is kept by
	// name across reloads. A system without a query has the mode and the visits
	// of the passes that it starts.
	StatsOf func(system any) sim.Stats
	// OnlyIterates takes a *luabind.System, and reports whether it may loop over a query but can start no pass.
	OnlyIterates func(system any) bool
	// SIMD names the vector instructions that compiled passes use here, or is "none".
	SIMD func() string
	// Fallback says which machine code cannot be used here and why, or is "".
	Fallback func() string
)

// CheckInterpreter reports whether this program has a gopher-lua that scripts can run on.
func CheckInterpreter() error { return vm.Check() }

// The types that the tools name.
type (
	Host    = api.Host
	Tuning  = api.Tuning
	Param   = api.Param
	Routine = api.Routine

	SlotRequest = api.SlotRequest
)

// What a SlotRequest may ask for, apart from a load.
const (
	SaveSlot = api.SaveSlot
	Restart  = api.Restart
)

// IsSlot reports whether a name can be a slot's.
func IsSlot(name string) bool { return api.IsSlot(name) }

// Script is a loaded script. An error about a line of it is a *luabind.Error.
type Script interface {
	// SetHost replaces the host that ncs.start, ncs.step, ncs.stats, ncs.stop and the slots call.
	SetHost(Host)
	// FollowFormat1 has data migrate as it did when a recording of that format was made,
	// and so hold no objects. Call it before Prepare.
	FollowFormat1()
	// Reenter puts the script that is in force into another *luabind.Simulation, in the same Lua state.
	Reenter(simulation any) error

	Params() []Param
	Arenas() []Tuning
	Profiles() []Tuning
	// TuneArenas gives each arena its config. Without it the script's own keys count.
	TuneArenas(configOf func(declared Tuning, profiles []Tuning) (arena.Config, error)) error

	// PathsRead lists the files on disk that the script has read, apart from itself.
	PathsRead() []string

	Startups() []Routine
	Tests() []Routine
	// RunTest runs one ncs.test. Give each its own script and simulation.
	RunTest(name string) error

	// Mistakes is the findings of Check that are not warnings, and costs less.
	Mistakes() []error
	// ErrorAt makes an error at a line of the script, with the text of that line.
	ErrorAt(file string, line int, message string) error
	// Lens is how the script is drawn, inspected and steered.
	Lens() scene.Lens
}
