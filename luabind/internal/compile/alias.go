package compile

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/luabind/internal/compile/heap"
	"github.com/ncsrun/ncs/luabind/internal/sim"
)

// An access is a read or write of table[key] in the Lua heap. A nil table or
// key differs from lane to lane.
type access struct {
	table, key *uniform
	keyKinds   kinds
	at         sim.Position
	// uniform is the result of a read that is made once for the pass.
	uniform *uniform
	// sum is set on a write that only folds a number into another.
	sum *effect
	// between has the writes made after a sum read its old value, and before it stored the new.
	between []*access
	// addsKey is set on a sum that starts from a default.
	addsKey bool
}

func (a *access) name() string { return pathName(a.table, a.key) }

func (c *compiler) newAccess(object, key value) *access {
	a := &access{table: object.uniform, key: key.uniform, keyKinds: key.kinds &^ isNil, at: c.here()}
	if object.uniform != nil && isCell(object.uniform.value) {
		a.keyKinds = isNil
	}
	return a
}

func (c *compiler) noteRead(object, key value) *access {
	a := c.newAccess(object, key)
	same := func(b *access) bool { return a.table == b.table && a.key == b.key && a.keyKinds == b.keyKinds }
	if i := slices.IndexFunc(c.reads, same); i >= 0 {
		return c.reads[i]
	}
	c.reads = append(c.reads, a)
	return a
}

func (c *compiler) noteWrite(object, key value) *access {
	c.writes = append(c.writes, c.newAccess(object, key))
	return c.writes[len(c.writes)-1]
}

// touches reports whether a write may change what another access finds, going
// by the uniforms' current values.
func (write *access) touches(other *access) bool {
	if write.keyKinds&other.keyKinds == 0 || write.key != nil && other.key != nil && write.key.value != other.key.value {
		return false
	}
	if write.table == nil || other.table == nil {
		return true
	}
	table := other.table.value
	for range heap.MaxChain {
		if table == write.table.value {
			return true
		}
		if table = heap.Metamethod(table, "__index"); table.Type() != lua.LTTable {
			break
		}
	}
	return false
}

// conflicts visits the accesses that could see a write which the kernel holds
// back or has assumed away, until visit returns false. It reports whether there was none.
func (k *compiled) conflicts(visit func(write, other *access) bool) (none bool) {
	none = true
	for _, write := range k.writes {
		for _, read := range k.reads {
			if (!k.serialHeap || read.uniform != nil) && write.touches(read) {
				if none = false; !visit(write, read) {
					return false
				}
			}
		}
		// A sum was checked to hold a number, which an assignment could undo.
		// And it must overwrite what came between its read and its store.
		for _, other := range k.writes {
			if other.sum != nil && (write.sum == nil || slices.Contains(other.between, write)) && write.touches(other) {
				if none = false; !visit(write, other) {
					return false
				}
			}
		}
	}
	return none
}

// markIndependentSums finds the sums whose order among other effects cannot matter.
func (k *compiled) markIndependentSums() {
	for _, write := range k.writes {
		if write.sum != nil {
			write.sum.independent = !write.addsKey && !write.sum.inLoop && !slices.ContainsFunc(k.writes, func(other *access) bool {
				return other != write && (write.touches(other) || other.touches(write))
			})
		}
	}
}
