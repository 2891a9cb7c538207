package exec

import (
	"slices"
	"time"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

const (
	// maxWave is how many entities run between two readings of the heap, which is
	// also when the threads meet and their effects are applied.
	maxWave = 1 << 18
	// shortRun is how many entities a kernel must finish between two exits to have
	// been worth starting.
	shortRun = 2
	maxRest  = 1024
	// bufferedBatch bounds a batch that fills buffers, so that they stay in the cache.
	bufferedBatch = 4 * ir.Lanes
)

// A run is one pass under way.
type run struct {
	*Engine
	pass     *sim.Pass
	function *function
	kernel   *variant
	number   int
	outcome  sim.Outcome
	// wholeTables is set if the pass's filter treats all rows of a table alike.
	wholeTables bool
	// failure is the first error that an effect met.
	failure error

	cursor
	all int
	// stride is how many entities to take at once. It shrinks while exits are
	// frequent, since the lanes after one are gathered or computed for nothing.
	stride int
	// rest is how many entities follow one that exits into scalar code.
	rest int
	// stop is the exit that ended the last wave, or ir.NoExit.
	stop, waveSize int

	// These are method values, made once so that a pass allocates nothing.
	apply func(*kernel.Effect, []uint64)
	wave  func() error
}

// A cursor is the place at which a pass goes on.
type cursor struct {
	segment, offset int
	// before counts the pass's entities ahead of it.
	before int
}

// A batch is consecutive entities of one segment.
type batch struct {
	cursor
	size int
}

func (e *Engine) newRun() *run {
	r := &run{Engine: e}
	r.apply, r.wave = r.applyEffect, r.runWave
	return r
}

func (r *run) applyEffect(e *kernel.Effect, records []uint64) {
	if r.failure == nil {
		r.failure = r.placed(e.Apply(records), e.At)
	}
}

// left returns the rest of the current segment.
func (r *run) left() []ecs.Entity { return r.pass.Segments[r.segment].Entities[r.offset:] }

// advance moves past count entities, which may not leave the current segment.
func (r *run) advance(count int) {
	r.offset, r.before = r.offset+count, r.before+count
	for len(r.left()) == 0 && r.segment+1 < len(r.pass.Segments) {
		r.segment, r.offset = r.segment+1, 0
	}
}

// take returns the next batch. Only rows that are used in place make a long one.
func (r *run) take(most int) batch {
	k, size := r.kernel, min(most, len(r.left()), r.kernel.current.MaxBatch())
	table := r.pass.Segments[r.segment].Table
	if table == nil || r.pass.Filter != nil || slices.ContainsFunc(k.Components, func(c *kernel.Component) bool { return c.Stored.In(table) == nil }) {
		size = min(size, ir.Lanes)
	} else if k.current.workers[0].buffered {
		size = min(size, bufferedBatch)
	}
	return batch{r.cursor, size}
}

func (r *run) start(p *sim.Pass, f *function) (sim.Outcome, error) {
	r.pass, r.function, r.number, r.kernel = p, f, r.passes, nil
	r.outcome, r.failure, r.cursor, r.all, r.stride, r.rest = sim.Outcome{}, nil, cursor{}, 0, maxWave, 0
	r.wholeTables = p.Filter != nil && p.Filter.Whole()
	for i := range p.Segments {
		r.all += len(p.Segments[i].Entities)
	}
	var err error
	if r.all > 0 {
		r.advance(0)
		err = r.runAll()
		r.releaseColumns()
	} else if len(f.variants) == 0 {
		r.variantFor(p, f) // so that the mode is known
	}
	if r.kernel == nil && len(f.variants) > 0 {
		r.kernel = f.variants[0]
	}
	r.outcome.Mode = r.modeOf(f, r.kernel)
	return r.outcome, err
}

// releaseColumns keeps workers from holding on to tables that may shrink or go.
func (r *run) releaseColumns() {
	if r.kernel == nil || r.kernel.current == nil {
		return
	}
	for _, w := range r.kernel.current.workers {
		clear(w.frame.Columns)
		w.entities = nil
	}
}

func (r *run) runAll() (err error) {
	f := r.function
	for r.before < r.all && err == nil {
		tier, most := f.chooser.next()
		start, before, compilations := time.Since(epoch), r.before, r.compilations
		switch {
		case tier == scalarTier:
			err = r.runScalar(most)
		case r.bind():
			err = r.runVector(most)
		default:
			// The heap may have been what refused it, so it is compiled again now and then.
			if k := r.kernel; k != nil && (len(k.Lookups) > 0 || len(k.HeapWrites) > 0) && f.recompile.due() {
				k.outdated = true
			}
			return r.runScalar(r.all)
		}
		if compilations == r.compilations {
			f.chooser.record(time.Since(epoch)-start, r.before-before)
		}
	}
	return err
}

// epoch makes a reading of the clock cheaper: time.Since skips the wall clock.
var epoch = time.Now()

// runScalar leaves up to count entities to the scalar tier.
func (r *run) runScalar(count int) error {
	for end := min(r.before+count, r.all); r.before < end; {
		entities := r.left()
		entities = entities[:min(len(entities), end-r.before)]
		outcome, err := r.pass.VisitRun(entities, r.before+1)
		r.outcome.SideExits += outcome.SideExits
		if r.outcome.Visits += outcome.Visits; err != nil {
			return err
		}
		r.advance(len(entities))
	}
	return nil
}

// bind readies a kernel for the Lua heap as it is now, and reports whether there is one.
func (r *run) bind() bool {
	k := r.variantFor(r.pass, r.function)
	if r.kernel = k; k == nil || k.Program == nil {
		return false
	}
	k.Bind(kernel.Context{World: r.pass.World, Stage: r.stage, Key: r.pass.Key, Pass: r.number})
	r.settleSpaces()
	r.worker(0).frame.Bind()
	return true
}

// settleSpaces tells the spaces which positions the kernel is about to write, and
// whether scalar code may yet ask them in this pass.
func (r *run) settleSpaces() {
	for _, component := range r.kernel.Components {
		for _, column := range component.Columns {
			if column.Stores {
				r.pass.WillWrite(column.Field, r.pass.Level > 0 || r.kernel.canExit)
			}
		}
	}
}

// runVector runs one wave, and in the scalar tier the entity that ended it.
func (r *run) runVector(most int) error {
	f, k, start, visits := r.function, r.kernel, r.before, r.outcome.Visits
	if r.waveSize = r.stride; !k.canExit && len(k.Effects) == 0 {
		r.waveSize *= 8 // it keeps nothing, and threads lose time at the end of each wave
	}
	r.waveSize = min(r.waveSize, most, r.all-start)
	err := r.lua.Timed(1, r.wave)
	r.lua.Charge(k.lines)
	f.total.Visits += r.outcome.Visits - visits
	if err != nil {
		return r.placed(err, k.Start)
	}
	r.reviewInlining(k, r.before-start)
	if k.hasLoops || r.stop != ir.NoExit || r.all < ir.Lanes+k.Copied() {
		f.chooser.doubtful = true
	}
	if r.pace(r.before - start); r.stop == ir.NoExit {
		return nil
	}
	visits, sideExits, exit := r.outcome.Visits, r.outcome.SideExits, r.stop
	err = r.runScalar(1 + r.rest)
	left := r.outcome.Visits - visits
	*k.taken[exit] += left
	f.total.Visits += left
	switch k.Exits[exit].Cause {
	case kernel.Interpreted:
		r.outcome.SideExits = sideExits + left // whether or not the scalar tier has counted them
		f.total.SideExits += left
		f.chooser.postpone() // only this tier can count side exits
	case kernel.Stale:
		k.outdated = k.outdated || f.recompile.due()
	}
	return err
}

// pace adapts to how far the kernel got.
func (r *run) pace(finished int) {
	switch {
	case r.stop == ir.NoExit:
		r.stride, r.rest = min(2*r.stride, maxWave), 0
	case finished < shortRun && r.stride < maxWave:
		r.stride, r.rest = 8, min(2*r.rest+1, maxRest)
	default:
		r.stride, r.rest = min(max(8, 4*finished), maxWave-1), 0
	}
}

// runWave runs entities until one exits, or enough have run.
func (r *run) runWave() error {
	r.pass.World.BeginKnownChange()
	defer r.pass.World.EndKnownChange()
	r.stop = ir.NoExit
	if threads := r.threadsFor(r.waveSize); threads > 1 {
		r.runThreads(threads)
	} else {
		w := r.kernel.current.workers[0]
		for end := r.before + r.waveSize; r.before < end && r.stop == ir.NoExit && r.carryOn(); {
			b := r.take(end - r.before)
			w.connect(b)
			r.pastBatch(w.compute(b, r.apply))
		}
	}
	if r.failure != nil || r.before == r.all {
		return r.failure
	}
	return sim.Blame(r.left()[0], r.limitError())
}

// carryOn gives each batch a call's time, and reports whether it may start.
func (r *run) carryOn() bool {
	r.lua.Renew()
	return r.failure == nil && !r.lua.Stopped()
}

func (r *run) pastBatch(p progress) {
	r.outcome.Visits += uint64(p.finished)
	r.stop = p.exit
	r.advance(p.passed)
}

// limitError returns the limit or interrupt that ends the script, if there is one.
func (r *run) limitError() error {
	if !r.lua.Stopped() {
		return nil
	}
	at := r.kernel.Start
	if r.stop != ir.NoExit {
		at = r.kernel.Exits[r.stop].Position
	}
	return r.placed(r.lua.Check(), at)
}
