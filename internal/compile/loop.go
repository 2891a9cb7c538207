package compile

import (
	"slices"

	"github.com/ncsrun/ncs/internal/kernel"
)

// A loop learns what it carries from round to round by compiling its body
// until nothing new turns up.
type loop struct {
	born    int
	entry   *state
	carried []*variable
	shapes  map[*variable]value
	keepers map[keeperFor]*local
	// targets are where lanes go when they leave: the loop itself for a break.
	targets []any
}

// repeatedly compiles a loop. Lanes stay in it until body sends them elsewhere.
func (c *compiler) repeatedly(body func()) {
	c.clock++
	l := &loop{born: c.clock, entry: c.now, shapes: map[*variable]value{}, keepers: map[keeperFor]*local{}}
	active, outer := c.active, c.active.loop
	active.loop = l
	c.loopDepth++
	defer func() { active.loop = outer; c.loopDepth-- }()
	c.now = c.region(c.now.fork(c.now.mask), func() {
		start, writes := c.Len(), len(c.writes)
		for !c.compileLoop(l, body) {
			c.Truncate(start)
			c.writes = c.writes[:writes]
		}
	})
}

// compileLoop reports whether what was known about the loop was enough.
func (c *compiler) compileLoop(l *loop, body func()) bool {
	var initial []kernel.Value
	for _, v := range l.carried {
		initial = append(initial, c.fit(l.entry.get(v), l.shapes[v]))
	}
	initial = append(initial, slices.Repeat([]kernel.Value{c.False}, len(l.targets))...)
	var phis []kernel.Value
	for _, bits := range append(initial, l.entry.mask) {
		phis = append(phis, c.Phi(bits))
	}
	left, running := phis[len(l.carried):], phis[len(phis)-1]
	header := l.entry.fork(running)
	for i, v := range l.carried {
		shape := l.shapes[v]
		shape.bits = phis[i]
		header.set(v, shape)
	}

	c.Loop()
	first := len(c.escapes)
	c.now = header.fork(running)
	c.try(body)
	leaving, staying := slices.Clone(c.escapes[first:]), c.now
	c.escapes = c.escapes[:first]

	// Lanes that have left keep their values in the same phis as those that stay.
	end, again := header, c.False
	for _, e := range leaving {
		end = c.merge(e.state.mask, e.state, end)
	}
	if staying != nil {
		end, again = c.merge(staying.mask, staying, end), staying.mask
	}
	if c.keepTables(l, end); c.learn(l, header, end, leaving) {
		return false
	}

	var next []kernel.Value
	for _, v := range l.carried {
		next = append(next, c.fit(end.get(v), l.shapes[v]))
	}
	for i, target := range l.targets {
		mask := left[i]
		for _, e := range leaving {
			if e.target == target {
				mask = c.Op(kernel.Or, mask, e.state.mask)
			}
		}
		next = append(next, mask)
	}
	c.Repeat(running, c.newExit("the loop ran into a limit", "", true), phis, append(next, again))

	c.now = nil
	for i, target := range l.targets {
		mask := left[i]
		if len(l.targets) == 1 {
			mask = l.entry.mask
		}
		c.escapes = append(c.escapes, escape{target, header.fork(mask)})
	}
	c.arrive(l, first)
	return true
}

// learn notes what one round changed, and reports whether any of it is news.
func (c *compiler) learn(l *loop, header, end *state, leaving []escape) bool {
	news := false
	for _, e := range leaving {
		if !slices.Contains(l.targets, e.target) {
			l.targets, news = append(l.targets, e.target), true
		}
	}
	for _, last := range end.assigned {
		v := last.variable
		if v.born >= l.born {
			continue
		}
		before, after := header.get(v), *last.value
		_, carried := l.shapes[v]
		shape := join(before, after)
		// Each round makes its own table or closure, and the next cannot name one without a keeper.
		shape.locals = slices.DeleteFunc(slices.Clone(shape.locals), func(made *local) bool { return made.born >= l.born })
		if carried && sameShape(shape, before) || !carried && before.bits == after.bits {
			continue
		}
		if !carried {
			l.carried = append(l.carried, v)
		}
		l.shapes[v], news = shape, true
	}
	return news
}
