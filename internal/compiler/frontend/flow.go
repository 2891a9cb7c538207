package frontend

import (
	"slices"

	"github.com/ncsrun/ncs/internal/compiler/ir"
)

// An escape is a state that left by return, break or goto, and waits for its target.
type escape struct {
	target any
	state  *state
}

// abandoned unwinds the compiler from code that no lane gets past.
type abandoned struct{}

// try runs body, and leaves c.now nil if no lane gets to its end.
func (c *Compiler) try(body func()) {
	active, scope, line := c.active, c.scope, c.line
	defer func() {
		c.active, c.scope, c.line = active, scope, line
		if thrown := recover(); thrown == (abandoned{}) {
			c.now = nil
		} else if thrown != nil {
			panic(thrown)
		}
	}()
	body()
}

// proceed abandons the current expression if no lane is left in it.
func (c *Compiler) proceed() {
	if c.now == nil {
		panic(abandoned{})
	}
}

// region compiles body for the lanes of entry, to be skipped when there are none.
func (c *Compiler) region(entry *state, body func()) *state {
	mask, first := entry.mask, len(c.escapes)
	if mask == c.False {
		return nil
	}
	c.If(mask)
	c.now = entry
	c.try(func() { c.spend(); body() })
	c.End()
	// Masks made in a skipped region are garbage, and this clears them.
	for _, e := range c.escapes[first:] {
		e.state.mask = c.Op(ir.And, mask, e.state.mask)
	}
	if c.now != nil {
		c.now.mask = c.Op(ir.And, mask, c.now.mask)
	}
	return c.now
}

// branch compiles yes for the lanes of condition and no for the others.
func (c *Compiler) branch(condition ir.Value, yes, no func()) {
	switch condition {
	case c.True:
		yes()
		return
	case c.False:
		no()
		return
	}
	entry, first := c.now, len(c.escapes)
	taken := c.region(entry.fork(c.Op(ir.And, entry.mask, condition)), yes)
	passed := c.region(entry.fork(c.Op(ir.AndNot, entry.mask, condition)), no)
	c.now = c.merge(condition, taken, passed)
	// Lanes that exited are cut from the batch, so no mask need drop them.
	if c.now != nil && len(c.escapes) == first {
		c.now.mask = entry.mask
	}
}

// Either is branch for code that yields values.
func (c *Compiler) Either(condition ir.Value, yes, no func() []Value) []Value {
	results := c.newResults()
	c.branch(condition, func() { results.set(yes()) }, func() { results.set(no()) })
	c.proceed()
	return results.get()
}

func (c *Compiler) EitherValue(condition ir.Value, yes, no func() Value) Value {
	return c.Either(condition, func() []Value { return []Value{yes()} }, func() []Value { return []Value{no()} })[0]
}

// leave sends the current lanes to a target.
func (c *Compiler) leave(target any) {
	c.escapes = append(c.escapes, escape{target, c.now})
	c.now = nil
}

// arrive joins the lanes that left for target, since escape number first, to the current ones.
func (c *Compiler) arrive(target any, first int) {
	waiting := slices.DeleteFunc(c.escapes[first:], func(e escape) bool {
		if e.target == target {
			c.now = c.merge(e.state.mask, e.state, c.now)
		}
		return e.target == target
	})
	c.escapes = c.escapes[:first+len(waiting)]
}

// results holds the values that the paths through a call or a choice yield.
type results struct {
	c         *Compiler
	born      int
	variables []*variable
	fewest    int
}

func (c *Compiler) newResults() *results { return &results{c: c, born: c.clock, fewest: -1} }

func (r *results) set(values []Value) {
	count := len(values)
	if first := slices.IndexFunc(values, func(v Value) bool { return v.padded }); first >= 0 {
		count = first
	}
	if r.fewest < 0 || count < r.fewest {
		r.fewest = count
	}
	for i, v := range values {
		if i == len(r.variables) {
			r.variables = append(r.variables, r.c.newVariable(r.born, r.c.Nil))
		}
		r.c.now.set(r.variables[i], v)
	}
}

// get returns the merged values, and retires their variables.
func (r *results) get() []Value {
	values := make([]Value, len(r.variables))
	for i, v := range r.variables {
		values[i] = r.c.now.get(v)
		values[i].padded = i >= r.fewest
		r.c.now.set(v, Value{})
	}
	return values
}
