package paths

import (
	"hash/maphash"
	"math"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/keyed"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// Survey tells which tables are still as the top level left them. It remembers
// its answers, so use a new one whenever the script has run.
type Survey struct {
	*Index
	changed map[*lua.LTable]bool
}

// Kind says how a table passes to the next version. A change anywhere in what an
// Intact table holds makes it Changed. Amortised O(its entries).
func (s *Survey) Kind(table *lua.LTable) Kind {
	if !s.Has(table) {
		return Data
	}
	// An Index without roots has only learnt its paths, and nothing can have changed them.
	if kind := s.nodes[table].kind; kind != Intact || len(s.roots) == 0 {
		return kind
	}
	if IsClass(table) { // Many classes get their __index only with their first instance.
		return Class
	}
	if _, known := s.changed[table]; !known {
		s.examine(table)
	}
	if s.changed[table] {
		return Changed
	}
	return Intact
}

// examine compares all that start leads to, then passes each change on to the tables that hold it.
func (s *Survey) examine(start *lua.LTable) {
	if s.changed == nil {
		s.changed = map[*lua.LTable]bool{}
	}
	var changed []*lua.LTable
	holders := map[*lua.LTable][]*lua.LTable{}
	s.changed[start] = false
	for work := []*lua.LTable{start}; len(work) > 0; work = work[1:] {
		table := work[0]
		if s.sum(table) != s.nodes[table].sum {
			changed = append(changed, table)
			continue
		}
		for _, value := range vm.Entries(table) {
			inner, isTable := value.(*lua.LTable)
			if !isTable || !s.Has(inner) || s.nodes[inner].kind != Intact || IsClass(inner) {
				continue
			}
			holders[inner] = append(holders[inner], table)
			if isChanged, known := s.changed[inner]; isChanged {
				changed = append(changed, table)
			} else if !known {
				s.changed[inner], work = false, append(work, inner)
			}
		}
	}
	for ; len(changed) > 0; changed = changed[1:] {
		if table := changed[0]; !s.changed[table] {
			s.changed[table], changed = true, append(changed, holders[table]...)
		}
	}
}

// sum digests a table's own entries in any order, and tables and functions by identity.
func (x *Index) sum(table *lua.LTable) uint64 {
	sum := maphash.Comparable(x.seed, Metatable(table))
	for index, value := range vm.Items(table) {
		sum += uint64(keyed.Key(index).With(x.hash(value)))
	}
	for key, value := range vm.OtherEntries(table) {
		sum += uint64(keyed.Key(x.hash(key)).With(x.hash(value)))
	}
	return sum
}

func (x *Index) hash(value lua.LValue) uint64 {
	if number, ok := value.(lua.LNumber); ok {
		return maphash.Comparable(x.seed, math.Float64bits(float64(number))) // as bits, since NaN would hash differently each time
	}
	return maphash.Comparable(x.seed, value)
}
