package jit

import (
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/backend"
	"github.com/ncsrun/ncs/internal/backend/host"
	"github.com/ncsrun/ncs/internal/lua51"
	"github.com/ncsrun/ncs/internal/lua51/vm"
	"github.com/ncsrun/ncs/internal/sim"
)

// Module is what the compiler must know of the ncs module.
type Module interface {
	// Name names one of its functions, such as "ncs.spawn" or "arena.contains".
	Name(*lua.LFunction) string
	// World is nil while the top level runs.
	World() *sim.Simulation
	// These make the userdata for a view, a copy of a record, and a component's value.
	View(sim.View) lua.LValue
	Record(*sim.Record) lua.LValue
	Value(sim.Value) lua.LValue
}

// Engine compiles and runs the code of one Lua state.
type Engine struct {
	lua    *lua51.State
	loop   *vm.Loop
	module Module
	target *backend.ScalarTarget
	// hidden names the library's functions that no module holds.
	hidden map[*lua.LFunction]string

	profiles map[*lua.FunctionProto]*profile
	// recent is a cache before profiles, which the interpreter consults at every call and round.
	recent [64]*profile
	// volatile has the places that are known to change, and assumers the units that rely on each name.
	volatile map[place]bool
	assumers map[place][]*unit
	// nesting counts the runs of generated code under way.
	nesting int

	boxes
	pieces []byte // reused by helpers
}

// The names of functions that scripts get only as results.
const (
	ipairsIterator = "(ipairs iterator)"
	pairsIterator  = "(pairs iterator)"
	concatenation  = "(..)"
)

// Attach makes a state run its hot code as machine code. It must come before any
// script has run there, and returns nil where there is no back end.
func Attach(state *lua51.State, module Module) *Engine {
	target, _ := host.Scalar()
	if target == nil {
		return nil
	}
	e := &Engine{
		lua: state, loop: state.Loop(), module: module, target: target, hidden: map[*lua.LFunction]string{state.Concatenation(): concatenation},
		profiles: map[*lua.FunctionProto]*profile{}, volatile: map[place]bool{}, assumers: map[place][]*unit{},
	}
	for maker, name := range map[string]string{"ipairs": ipairsIterator, "pairs": pairsIterator} {
		iterator, _ := state.Call(state.L.GetGlobal(maker), vm.NewTable(0, 0))
		if function, ok := iterator.(*lua.LFunction); ok {
			e.hidden[function] = name
		}
	}
	state.Accelerate(e)
	return e
}

// nameOf returns the name of a library or ncs function, or "".
func (e *Engine) nameOf(function *lua.LFunction) string {
	if function == nil {
		return ""
	}
	return e.hidden[function] + e.lua.Builtin(function) + e.module.Name(function)
}

// A profile is what the engine knows of one function's code.
type profile struct {
	proto *lua.FunctionProto
	// heat counts calls and rounds of loops until it is hot.
	heat    int
	code    *listing
	entries []*entry

	closure  sighting[lua.LFunction]
	upvalues []sighting[lua.Upvalue]
}

// A sighting remembers whether something has always been the same object.
type sighting[T any] struct {
	first       *T
	isOneOfMany bool
}

func isOnly[T any](s *sighting[T], seen *T) bool {
	if s.first == nil {
		s.first = seen
	}
	s.isOneOfMany = s.isOneOfMany || s.first != seen
	return !s.isOneOfMany
}

// isLasting reports whether a function is worth knowing by its address, as one
// that is made anew at each call or tick is not.
func (e *Engine) isLasting(function *lua.LFunction) bool {
	if function.IsG {
		return e.nameOf(function) != ""
	}
	return isOnly(&e.profileOf(function.Proto).closure, function)
}

func (e *Engine) profileOf(proto *lua.FunctionProto) *profile {
	// The address only picks a place in the cache.
	cached := &e.recent[uintptr(unsafe.Pointer(proto))/unsafe.Sizeof(*proto)%uintptr(len(e.recent))]
	if *cached == nil || (*cached).proto != proto {
		if e.profiles[proto] == nil {
			e.makeRoom()
			e.profiles[proto] = &profile{proto: proto, upvalues: make([]sighting[lua.Upvalue], proto.NumUpvalues)}
		}
		*cached = e.profiles[proto]
	}
	return *cached
}

// makeRoom forgets everything now and then, for scripts that load code without end.
func (e *Engine) makeRoom() {
	const mostProfiles = 1 << 13
	if len(e.profiles) < mostProfiles {
		return
	}
	for _, p := range e.profiles {
		for _, en := range p.entries {
			if en.unit != nil {
				en.unit.discard()
			}
		}
	}
	clear(e.profiles)
	clear(e.recent[:])
	clear(e.volatile)
}

func (p *profile) analysed() *listing {
	if p.code == nil {
		p.code = analyse(p.proto)
	}
	return p.code
}
