package compile

import (
	"slices"
	"unsafe"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

// Entities that may touch each other's rows seldom do so within one batch. So a
// serial kernel first tries its batch as a vector. Each lane claims the shared
// rows that it uses, and the batch ends before the later of two lanes that meet.

const (
	claimBits = 16
	// worthSpeculating is how many lanes a batch must finish to beat taking them one by one.
	worthSpeculating = 24
	maxPatience      = 256
)

// A speculation is a worker's record of the batch that it is trying as a vector.
type speculation struct {
	active bool
	// claims holds round<<8 | lane by a hash of the location. Two rows that hash
	// alike only end a batch early.
	claims *[1 << claimBits]uint16
	round  uint8
	writes []speculativeWrite
}

type speculativeWrite struct {
	store *ecs.Store
	field *sim.Field
	old   float64
	row   int32
	lane  uint8
}

// canSpeculate excludes loops, which might never end on values that are not yet right.
func (c *compiler) canSpeculate() bool {
	return c.entity != 0 && !c.serialHeap && !c.reservesAll && c.clock == 0 &&
		!slices.ContainsFunc(c.fields, func(use *fieldUse) bool { return c.sharedFields[use.field] && !isNumeric(use.field) })
}

// claimed returns the location of a view, claimed if the field is shared.
func (c *compiler) claimed(view value, field *sim.Field) kernel.Value {
	location := c.locationFor(view)
	if c.sharedFields[field] && c.entity != 0 {
		exit := c.newExit("two entities of a batch use the same row", "", true)
		c.exits[exit].meeting = true
		c.TryCall(claim, exit, c.now.mask, location)
	}
	return location
}

var claim = &kernel.Function{Name: "claim", Purity: kernel.Stable, BatchOnly: true, Run: func(call *kernel.Call) {
	s, locations, limit := &workerOf(call).speculation, call.Args[0], kernel.Lanes
	claims, round := s.claims, uint16(s.round)<<8
	for _, lane := range call.Lanes {
		location := locations[lane]
		if int(lane) >= limit {
			return
		}
		slot := &claims[uint16(location+location>>16*0x9e37+location>>32*0x79b9)]
		if other := *slot ^ round; other < kernel.Lanes && uint8(other) != lane {
			later := max(lane, uint8(other))
			call.Trap(later)
			s.rollBack(int(later))
			if limit = min(limit, int(later)); later == lane {
				return
			}
		}
		*slot = round | uint16(lane)
	}
}}

func (s *speculation) begin() {
	if s.claims == nil {
		s.claims = new([1 << claimBits]uint16)
	}
	if s.round++; s.round == 0 {
		clear(s.claims[:])
		s.round = 1
	}
	s.active, s.writes = true, s.writes[:0]
}

// write stores a numeric field in every lane. Marking it changed waits for end.
func (s *speculation) write(call *kernel.Call, component *ecs.Component, field *sim.Field) {
	element, locations, values := elements[field.Kind], call.Args[0], call.Args[1]
	var store *ecs.Store
	var base unsafe.Pointer
	var table ecs.TableID
	for _, lane := range call.Lanes {
		location := locations[lane]
		if location == 0 {
			call.Trap(lane)
			return
		}
		if tableOf(location) != table {
			table = tableOf(location)
			store = component.At(table)
			base = store.Base(field.Number)
		}
		row := rowOf(location)
		s.writes = append(s.writes, speculativeWrite{store, field, element.Read(base, row), int32(row), lane})
		element.Write(base, row, float(values[lane]))
	}
}

// rollBack takes back the writes of all lanes from first on.
func (s *speculation) rollBack(first int) {
	discarded := func(w speculativeWrite) bool { return int(w.lane) >= first }
	for _, w := range slices.Backward(s.writes) {
		if discarded(w) {
			elements[w.field.Kind].Write(w.store.Base(w.field.Number), int(w.row), w.old)
		}
	}
	s.writes = slices.DeleteFunc(s.writes, discarded)
}

func (s *speculation) end(finished int, cut bool) {
	if cut {
		s.rollBack(finished)
	}
	var marked *ecs.Store
	for i := range s.writes {
		// Without a watcher, one mark stands for all writes to a store.
		if w := &s.writes[i]; w.store != marked {
			if w.store.MarkChanged(int(w.row)); !w.store.Component().Watched() {
				marked = w.store
			}
		}
	}
	s.active = false
}

// speculate runs a serial kernel's batch as a vector, unless lanes have lately met too often.
func (s *station) speculate(n int) (finished, exit int, tried bool) {
	k := s.kernel
	if k.waiting > 0 {
		k.waiting--
		return 0, kernel.NoTrap, false
	}
	s.speculation.begin()
	s.hits.Reset()
	finished, exit = s.speculative.Run(n)
	s.speculation.end(finished, exit != kernel.NoTrap)
	s.speculative.Commit(finished)
	if exit != kernel.NoTrap && k.exits[exit].meeting && finished < worthSpeculating {
		k.patience = min(2*k.patience+1, maxPatience)
		k.waiting = k.patience / 4
	} else {
		k.patience /= 2
	}
	return finished, exit, true
}
