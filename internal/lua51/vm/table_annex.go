package vm

import (
	"slices"
	"sync/atomic"

	"github.com/bits-and-blooms/bitset"
	lua "github.com/yuin/gopher-lua"
)

// annex is what a few tables need beyond gopher-lua's fields. It stands first in
// the list of keys, where gopher-lua takes it for a key that has been removed.
type annex struct {
	// A table is sparse while extent is above 0. Its array then has no spare
	// capacity, and the key just past the array is never in far.
	far      trie
	extent   int          // the length that gopher-lua's array would have
	backing  []lua.LValue // the array with its spare capacity
	inArray  int          // about how many of the array's items are not nil
	cooldown int          // stores to go before the table may be dense again
	searched int          // nils passed in search of a first item, since the last whole traversal

	// These count and mark positions in the list of keys.
	first          int           // no key before it has a value
	removed        bitset.BitSet // known to have no value
	forgotten      bitset.BitSet // removed, and will go last if it comes back
	forgottenCount int
	emptied        bool // all keys were freed, perhaps under a loop that still holds one

	shared  bool   // Go code may hold the table, so gopher-lua's methods must stay right for it
	visited uint64 // the value of departures when Foreign last went through it
}

func (*annex) String() string       { return "nil" }
func (*annex) Type() lua.LValueType { return lua.LTNil }

// departures counts the times that any table has left gopher-lua's layout. It
// only spares Foreign needless work.
var departures atomic.Uint64

func (t *table) annex() *annex {
	if len(t.keys) == 0 {
		return nil
	}
	found, _ := t.keys[0].(*annex)
	return found
}

// needAnnex is O(keys) the first time, when each key moves up one position.
func (t *table) needAnnex() *annex {
	if found := t.annex(); found != nil {
		return found
	}
	made := &annex{}
	if t.keys = slices.Insert(t.keys, 0, lua.LValue(made)); t.k2i == nil {
		t.k2i = map[lua.LValue]int{}
	}
	for position, key := range t.keys[1:] {
		t.k2i[key] = position + 1
	}
	return made
}

// sparse returns the annex if the table has items beyond its array, else nil.
func (t *table) sparse() *annex {
	if found := t.annex(); found != nil && found.extent > 0 {
		return found
	}
	return nil
}

func (t *table) isShared() bool {
	found := t.annex()
	return found != nil && found.shared
}
