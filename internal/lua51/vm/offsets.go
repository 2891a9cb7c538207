package vm

import (
	"strconv"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
)

// Where generated code finds the private fields of tables and upvalues.
const (
	TableArray = int64(unsafe.Offsetof(table{}.array))
	TableNames = int64(unsafe.Offsetof(table{}.strdict))
	TableKeys  = int64(unsafe.Offsetof(table{}.keys))

	UpvalueRegisters = int64(unsafe.Offsetof(upvalue{}.reg))
	UpvalueIndex     = int64(unsafe.Offsetof(upvalue{}.index))
	UpvalueValue     = int64(unsafe.Offsetof(upvalue{}.value))
	UpvalueClosed    = int64(unsafe.Offsetof(upvalue{}.closed))
	RegistersArray   = int64(unsafe.Offsetof(registers{}.array))
)

// The names of a table are in a Go map, whose entries lie in groups of slots. A
// small map points at its only group, and a larger one at a directory of parts
// that each have an array of groups. A free slot is all zeros.
const (
	MapDirectory = int64(unsafe.Offsetof(mapHeader{}.group))
	MapParts     = int64(unsafe.Offsetof(mapHeader{}.tables))
	PartGroups   = int64(unsafe.Offsetof(mapPart{}.groups))
	PartLast     = int64(unsafe.Offsetof(mapPart{}.last))

	GroupSize  = int64(unsafe.Sizeof(nameGroup{}))
	GroupSlots = int64(unsafe.Offsetof(nameGroup{}.slots))
	SlotSize   = int64(unsafe.Sizeof(nameGroup{}.slots[0]))
	SlotValue  = int64(unsafe.Offsetof(nameGroup{}.slots[0].value))
)

type (
	nameGroup = mapGroup[string, lua.LValue]
	mapPart   struct {
		used, capacity, _ uint16
		_                 uint8 // its depth
		_                 int   // its index
		groups            *nameGroup
		last              uint64 // the number of groups, less one
	}
)

// Names is how a table's names are laid out just now.
type Names struct {
	HasMap bool
	// Parts is 0 for a small map. With several, Groups is 0.
	Parts, Groups int
	// Slot is the offset of one name's slot from the first group, or -1.
	Slot int64
}

// FindName tells where a table keeps a name. It needs CanReadMaps. O(names).
func FindName(t *lua.LTable, name string) Names {
	// The casts hold because CanReadMaps has tried them.
	header := *(**mapHeader)(unsafe.Pointer(&tableOf(t).strdict))
	if header == nil {
		return Names{Slot: -1}
	}
	var groups []nameGroup
	if header.tables == 0 && header.group != nil {
		groups = unsafe.Slice((*nameGroup)(header.group), 1)
	} else if header.tables == 1 {
		part := *(**mapPart)(header.group)
		groups = unsafe.Slice(part.groups, part.last+1)
	}
	found := Names{HasMap: true, Parts: header.tables, Groups: len(groups), Slot: -1}
	for i := range groups {
		for k, slot := range groups[i].slots {
			if slot.key == name {
				found.Slot = int64(i)*GroupSize + GroupSlots + int64(k)*SlotSize
			}
		}
	}
	return found
}

// CanReadMaps is false if Go's maps are no longer laid out as described here.
var CanReadMaps = canInlineMaps && mirrorsLargeMap()

func mirrorsLargeMap() bool {
	const count = 20
	t := &table{strdict: map[string]lua.LValue{}}
	for i := range count {
		t.strdict[strconv.Itoa(i)] = lua.LTrue
	}
	// Each read is within what the tests before it have shown to be there.
	header := *(**mapHeader)(unsafe.Pointer(&t.strdict))
	if header.tables != 1 {
		return false
	}
	if part := *(**mapPart)(header.group); part.used != count || uint64(part.capacity) != groupSlots*(part.last+1) {
		return false
	}
	before := FindName(t.public(), "7")
	delete(t.strdict, "7")
	return before.Slot >= 0 && FindName(t.public(), "7").Slot < 0
}

// HasKeys reports whether t may hold anything outside its array.
func HasKeys(t *lua.LTable) bool { return len(tableOf(t).keys) > 0 }
