package frontend

import (
	"slices"

	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
)

// A loop learns what it carries from round to round by compiling its body
// until nothing new turns up.
type loop struct {
	born     int
	entry    *state
	carried  []*variable
	shapes   map[*variable]Value
	carriers map[carrierFor]*local
	hints    *loopHints
	// counter is a for loop's hidden variable. Nothing reads it once a lane has left,
	// so it goes on to nextCount in all lanes, and stays the same in all if it began so.
	counter   *variable
	nextCount ir.Value
	// targets are where lanes go when they leave: the loop itself for a break.
	targets []any
}

// loopHints is what was learnt of a loop the last time that it was compiled. An
// inner loop is compiled for each attempt at the outer one, and if it had to learn
// all again, the time would be exponential in the nesting. A hint that is wrong
// does no harm, since it only makes a loop carry more.
type loopHints struct {
	// shapes is keyed by a variable's site, or by itself if it has none.
	shapes          map[any]Value
	once            []*variable
	breaks, returns bool
}

func hintKey(v *variable) any {
	if v.site == (site{}) {
		return v
	}
	return v.site
}

// repeatedly compiles a loop. Lanes stay in it until body sends them elsewhere.
func (c *Compiler) repeatedly(body func()) {
	c.clock++
	l := &loop{born: c.clock, entry: c.now, shapes: map[*variable]Value{}, carriers: map[carrierFor]*local{}}
	c.recall(l)
	active, outer := c.active, c.active.loop
	active.loop = l
	c.loopDepth++
	defer func() { active.loop = outer; c.loopDepth-- }()
	c.now = c.region(c.now.fork(c.now.mask), func() {
		k := c.Kernel
		start, writes, effects := c.Len(), len(k.HeapWrites), len(k.Effects)
		for !c.compileLoop(l, body) {
			c.Truncate(start)
			k.HeapWrites, k.Effects = k.HeapWrites[:writes], k.Effects[:effects]
		}
	})
}

// recall starts a loop from its hints.
func (c *Compiler) recall(l *loop) {
	at := c.siteOf(nil)
	if l.hints = c.hints[at]; l.hints == nil {
		l.hints = &loopHints{shapes: map[any]Value{}}
		c.hints[at] = l.hints
	}
	candidates := slices.Clone(l.hints.once)
	for _, a := range l.entry.assigned {
		candidates = append(candidates, a.variable)
	}
	for _, v := range candidates {
		hint, hinted := l.hints.shapes[hintKey(v)]
		if _, carried := l.shapes[v]; hinted && !carried && l.entry.get(v).Kinds != 0 {
			l.carried, l.shapes[v] = append(l.carried, v), join(l.entry.get(v), hint)
		}
	}
	if l.hints.breaks {
		l.targets = append(l.targets, l)
	}
	if l.hints.returns {
		l.targets = append(l.targets, c.active)
	}
}

// remember keeps what a loop has learnt as hints.
func (c *Compiler) remember(l *loop) {
	for _, v := range l.carried {
		shape := l.shapes[v]
		if _, known := l.hints.shapes[hintKey(v)]; !known && v.born == 0 && v.initial != nil && v.site == (site{}) {
			l.hints.once = append(l.hints.once, v)
		}
		shape.locals = nil // the next walk makes its own
		l.hints.shapes[hintKey(v)] = shape
	}
	l.hints.breaks, l.hints.returns = slices.Contains(l.targets, any(l)), slices.Contains(l.targets, any(c.active))
}

// compileLoop reports whether what was known about the loop was enough.
func (c *Compiler) compileLoop(l *loop, body func()) bool {
	var initial []ir.Value
	for _, v := range l.carried {
		initial = append(initial, c.fit(l.entry.get(v), l.shapes[v]))
	}
	initial = append(initial, slices.Repeat([]ir.Value{c.False}, len(l.targets))...)
	var phis []ir.Value
	for _, bits := range append(initial, l.entry.mask) {
		phis = append(phis, c.Phi(bits))
	}
	left, running := phis[len(l.carried):], phis[len(phis)-1]
	header := l.entry.fork(running)
	for i, v := range l.carried {
		shape := l.shapes[v]
		shape.Bits = phis[i]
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
	if c.carryTables(l, end); c.learn(l, header, end, leaving) {
		return false
	}
	c.remember(l)

	var next []ir.Value
	for _, v := range l.carried {
		if next = append(next, c.fit(end.get(v), l.shapes[v])); v == l.counter {
			next[len(next)-1] = l.nextCount
		}
	}
	for i, target := range l.targets {
		mask := left[i]
		for _, e := range leaving {
			if e.target == target {
				mask = c.Op(ir.Or, mask, e.state.mask)
			}
		}
		next = append(next, mask)
	}
	c.Repeat(running, c.newExit("the loop ran into a limit", "", kernel.Check), phis, append(next, again))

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
func (c *Compiler) learn(l *loop, header, end *state, leaving []escape) bool {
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
		before, after := header.get(v), *last.Value
		_, carried := l.shapes[v]
		shape := join(before, after)
		// Each round makes its own table or closure, and the next cannot name one without a carrier.
		shape.locals = slices.DeleteFunc(slices.Clone(shape.locals), func(made *local) bool { return made.born >= l.born })
		if carried && sameShape(shape, before) || !carried && before.Bits == after.Bits {
			continue
		}
		if !carried {
			l.carried = append(l.carried, v)
		}
		l.shapes[v], news = shape, true
	}
	return news
}
