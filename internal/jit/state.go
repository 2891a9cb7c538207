package jit

import (
	"iter"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// A call is a Lua function in progress, laid out as the interpreter would have it.
type call struct {
	*listing
	pc int
	// base is where the function itself is in state.registers, and locals its register 0.
	base, locals int
	arguments    int
	wanted       int // results, or lua.MultRet
	tailCalls    int // above maxTailCalls, the frame has the number
}

func (c *call) instruction() *instruction { return &c.code[c.pc] }

// A state is all that is known at one point of generated code.
type state struct {
	// calls has the outermost function, and then those inlined into it.
	calls []call
	// registers has nil for one that holds nil or is dead.
	registers []*value
	// top ends the values of the latest call or ..., for an instruction that takes all there are.
	top int

	// isDriven is set if the outermost call has no frame of the interpreter's, since a
	// driver made it or it is a subroutine.
	isDriven, isSubroutine bool

	// joins and polls are set on a way into an instruction that has yet to do these.
	joins, polls bool
	// work counts the instructions since the code was entered, along one way here.
	work int
}

func (s *state) current() *call { return &s.calls[len(s.calls)-1] }

func (s *state) at(index int) *value {
	if index < len(s.registers) && s.registers[index] != nil {
		return s.registers[index]
	}
	return constant(lua.LNil)
}

func (s *state) put(index int, v *value) {
	for index >= len(s.registers) {
		s.registers = append(s.registers, nil)
	}
	s.registers[index] = v
}

func (s *state) between(first, end int) (values []*value) {
	for index := first; index < end; index++ {
		values = append(values, s.at(index))
	}
	return values
}

// putResults replaces all registers from first up with so many results.
func (s *state) putResults(first, wanted int, results []*value) {
	s.registers = s.registers[:min(first, len(s.registers))]
	if wanted == lua.MultRet {
		wanted = len(results)
	}
	s.top = first + wanted
	for i, result := range results[:min(wanted, len(results))] {
		s.put(first+i, result)
	}
}

// goTo moves the innermost call on to another instruction.
func (s *state) goTo(pc int) {
	now := s.current()
	now.pc = pc
	s.joins = s.joins || now.instruction().predecessors > 1
}

func (s *state) advance() { s.goTo(s.current().instruction().next) }

// forget drops the innermost call's registers that are not live. A cell stays,
// since a closure may read what is assigned to it.
func (s *state) forget(live registerSet) {
	locals := s.current().locals
	for index := locals; index < len(s.registers); index++ {
		if v := s.registers[index]; v != nil && v.kind != cell && !live.has(index-locals) {
			s.registers[index] = nil
		}
	}
}

// values yields each value, those inside virtual ones too, perhaps more than once.
func (s *state) values() iter.Seq[*value] {
	return func(yield func(*value) bool) {
		for _, v := range s.registers {
			if v != nil && !v.walk(yield) {
				return
			}
		}
	}
}

// clone copies a state deeply, with or without its samples.
func (s *state) clone(samples bool) *state {
	copied := *s
	copied.calls = slices.Clone(s.calls)
	copied.registers = cloneValues(s.registers, samples)
	return &copied
}

// cloneValues copies values that may share others. The compiler does so at every
// instruction and guard, hence one block for the copies, and no map.
func cloneValues(values []*value, samples bool) []*value {
	count := 0
	for _, v := range values {
		if v != nil {
			v.walk(func(*value) bool { count++; return true })
		}
	}
	block := make([]value, 0, count)
	copied := cloneInto(&block, values, samples)
	for i := range block {
		original := block[i].twin
		original.twin, block[i].twin = nil, nil
	}
	return copied
}

func cloneInto(block *[]value, values []*value, samples bool) []*value {
	copied := make([]*value, len(values))
	for i, v := range values {
		if v == nil {
			continue
		}
		if v.twin == nil {
			*block = append(*block, *v)
			clone := &(*block)[len(*block)-1]
			if v.twin, clone.twin = clone, v; !samples {
				clone.sample = nil
			}
			if v.contents != nil {
				clone.contents = v.contents.with(cloneInto(block, v.contents.values, samples))
			}
		}
		copied[i] = v.twin
	}
	return copied
}
