// Package kernel is what the vector compiler gives the executor: a program, and
// all that ties it to the Lua heap and the world.
//
// A kernel is specialised to the heap as it was when it was compiled. It never
// follows a Lua pointer while it runs. Instead [Kernel.Fits] reads what is the
// same for all entities (each a [Uniform]), copies the tables that entities index
// into flat arrays (each a [Lookup]), and checks that the kernel's assumptions
// still hold. It never changes the heap or the world's structure either: such a
// change is an [Effect], recorded by lane and applied in visit order.
package kernel

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/keyed"
	"github.com/ncsrun/ncs/internal/lua51/profile"
	"github.com/ncsrun/ncs/internal/scene"
	"github.com/ncsrun/ncs/internal/sim"
)

// The first two columns of every kernel: the visited entities' ids, and their
// places in the pass as floats from 1.
const (
	EntityColumn = iota
	IndexColumn
)

// Context is the pass that a kernel is bound for.
type Context struct {
	World *sim.Simulation
	Stage func() *scene.Stage
	// Key is the pass's random key.
	Key keyed.Key
	// Pass differs from one pass to the next.
	Pass int
}

// Kernel is the vector form of a pass's function, or the reasons why it has none.
type Kernel struct {
	Context
	Start sim.Position
	// Program is nil if the function is refused.
	Program *ir.Program
	Exits   []Exit
	// Stacks has the inlined calls behind each Line of the program, innermost first.
	Stacks [][]profile.Frame
	// Dependences has the lines at which one entity may see another's work, which
	// refuse the function. Unset has those at which a nil was taken for something to come.
	Dependences, Unset []sim.Note
	// Reads and Writes name the fields that the function uses.
	Reads, Writes []string

	Components []*Component
	Effects    []*Effect
	// Preparations bring up to date what the program reads, before each binding.
	Preparations []func()

	Pool     Pool
	Uniforms []*Uniform
	Lookups  []*Lookup
	// Guards are further assumptions about the uniforms and lookups.
	Guards                []func() bool
	HeapReads, HeapWrites []*Access

	totals totals
}

// An Exit is a place at which a lane leaves the kernel, to be run from the start as scalar code.
type Exit struct {
	sim.Note
	Cause Cause
}

// Cause says why lanes take an exit.
type Cause uint8

const (
	// Check is for errors and odd values.
	Check Cause = iota
	// Stale is a Check that compiling again might make needless.
	Stale
	// Scalar is for code that has no vector form.
	Scalar
	// Interpreted is for a call that is compiled in neither tier, such as print.
	Interpreted
)

// Obstacle is the exit that best explains why no lane gets through, or -1 if some do.
func (k *Kernel) Obstacle() int {
	if k.Program != nil || len(k.Dependences) > 0 {
		return -1
	}
	if i := slices.IndexFunc(k.Exits, func(x Exit) bool { return x.Cause >= Scalar }); i >= 0 {
		return i
	}
	return len(k.Exits) - 1
}

// A Component lists the columns of one of the visited entity's components.
type Component struct {
	*sim.Component
	// Required is set if every visited entity has it.
	Required bool
	Columns  []Column
	// Present is a column of masks for the lanes that have it, or -1.
	Present int
	// Written is a column of bytes that gets 1 in the lanes that wrote to it. It is
	// -1 when all lanes or none do, as Writes tells.
	Written int
	Writes  bool
}

// A Column is one field of a Component. That of a string holds words from the Pool.
type Column struct {
	Field         *sim.Field
	Index         int
	Size          uintptr
	Loads, Stores bool
}

// Fits reads the heap for a function, and reports whether the kernel's assumptions hold.
func (k *Kernel) Fits(function *lua.LFunction) bool {
	for _, u := range k.Uniforms {
		if u.Source != Fixed && (!u.Load(function) || LikenessOf(u.Value) != u.Like) {
			return false
		}
	}
	if k.Program != nil {
		k.Pool.reset()
		for _, l := range k.Lookups {
			if found, ok := l.Flatten(&k.Pool); !ok || !l.Assumed.covers(found) {
				return false
			}
		}
	}
	for _, holds := range k.Guards {
		if !holds() {
			return false
		}
	}
	return k.Program == nil || k.Conflicts(func(_, _ *Access) bool { return false })
}

// Bind readies a kernel that Fits for a pass. Both hold until other code runs or effects are applied.
func (k *Kernel) Bind(context Context) {
	k.Context = context
	k.markIndependentSums()
	for _, e := range k.Effects {
		for i := range e.Operands {
			if operand := &e.Operands[i]; operand.Read != nil {
				operand.Word = operand.Read()
			}
		}
	}
	for _, prepare := range k.Preparations {
		prepare()
	}
}

// Lines estimates how the kernel's time divides among the lines of its source.
func (k *Kernel) Lines() []profile.Weighted {
	lines := make([]profile.Weighted, len(k.Stacks))
	k.Program.CostByLine(func(line int32, cost float64) {
		lines[line] = profile.Weighted{Stack: k.Stacks[line], Weight: lines[line].Weight + cost}
	})
	return slices.DeleteFunc(lines, func(line profile.Weighted) bool { return line.Weight == 0 })
}

// Copied is how many of the heap's values Fits has just copied.
func (k *Kernel) Copied() (values int) {
	for _, l := range k.Lookups {
		values += len(l.ByContainer) + len(l.Entries)
	}
	return values
}
