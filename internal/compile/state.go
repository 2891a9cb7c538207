package compile

import (
	"cmp"
	"slices"

	"github.com/ncsrun/ncs/internal/kernel"
)

// A variable is anything that holds a value which control flow can change: a
// local, a result, a slot of a local table, or a field of the visited entity.
type variable struct {
	id int
	// born orders the variable among loops: only an older one is carried by a loop.
	born int
	// initial gives the value before any assignment. Without it, none is needed.
	initial func() value
	owner   *activation
	// fickle is set once it is assigned where a condition that has tested it may still be running.
	fickle bool
}

// A state is a set of lanes that came the same way, and their variables.
type state struct {
	mask kernel.Value
	// assigned is ordered by id. It has no room for the variables of finished
	// calls and discarded attempts at a loop, which far outnumber the rest.
	assigned []assigned
}

type assigned struct {
	variable *variable
	value    *value
}

func (s *state) fork(mask kernel.Value) *state { return &state{mask, slices.Clone(s.assigned)} }

func (s *state) find(v *variable) (position int, found bool) {
	return slices.BinarySearchFunc(s.assigned, v.id, func(a assigned, id int) int { return cmp.Compare(a.variable.id, id) })
}

func (s *state) has(v *variable) bool {
	_, found := s.find(v)
	return found
}

func (s *state) get(v *variable) value {
	if i, found := s.find(v); found {
		return *s.assigned[i].value
	}
	if v.initial != nil {
		return v.initial()
	}
	return value{}
}

// set with the zero value forgets the variable.
func (s *state) set(v *variable, x value) {
	x.padded = false
	switch i, found := s.find(v); {
	case found && x.kinds == 0:
		s.assigned = slices.Delete(s.assigned, i, i+1)
	case found:
		s.assigned[i].value = &x
	case x.kinds != 0:
		s.assigned = slices.Insert(s.assigned, i, assigned{v, &x})
	}
}

func (c *compiler) newVariable(born int, initial func() value) *variable {
	c.variables++
	return &variable{id: c.variables, born: born, initial: initial, owner: c.active}
}

// merge joins two states, of which a holds the lanes in condition. Either may be nil.
func (c *compiler) merge(condition kernel.Value, a, b *state) *state {
	if a == nil {
		return b
	} else if b == nil {
		return a
	}
	merged := &state{c.Op(kernel.Or, a.mask, b.mask), make([]assigned, 0, len(a.assigned))}
	for left, right := a.assigned, b.assigned; len(left)+len(right) > 0; {
		var v *variable
		switch {
		case len(right) == 0 || len(left) > 0 && left[0].variable.id < right[0].variable.id:
			v, left = left[0].variable, left[1:]
		case len(left) == 0 || left[0].variable != right[0].variable:
			v, right = right[0].variable, right[1:]
		case left[0] == right[0]:
			merged.assigned, left, right = append(merged.assigned, left[0]), left[1:], right[1:]
			continue
		default:
			v, left, right = left[0].variable, left[1:], right[1:]
		}
		// A variable that only one side has is out of scope now.
		if x, y := a.get(v), b.get(v); x.kinds != 0 && y.kinds != 0 {
			merged.set(v, c.choose(condition, x, y))
		}
	}
	return merged
}
