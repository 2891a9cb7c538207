package ecs

import (
	"fmt"
	"math"
	"unsafe"

	"github.com/ncsrun/ncs/internal/prefetch"
)

// maxSlots keeps every index and row within 31 bits.
const maxSlots = math.MaxInt32

// Reserve issues an id without spawning it. The id can be stored in refs and
// named in queued commands. It must later go to SpawnReserved or Release.
// Reserving moves no column, so it is safe in the middle of a loop over tables.
// Amortized O(1).
func (w *World) Reserve() (Entity, error) {
	if err := w.admit(1); err != nil {
		return 0, err
	}
	return w.reserve(), nil
}

// Release gives up a reserved id, which is dead from then on, as if it had been
// spawned and despawned. It does nothing for any other value.
func (w *World) Release(e Entity) {
	if w.isReserved(e) {
		w.lock()
		defer w.unlock()
		w.reserved--
		w.recycle(e)
		w.reap()
	}
}

// Unreserve takes back the latest reservation as if it had never been made, so
// that e is the next id issued. No ref or command may still name e, and nothing
// may have been spawned or despawned since. It does nothing unless e is reserved. O(1).
func (w *World) Unreserve(e Entity) {
	if !w.isReserved(e) {
		return
	}
	w.reserved--
	w.slots[e.Index()] = newSlot(e, 0, slotFree)
	// Only a slot that has never been used is in its first generation.
	if e.Generation() == 0 && int(e.Index()) == len(w.slots)-1 {
		w.slots = w.slots[:e.Index()]
	} else {
		w.free = append(w.free, e.Index())
	}
}

func (w *World) reserve() Entity {
	e := w.issue()
	w.slots[e.Index()] = newSlot(e, 0, slotReserved)
	w.reserved++
	return e
}

// issue takes the next id, for which admit has made room. The caller fills its slot.
func (w *World) issue() Entity {
	last := len(w.free) - 1
	if last < 0 {
		w.slots = w.slots[:len(w.slots)+1]
		return newEntity(uint32(len(w.slots)-1), 0)
	}
	// Free slots lie anywhere, so those that come next are fetched a few at a time.
	const ahead = 32
	if last%ahead == 0 && last >= 2*ahead {
		prefetch.Slice(w.slots, w.free[last-2*ahead:last-ahead])
	}
	index := w.free[last]
	w.free = w.free[:last]
	return newEntity(index, w.slots[index].generation())
}

// recycle ends the life of an id that is in no table.
func (w *World) recycle(e Entity) {
	if e.Generation() == maxGeneration {
		w.slots[e.Index()] = newSlot(e, 0, slotRetired)
	} else {
		w.slots[e.Index()] = newSlot(e+1, 0, slotFree)
		w.free = append(w.free, e.Index())
	}
	for _, refs := range w.refIndexes {
		w.doomed = refs.dropTarget(w, e, w.doomed)
	}
}

// admit makes room for count more ids.
func (w *World) admit(count int) error {
	if w.check == nil && count <= cap(w.slots)-len(w.slots)+len(w.free) {
		return nil
	}
	if count > maxSlots-pageSize-len(w.slots) {
		return w.tooMany(count)
	}
	capacity := cap(w.slots)
	if needed := len(w.slots) + count - len(w.free); needed > capacity {
		capacity = slotCapacity(capacity, needed)
	}
	if err := w.allow(count, (capacity-cap(w.slots))*int(unsafe.Sizeof(slot{}))); err != nil {
		return err
	}
	if capacity > cap(w.slots) {
		w.slots = resized(w.slots, capacity)
		w.pageSlots()
	}
	return nil
}

func slotCapacity(capacity, needed int) int {
	return min(grownCapacity(capacity, needed)+pageMask, maxSlots) &^ pageMask
}

func (w *World) tooMany(count int) error {
	// The host's limit is the lower one, and its message the more useful.
	if err := w.allow(min(count, maxSlots), 0); err != nil {
		return err
	}
	return fmt.Errorf("cannot add %d entities to %d: a world has at most %d slots", count, w.count, maxSlots-pageSize)
}

// pageSlots presents the flat index as pages too, for Component.Locate. Its
// capacity is always a whole number of them.
func (w *World) pageSlots() {
	w.index.pages = make([]*[pageSize]slot, cap(w.slots)/pageSize)
	for i := range w.index.pages {
		w.index.pages[i] = (*[pageSize]slot)(w.slots[i*pageSize : (i+1)*pageSize])
	}
}
