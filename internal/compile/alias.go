package compile

import (
	"iter"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/compile/heap"
	"github.com/ncsrun/ncs/internal/sim"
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
	// unobserved is the line of a write that is compiled only if no entity could see it.
	unobserved sim.Position
	// addsKey is set on a sum that starts from a default.
	addsKey bool
	// samples are tables that a nil table could be today. Of the tables that other
	// accesses name, it is taken to be none but these, and a lane checks that it
	// is none of apart.
	samples []lua.LValue
	apart   []uint64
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
		a = c.reads[i]
	} else {
		c.reads = append(c.reads, a)
	}
	c.keepApart(a, object)
	return a
}

func (c *compiler) noteWrite(object, key value) *access {
	a := c.newAccess(object, key)
	c.writes = append(c.writes, a)
	c.keepApart(a, object)
	return a
}

func (a *access) sharesKey(b *access) bool {
	return a.keyKinds&b.keyKinds != 0 && (a.key == nil || b.key == nil || a.key.value == b.key.value)
}

// chain lists a table and those that it inherits from.
func chain(table lua.LValue) iter.Seq[lua.LValue] {
	return func(yield func(lua.LValue) bool) {
		for range heap.MaxChain {
			if !yield(table) {
				return
			}
			if table = heap.Metamethod(table, "__index"); table.Type() != lua.LTTable {
				return
			}
		}
	}
}

func inherits(table, from lua.LValue) bool {
	for link := range chain(table) {
		if link == from {
			return true
		}
	}
	return false
}

// touches reports whether a write may change what another access finds, going
// by the uniforms' current values.
func (k *compiled) touches(write, other *access) bool {
	switch {
	case !write.sharesKey(other):
		return false
	case write.table != nil && other.table != nil:
		return inherits(other.table.value, write.table.value)
	case write.table == other.table || !k.checksApart:
		return true
	case write.table == nil:
		return slices.ContainsFunc(write.samples, func(sample lua.LValue) bool { return inherits(other.table.value, sample) })
	}
	return slices.ContainsFunc(other.samples, func(sample lua.LValue) bool { return inherits(sample, write.table.value) })
}

// conflicts visits the accesses that could see a write which the kernel holds
// back or has assumed away, until visit returns false. It reports whether there was none.
func (k *compiled) conflicts(visit func(write, other *access) bool) (none bool) {
	none = true
	for _, write := range k.writes {
		for _, read := range k.reads {
			if (!k.serialHeap || read.uniform != nil) && k.touches(write, read) {
				if none = false; !visit(write, read) {
					return false
				}
			}
		}
		// A sum was checked to hold a number, which an assignment could undo.
		// And it must overwrite what came between its read and its store.
		for _, other := range k.writes {
			if other.sum != nil && (write.sum == nil || slices.Contains(other.between, write)) && k.touches(write, other) {
				if none = false; !visit(write, other) {
					return false
				}
			}
		}
	}
	return none
}

// mayAddKey reports whether a sum could give its table a new key, which pairs would show in order.
func (a *access) mayAddKey() bool {
	return a.addsKey || a.table == nil || heap.Metamethod(a.table.value, "__index") != lua.LNil
}

// markIndependentSums finds the sums whose order among other effects cannot matter.
func (k *compiled) markIndependentSums() {
	for _, write := range k.writes {
		if write.sum != nil {
			write.sum.independent = (len(k.writes) == 1 || !write.mayAddKey()) && !write.sum.inLoop && !slices.ContainsFunc(k.writes, func(other *access) bool {
				return other != write && (k.touches(write, other) || k.touches(other, write))
			})
		}
	}
}
