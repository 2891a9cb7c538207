package compile

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

const (
	vector      = sim.Vector
	serial      = sim.Serial
	interpreted = sim.Interpreted
)

// compiled is a kernel, with all that it assumes about the Lua around it.
type compiled struct {
	*findings
	entry *entry
	start sim.Position
	mode  sim.Mode
	// outdated is set once lanes have met functions or objects that it does not know.
	outdated bool
	// future is what foresee made of an interpreted kernel.
	future *compiled

	uniforms      []*uniform
	guards        []func() bool
	reads, writes []*access
	fields        []*fieldUse
	feeds         []*feed
	exits         []exit
	lookaheads    []*lookahead
	unset         []sim.Note
	// preparations bring what the kernel uses up to date, before a wave.
	preparations []func(*run)

	program *kernel.Program
	plan    *kernel.Plan
	cost    int
	// speculative is a serial kernel planned as a vector, or nil. After a poor
	// result it sits out some batches, and more each time.
	speculative                             *kernel.Plan
	waiting, patience                       int
	canExit, hasEffects, usesIndex, streams bool

	// keyUniform is the uniform that holds the pass's random key, or -1.
	keyUniform int
	bound      []uint64
	stations   []*station
}

// finish ends the program with the stores of the visited entity's fields.
func (c *compiler) finish() *compiled {
	k := c.compiled
	k.uniforms = slices.DeleteFunc(k.uniforms, func(u *uniform) bool { return u.source == pinned && u.index < 0 })
	k.bound = make([]uint64, c.Uniforms())
	if c.now == nil {
		k.mode, k.program = interpreted, c.Finish(nil, nil)
		return k
	}
	k.program = c.Finish(c.stores())
	for _, f := range k.feeds {
		f.settle(k.program)
	}
	k.feeds = slices.DeleteFunc(k.feeds, func(f *feed) bool { return len(f.columns) == 0 && f.present < 0 && !f.writes })
	k.usesIndex, _ = k.program.Uses(indexColumn)
	k.cost = k.program.Cost()
	k.canExit = len(k.program.Traps()) > 0

	k.lookaheads = slices.DeleteFunc(k.lookaheads, func(l *lookahead) bool {
		loads, _ := k.program.Uses(l.column)
		return !loads || len(k.serialBecause) == 0
	})

	backend := c.backend
	if k.mode = vector; c.entity == 0 || len(k.serialBecause) > 0 {
		k.mode, backend = serial, kernel.Serial
		if c.canSpeculate() {
			k.speculative = kernel.Compile(k.program, c.backend)
		}
	}
	k.plan = kernel.Compile(k.program, backend)
	k.streams = k.plan.Streams() && !k.usesIndex && !slices.ContainsFunc(k.feeds, func(f *feed) bool { return f.written >= 0 })
	return k
}

func (c *compiler) stores() (columns []int, values []kernel.Value) {
	for _, use := range c.fields {
		if use.variable == nil || !isNumeric(use.field) {
			continue
		}
		if stored := c.now.get(use.variable).bits; stored != c.Load(use.column) {
			columns, values = append(columns, use.column), append(values, stored)
		}
	}
	for _, f := range c.feeds {
		wrote := c.now.get(f.wrote).bits
		if f.writes = wrote != c.False; f.writes && (wrote != c.True || !f.required) {
			f.written = c.NewColumn(kernel.Column{Name: "wrote(" + f.component.Name + ")"})
			columns, values = append(columns, f.written), append(values, wrote)
		}
	}
	return columns, values
}

// settle drops the columns that the finished program does not use.
func (f *feed) settle(program *kernel.Program) {
	for i := range f.columns {
		f.columns[i].loads, f.columns[i].stores = program.Uses(f.columns[i].index)
	}
	f.columns = slices.DeleteFunc(f.columns, func(column feedColumn) bool { return !column.loads && !column.stores })
}

// fits reads the uniforms for a function, and reports whether the kernel's assumptions hold.
func (k *compiled) fits(function *lua.LFunction) bool {
	for _, u := range k.uniforms {
		if u.source != pinned && (!u.load(function) || likenessOf(u.value) != u.like) {
			return false
		}
	}
	for _, holds := range k.guards {
		if !holds() {
			return false
		}
	}
	return k.mode == interpreted || k.conflicts(func(_, _ *access) bool { return false })
}
