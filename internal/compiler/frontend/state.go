package frontend

import (
	"cmp"
	"slices"

	"github.com/yuin/gopher-lua/ast"

	"github.com/ncsrun/ncs/internal/compiler/ir"
)

// A variable is anything that holds a value which control flow can change: a
// local, a result, a slot of a local table, or a field of the visited entity.
type variable struct {
	id int
	// born orders the variable among loops: only an older one is carried by a loop.
	born int
	// initial gives the value before any assignment. Without it, none is needed.
	initial func() Value
	owner   *activation
	// site is where a local or a slot is declared. It is zero for a variable that is made only once.
	site site
	// reassigned is set once it is assigned where a condition that has tested it may still be running.
	reassigned bool
}

// A state is a set of lanes that came the same way, and their variables.
type state struct {
	mask ir.Value
	// assigned is ordered by id. It has no room for the variables of finished
	// calls and discarded attempts at a loop, which far outnumber the rest.
	assigned []assigned
}

type assigned struct {
	variable *variable
	Value    *Value
}

func (s *state) fork(mask ir.Value) *state { return &state{mask, slices.Clone(s.assigned)} }

func (s *state) find(v *variable) (position int, found bool) {
	return slices.BinarySearchFunc(s.assigned, v.id, func(a assigned, id int) int { return cmp.Compare(a.variable.id, id) })
}

func (s *state) has(v *variable) bool {
	_, found := s.find(v)
	return found
}

func (s *state) get(v *variable) Value {
	if i, found := s.find(v); found {
		return *s.assigned[i].Value
	}
	if v.initial != nil {
		return v.initial()
	}
	return Value{}
}

// set with the zero value forgets the variable.
func (s *state) set(v *variable, x Value) {
	x.padded = false
	switch i, found := s.find(v); {
	case found && x.Kinds == 0:
		s.assigned = slices.Delete(s.assigned, i, i+1)
	case found:
		s.assigned[i].Value = &x
	case x.Kinds != 0:
		s.assigned = slices.Insert(s.assigned, i, assigned{v, &x})
	}
}

// A site is a place in the inlined program. It stays the same when a loop is
// walked again, unlike the variables and activations that the walk makes.
type site struct {
	// call is the site of the call that was inlined, or nil.
	call      *site
	statement ast.Stmt
	name      any
}

func (c *Compiler) siteOf(name any) site { return site{c.active.site, c.current, name} }

// newLocalVariable makes a variable that belongs to the current statement.
func (c *Compiler) newLocalVariable(name string) *variable {
	v := c.newVariable(c.clock, nil)
	v.site = c.siteOf(name)
	return v
}

func (c *Compiler) newVariable(born int, initial func() Value) *variable {
	c.variables++
	return &variable{id: c.variables, born: born, initial: initial, owner: c.active}
}

// merge joins two states, of which a holds the lanes in condition. Either may be nil.
func (c *Compiler) merge(condition ir.Value, a, b *state) *state {
	if a == nil {
		return b
	} else if b == nil {
		return a
	}
	merged := &state{c.Op(ir.Or, a.mask, b.mask), make([]assigned, 0, len(a.assigned))}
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
		if x, y := a.get(v), b.get(v); x.Kinds != 0 && y.Kinds != 0 {
			merged.set(v, c.Choose(condition, x, y))
		}
	}
	return merged
}
