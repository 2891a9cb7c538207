package plain

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"
	"github.com/zeebo/xxh3"

	"github.com/ncsrun/ncs/internal/lua51/vm"
	"github.com/ncsrun/ncs/internal/paths"
)

type entry struct{ key, value lua.LValue }

// sorted returns table's plain entries in an order that does not depend on how
// it was built: booleans, numbers, strings, then tables as pairs gives them.
func sorted(table *lua.LTable) []entry {
	var entries []entry
	for key, value := range Entries(table) {
		if Holds(key, value) {
			entries = append(entries, entry{key, value})
		}
	}
	slices.SortStableFunc(entries, compareKeys)
	return entries
}

func compareKeys(a, b entry) int {
	if order := cmp.Compare(a.key.Type(), b.key.Type()); order != 0 {
		return order
	}
	switch key := a.key.(type) {
	case lua.LNumber:
		return cmp.Compare(key, b.key.(lua.LNumber))
	case lua.LString, lua.LBool:
		return cmp.Compare(key.String(), b.key.String())
	}
	return 0
}

// Digest hashes the plain part of value, its sharing and cycles included.
// O(size log size).
func Digest(value lua.LValue) uint64 { return digest(value, func(*lua.LTable) bool { return false }) }

// DigestData is Digest that does not look inside classes, which are code.
func DigestData(value lua.LValue) uint64 { return digest(value, paths.IsClass) }

// DigestWithout is Digest that does not look inside some tables.
func DigestWithout(value lua.LValue, closed map[*lua.LTable]bool) uint64 {
	return digest(value, func(table *lua.LTable) bool { return closed[table] })
}

func digest(value lua.LValue, closed func(*lua.LTable) bool) uint64 {
	const bufferSize = 16 << 10
	var (
		bytes   []byte
		work    []*lua.LTable
		numbers = map[*lua.LTable]int{}
		hash    xxh3.Hasher
	)
	addNumber := func(x float64) {
		bytes = binary.LittleEndian.AppendUint64(append(bytes, byte(lua.LTNumber)), math.Float64bits(Number(x)))
		if len(bytes) > bufferSize {
			_, _ = hash.Write(bytes)
			bytes = bytes[:0]
		}
	}
	add := func(value lua.LValue) {
		if x, isNumber := value.(lua.LNumber); isNumber {
			addNumber(float64(x))
			return
		}
		bytes = append(bytes, byte(value.Type()))
		switch value := value.(type) {
		case lua.LString, lua.LBool:
			bytes = append(binary.AppendUvarint(bytes, uint64(len(value.String()))), value.String()...)
		case *lua.LTable:
			if numbers[value] == 0 && !closed(value) {
				work = append(work, value)
				numbers[value] = len(work)
			}
			bytes = binary.AppendUvarint(bytes, uint64(numbers[value]))
		}
	}
	add(value)
	for i := 0; i < len(work); i++ {
		if vm.HasKeys(work[i]) {
			for _, entry := range sorted(work[i]) {
				add(entry.key)
				add(entry.value)
			}
		} else { // a list is in order as it is
			for index, item := range vm.Items(work[i]) {
				if isPlain(item) {
					addNumber(float64(index))
					add(item)
				}
			}
		}
		add(lua.LNil)
	}
	_, _ = hash.Write(bytes)
	return hash.Sum64()
}

// Collect adds to found each table that can be reached from root by values,
// other than through one that is there already. O(size).
func Collect(root *lua.LTable, found map[*lua.LTable]bool) {
	found[root] = true
	for work := []*lua.LTable{root}; len(work) > 0; work = work[1:] {
		for _, value := range Entries(work[0]) {
			if table, ok := value.(*lua.LTable); ok && !found[table] {
				found[table], work = true, append(work, table)
			}
		}
	}
}
