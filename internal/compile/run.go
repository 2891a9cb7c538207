package compile

import (
	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

const (
	// maxWave is how many entities run between two fresh looks at the uniforms,
	// which is when effects, caches and words are let go.
	maxWave = 1 << 18
	// shortRun is how many entities a kernel must finish between two side exits
	// to have been worth starting.
	shortRun = 2
	maxRest  = 1024
	// maxStream bounds the batch of a kernel that streams, since machine code cannot be preempted.
	maxStream = 1 << 13
)

// A run is one pass under way.
type run struct {
	*Engine
	pass    *sim.Pass
	store   *ecs.World
	entry   *entry
	kernel  *compiled
	outcome sim.Outcome
	// wholeTables is set if the pass's filter treats all rows of a table alike.
	wholeTables bool
	// failure is the first error that an effect met.
	failure error

	// next is the batch of size 0 at which the pass goes on.
	next         batch
	segment, all int
	// stride is how many entities to take at once. It shrinks while exits are
	// frequent, since the lanes after one are computed for nothing.
	stride int
	// rest is how many entities follow an exit into the interpreter.
	rest, resting int

	item *sim.Item
	// stop is the exit that ended the last wave, or kernel.NoTrap.
	stop int

	applyNow    func(*effect, []uint64)
	wave, items func() error
	visitItem   func(*sim.Item) bool
}

func (e *Engine) newRun() *run {
	r := &run{Engine: e}
	r.applyNow = func(e *effect, records []uint64) { e.apply(r, records) }
	r.wave, r.items, r.visitItem = r.runWave, r.runItems, r.runItem
	return r
}

func (r *run) fail(err error) {
	if r.failure == nil {
		r.failure = err
	}
}

// advance moves past count entities, which may not leave the current segment.
func (r *run) advance(count int) {
	r.next.offset, r.next.before = r.next.offset+count, r.next.before+count
	for r.next.offset == len(r.next.segment.Entities) && r.segment+1 < len(r.pass.Segments) {
		r.segment++
		r.next.segment, r.next.offset = &r.pass.Segments[r.segment], 0
	}
}

func (r *run) take(most int) batch {
	b := r.next
	b.size = min(most, kernel.Lanes, len(b.segment.Entities)-b.offset)
	return b
}

func (r *run) runSegments() error {
	r.segment, r.all, r.stride = 0, 0, maxWave
	for i := range r.pass.Segments {
		r.all += len(r.pass.Segments[i].Entities)
	}
	if r.all == 0 {
		return nil
	}
	r.next = batch{segment: &r.pass.Segments[0]}
	r.advance(0)
	r.wholeTables = r.pass.Filter != nil && r.pass.Filter.Whole()
	for r.next.before < r.all {
		if r.resting == 0 && r.bind() {
			start := r.next.before
			if err := r.lua.Timed(1, r.wave); err != nil {
				return err
			}
			if r.pace(r.next.before - start); r.stop == kernel.NoTrap {
				continue
			}
		}
		if err := r.interpretNext(); err != nil {
			return err
		}
	}
	return nil
}

// pace adapts to how far the kernel got.
func (r *run) pace(finished int) {
	switch {
	case r.stop == kernel.NoTrap:
		r.stride, r.rest = min(2*r.stride, maxWave), 0
	case finished < shortRun:
		r.stride, r.rest = 8, min(2*r.rest+1, maxRest)
		r.resting = r.rest
	default:
		r.stride, r.rest = min(max(8, 4*finished), maxWave), 0
	}
}

// interpretNext is a side exit: the interpreter runs one entity from the start.
func (r *run) interpretNext() error {
	e, index := r.next.segment.Entities[r.next.offset], r.next.before+1
	r.advance(1)
	r.resting = max(0, r.resting-1)
	if r.pass.Filter != nil && !r.pass.Filter.Matches(e, 0) {
		return nil
	}
	r.countExit()
	return r.pass.Visit(e, index)
}

func (r *run) countExit() {
	r.outcome.Visits++
	r.outcome.SideExits++
	if r.stop != kernel.NoTrap {
		exit := &r.kernel.exits[r.stop]
		if exit.tally.taken++; exit.stale {
			r.entry.outdate(r.kernel)
		}
	}
}

// runWave runs entities until one exits, or enough have run.
func (r *run) runWave() error {
	defer r.flush()
	r.stop = kernel.NoTrap
	size := r.stride
	if !r.kernel.canExit && !r.kernel.hasEffects {
		size *= 8 // it keeps nothing, and threads lose time at the end of each wave
	}
	size = min(size, r.all-r.next.before)
	if threads := r.threadsFor(size); threads > 1 {
		r.runThreads(size, threads)
	} else {
		s := r.kernel.stations[0]
		for end := r.next.before + size; r.next.before < end && r.stop == kernel.NoTrap && r.carryOn(); {
			b := r.take(end - r.next.before)
			if left := min(end-b.before, len(b.segment.Entities)-b.offset); r.kernel.streams && s.canSlide(b) && left > kernel.Lanes {
				b.size = min(left, maxStream) &^ (kernel.Lanes - 1)
			}
			finished, exit := s.compute(b)
			s.commit(finished)
			r.pastBatch(s.passed(b, finished, exit), finished, exit)
			if len(s.log.entries) > 0 {
				s.log.drain(finished, r.applyNow)
			}
		}
	}
	if r.failure != nil || r.next.before == r.all {
		return r.failure
	}
	return sim.Blame(r.next.segment.Entities[r.next.offset], r.limitError())
}

// carryOn gives each batch a call's time, and reports whether it may start.
func (r *run) carryOn() bool {
	r.lua.Renew()
	return r.failure == nil && !r.lua.Stopped()
}

// pastBatch moves on by the entities that a batch passed, of which it visited finished.
func (r *run) pastBatch(passed, finished, exit int) {
	r.outcome.Visits += uint64(finished)
	if r.stop = exit; exit != kernel.NoTrap && r.kernel.exits[exit].meeting {
		r.stop = kernel.NoTrap
	}
	r.advance(passed)
}

// limitError returns the limit or interrupt that ends the script, if there is one.
func (r *run) limitError() error {
	if !r.lua.Stopped() {
		return nil
	}
	at := r.kernel.start
	if r.stop != kernel.NoTrap {
		at = r.kernel.exits[r.stop].at
	}
	return r.placed(r.lua.Check(), at)
}

// flush makes the writes to the Lua heap that are still waiting.
func (r *run) flush() {
	if r.ledger != nil {
		r.ledger.Flush()
		r.workers[0].cache.Flush()
	}
}

// runItems goes through events or removals. Each one's changes happen before the next.
func (r *run) runItems() error {
	defer r.flush()
	r.stride, r.item = 0, nil
	r.pass.Items(r.visitItem)
	if r.failure != nil || r.item == nil {
		return r.failure
	}
	return sim.Blame(r.item.Entity, r.limitError())
}

func (r *run) runItem(item *sim.Item) bool {
	r.item = item
	if r.stride == 0 && r.resting == 0 {
		if r.flush(); r.bind() {
			r.stride = maxWave
		}
	}
	if r.stride > 0 {
		if r.tryItem() {
			r.stride--
			r.outcome.Visits++
			return r.carryOn()
		}
		if r.lua.Stopped() {
			return false
		}
		r.pace(maxWave - r.stride)
		r.stride = 0
		r.flush()
	}
	r.resting = max(0, r.resting-1)
	r.countExit()
	r.fail(r.pass.VisitItem(item))
	r.lua.Renew()
	return r.failure == nil
}

// tryItem reports whether the kernel finished the item.
func (r *run) tryItem() bool {
	s, stream := r.kernel.stations[0], r.world.Stream()
	draws := stream.Draws
	s.buffer(entityColumn)[0], s.buffer(indexColumn)[0] = uint64(r.item.Entity), kernel.Mask(r.item.Despawned)
	finished, exit := s.runLanes(1)
	if r.stop = exit; exit != kernel.NoTrap {
		stream.Draws = draws
	}
	s.log.drain(finished, r.applyNow)
	return finished == 1
}
