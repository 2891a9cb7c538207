package kernel

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/sim"
)

// An Access is a read or write of container[key] in the Lua heap. A kernel reads
// the heap before a pass and writes it afterwards, so it is right only if no read
// could see a write. This file is the alias analysis that tells.
type Access struct {
	Name       string
	At         sim.Position
	Containers []*Origin
	// Key is nil if it differs from lane to lane.
	Key      *Uniform
	KeyKinds Kinds
	// Sum is set on a write that only folds a number into another.
	Sum *Effect
	// Between has the writes made after a sum read its old value, and before it stored the new.
	Between []*Access
	// HasDefault is set on a sum that starts from one, as in "(x or 0) + 1".
	HasDefault bool

	// written holds a write's containers, if there are many.
	written map[lua.LValue]bool
}

func (a *Access) anyContainer(satisfies func(lua.LValue) bool) bool {
	return slices.ContainsFunc(a.Containers, func(o *Origin) bool { return slices.ContainsFunc(o.Objects, satisfies) })
}

// Assignable reports whether a write is a plain store in all its containers.
func (a *Access) Assignable() bool {
	return !a.anyContainer(func(container lua.LValue) bool { return !Assignable(container) })
}

func (a *Access) listWritten() {
	clear(a.written)
	if len(a.Containers) == 1 && len(a.Containers[0].Objects) <= 1 {
		return
	}
	if a.written == nil {
		a.written = map[lua.LValue]bool{}
	}
	for _, origin := range a.Containers {
		for _, container := range origin.Objects {
			a.written[container] = true
		}
	}
}

func (a *Access) writesTo(container lua.LValue) bool {
	if len(a.written) > 0 {
		return a.written[container]
	}
	return len(a.Containers) > 0 && slices.Contains(a.Containers[0].Objects, container)
}

// touches reports whether a write may change what another access finds.
func (a *Access) touches(other *Access) bool {
	if a.KeyKinds&other.KeyKinds == 0 || a.Key != nil && other.Key != nil && a.Key.Value != other.Key.Value {
		return false
	}
	return other.anyContainer(func(container lua.LValue) bool {
		for link := range chain(container) {
			if a.writesTo(link) {
				return true
			}
		}
		return false
	})
}

// Conflicts visits the accesses that could see a write, going by the heap as it was
// last read, until visit returns false. It reports whether there was none.
func (k *Kernel) Conflicts(visit func(write, other *Access) bool) (none bool) {
	none = true
	for _, write := range k.HeapWrites {
		write.listWritten()
		for _, read := range k.HeapReads {
			if write.touches(read) {
				if none = false; !visit(write, read) {
					return false
				}
			}
		}
		// A sum was checked to hold a number, which an assignment could undo.
		// And it must overwrite what came between its read and its store.
		for _, other := range k.HeapWrites {
			if other.Sum != nil && (write.Sum == nil || slices.Contains(other.Between, write)) && write.touches(other) {
				if none = false; !visit(write, other) {
					return false
				}
			}
		}
	}
	return none
}

// mayAddKey reports whether a sum could give its table a new key, which pairs would show in order.
func (a *Access) mayAddKey() bool {
	return a.HasDefault || a.anyContainer(func(container lua.LValue) bool { return Metamethod(container, "__index") != lua.LNil })
}

// markIndependentSums finds the sums whose order among other effects cannot matter.
func (k *Kernel) markIndependentSums() {
	for _, write := range k.HeapWrites {
		if write.Sum != nil {
			write.Sum.Independent = (len(k.HeapWrites) == 1 || !write.mayAddKey()) && !write.Sum.InLoop &&
				!slices.ContainsFunc(k.HeapWrites, func(other *Access) bool { return other != write && (write.touches(other) || other.touches(write)) })
		}
	}
}
