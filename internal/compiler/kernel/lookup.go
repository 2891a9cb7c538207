package kernel

import (
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// MaxEntries bounds what one Lookup copies. Larger tables are left to scalar
// code, which reads them in place.
const MaxEntries = 1 << 17

// A Selector says what a Lookup takes from each container.
type Selector uint8

// The first three give one value for each container. The rest give a row of
// values, which lanes index by a whole number.
const (
	ByKey          Selector = iota // the entry under a uniform key
	Length                         // #container
	PlainMetatable                 // getmetatable(container)
	ByNumber                       // the entries under numbers
	ByString                       // the entries under strings, by their index in the Pool
	Keys                           // the keys in the order of pairs, from 1
	Values                         // the values in that order
)

// Unreadable is the word of an entry that only Lua code or an error could give.
const Unreadable = Local

// A row's descriptor is three fields of RowBits bits: where it starts among the
// entries, its length, and its lowest key plus RowBias.
const (
	RowBits = 20
	RowBias = 1 << (RowBits - 1)
)

// A Lookup is a read of the heap that differs from lane to lane, such as
// KINDS[enemy.kind], or .speed of that. Everything that it could find is copied
// into arrays before the pass, so that the read is a gather.
type Lookup struct {
	Origin
	Containers []*Origin
	Selector   Selector
	Key        *Uniform
	// Raw is set if it does not follow __index.
	Raw bool
	// Assumed is what it found when the kernel was compiled.
	Assumed Findings

	// ByContainer has a word for each index in the Pool: the value, or a descriptor
	// of its row in Entries. It is Unreadable for all but the containers.
	ByContainer, Entries []uint64

	found Findings
	seen  []bool
	row   []entry
}

// Findings sums up what a Lookup can yield.
type Findings struct {
	Kinds Kinds
	// Partial is set if some container is unreadable.
	Partial bool
}

func (f Findings) covers(other Findings) bool {
	return other.Kinds&^f.Kinds == 0 && (f.Partial || !other.Partial)
}

type entry struct {
	key   int
	value lua.LValue
}

// Flatten fills the arrays from the heap as it is now. It fails if they would be too large.
func (l *Lookup) Flatten(pool *Pool) (found Findings, ok bool) {
	if l.isTooLarge() {
		return Findings{}, false
	}
	clear(l.seen)
	l.ByContainer, l.Entries, l.Objects, l.found = l.ByContainer[:0], l.Entries[:0], l.Objects[:0], Findings{}
	for _, origin := range l.Containers {
		for _, container := range origin.Objects {
			at := int(pool.Word(container) & IndexBits)
			for len(l.ByContainer) <= at {
				l.ByContainer = append(l.ByContainer, Unreadable)
			}
			w := Unreadable
			if l.Selector < ByNumber {
				if value, readable := l.single(container); readable {
					w = l.yield(pool, value)
				}
			} else if l.collect(pool, container) {
				if w, ok = l.addRow(pool); !ok {
					return l.found, false
				}
			}
			l.ByContainer[at], l.found.Partial = w, l.found.Partial || w == Unreadable
		}
	}
	return l.found, true
}

// isTooLarge goes by the sizes of lists, which spares copying up to the limit to find out.
func (l *Lookup) isTooLarge() bool {
	if l.Selector < ByNumber || l.Selector == ByString {
		return false
	}
	items := 0
	for _, origin := range l.Containers {
		for _, container := range origin.Objects {
			if table, ok := container.(*lua.LTable); ok {
				items += len(vm.Array(table))
			}
		}
	}
	return items > MaxEntries
}

func (l *Lookup) single(container lua.LValue) (value lua.LValue, ok bool) {
	table, isTable := container.(*lua.LTable)
	switch {
	case l.Selector == ByKey && !l.Raw:
		return index(container, l.Key.Value)
	case !isTable:
		return lua.LNil, false
	case l.Selector == ByKey:
		return vm.Get(table, l.Key.Value), true
	case l.Selector == Length:
		return lengthOf(table)
	}
	return Metatable(table), Metamethod(table, "__metatable") == lua.LNil
}

// yield notes a value that lanes may get, and returns its word.
func (l *Lookup) yield(pool *Pool, value lua.LValue) uint64 {
	w, kind := pool.Word(value), KindOf(value)
	if l.found.Kinds |= kind; kind == IsObject {
		at := int(w & IndexBits)
		if at >= len(l.seen) {
			l.seen = append(l.seen, make([]bool, at+1-len(l.seen))...)
		}
		if !l.seen[at] {
			l.seen[at], l.Objects = true, append(l.Objects, value)
		}
	}
	return w
}

// collect lists a container's entries, its own before those that it inherits, and
// reports whether that is all there is to reading it.
func (l *Lookup) collect(pool *Pool, container lua.LValue) (readable bool) {
	l.row = l.row[:0]
	for link := range chain(container) {
		table, isTable := link.(*lua.LTable)
		if isTable {
			l.collectFrom(pool, table)
		}
		if l.Raw {
			return isTable
		}
		readable = endsChain(link)
	}
	return readable
}

func (l *Lookup) collectFrom(pool *Pool, table *lua.LTable) {
	visited := 0
	for key, value := range vm.Entries(table) {
		number, isNumber := key.(lua.LNumber)
		switch visited++; {
		case visited > MaxEntries, l.Selector == ByNumber && isNumber && (math.Abs(float64(number)) >= RowBias || number != lua.LNumber(int(number))):
			l.row = append(l.row, entry{RowBias, value}) // no row can hold it
			return
		case l.Selector == ByNumber && isNumber:
			l.row = append(l.row, entry{int(number), value})
		case l.Selector == ByString && key.Type() == lua.LTString:
			l.row = append(l.row, entry{int(pool.Word(key) & IndexBits), value})
		case l.Selector == Keys:
			l.row = append(l.row, entry{visited, key})
		case l.Selector == Values:
			l.row = append(l.row, entry{visited, value})
		}
	}
}

// addRow adds the entries that were collected, with nil in the gaps, and returns their descriptor.
func (l *Lookup) addRow(pool *Pool) (descriptor uint64, ok bool) {
	if len(l.row) == 0 {
		return 0, true
	}
	start, low, high := len(l.Entries), l.row[0].key, l.row[0].key
	for _, e := range l.row {
		low, high = min(low, e.key), max(high, e.key)
	}
	length := high - low + 1
	if high >= RowBias || start+length > MaxEntries {
		return 0, false
	}
	l.Entries = slices.Grow(l.Entries, length)[:start+length]
	row := l.Entries[start:]
	for i := range row {
		row[i] = Nil
	}
	for _, e := range l.row {
		if row[e.key-low] == Nil {
			row[e.key-low] = l.yield(pool, e.value)
		}
	}
	return uint64(start | length<<RowBits | (low+RowBias)<<(2*RowBits)), true
}
