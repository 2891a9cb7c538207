package arena

import (
	"math/bits"
	"slices"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/hugepage"
	"github.com/ncsrun/ncs/internal/prefetch"
)

// ticketTable is the reverse lookup of a tier kept in order of arrival.
//
// Storing slots would make a sweep rewrite a scattered entry for every
// survivor. It stores arrival numbers (tickets) instead: a member's slot is the
// number of earlier tickets that still hold one, which is a running total plus
// one population count. A sweep updates those totals, 64 tickets at a time.
type ticketTable struct {
	entries []ticketEntry // open addressing, a power of two long, at most half full
	used    int
	groups  []ticketGroup
	issued  int
}

type ticketEntry struct {
	key    uint32 // entity index + 1; 0 is a free entry
	ticket uint32
}

type ticketGroup struct {
	seated  uint64 // tickets that hold a slot, as a member or a hole
	leaving uint64 // those that the next compaction removes
	before  int    // seated tickets in earlier groups
}

func (t *ticketTable) home(key uint32) int {
	position, _ := bits.Mul64(uint64(key)*0x9e3779b97f4a7c15, uint64(len(t.entries)))
	return int(position)
}

// makeRoom keeps the table under half full with this many members.
func (t *ticketTable) makeRoom(members int) {
	if 2*members >= len(t.entries) {
		t.resize(max(16, 1<<bits.Len(uint(2*members))))
	}
}

// add records that index has the next slot.
func (t *ticketTable) add(index uint32, slot int) {
	t.insert(ticketEntry{key: index + 1, ticket: uint32(t.issued)})
	t.used++
	t.issue(slot)
}

// addLeaver records a slot that is already a hole.
func (t *ticketTable) addLeaver(slot int) {
	ticket := t.issued
	t.issue(slot)
	t.groups[ticket>>6].leaving |= 1 << (ticket & 63)
}

// prefetch asks for the entries of up to prefetch.Batch entities.
func (t *ticketTable) prefetch(entities []ecs.Entity) {
	if len(t.entries) == 0 {
		return
	}
	var homes [prefetch.Batch]uint32
	for i, e := range entities {
		homes[i] = uint32(t.home(e.Index() + 1))
	}
	prefetch.Slice(t.entries, homes[:len(entities)])
}

func (t *ticketTable) resize(size int) {
	old := t.entries
	t.entries = hugepage.Make[ticketEntry](size)
	for _, entry := range old {
		if entry.key != 0 {
			t.insert(entry)
		}
	}
}

// shrink leaves room for twice the members. Spent tickets can go too if the tier has no holes.
func (t *ticketTable) shrink(members int, compact bool) {
	if size := 1 << bits.Len(uint(4*members)); size < len(t.entries) {
		t.resize(max(16, size))
	}
	if compact {
		t.compacted()
	}
	t.groups = slices.Clone(t.groups)
}

func (t *ticketTable) issue(slot int) {
	if t.issued&63 == 0 {
		t.groups = append(t.groups, ticketGroup{before: slot})
	}
	t.groups[t.issued>>6].seated |= 1 << (t.issued & 63)
	t.issued++
}

func (t *ticketTable) insert(entry ticketEntry) {
	position := t.home(entry.key)
	for t.entries[position].key != 0 {
		position = (position + 1) & (len(t.entries) - 1)
	}
	t.entries[position] = entry
}

// take forgets an index that is in the table, and returns its slot.
func (t *ticketTable) take(index uint32) int {
	mask := len(t.entries) - 1
	gap := t.home(index + 1)
	for t.entries[gap].key != index+1 {
		gap = (gap + 1) & mask
	}
	ticket := t.entries[gap].ticket
	// Shift later entries back over the gap, so that probes never lengthen.
	for next := (gap + 1) & mask; t.entries[next].key != 0; next = (next + 1) & mask {
		if (next-t.home(t.entries[next].key))&mask >= (next-gap)&mask {
			t.entries[gap], gap = t.entries[next], next
		}
	}
	t.entries[gap] = ticketEntry{}
	t.used--
	t.groups[ticket>>6].leaving |= 1 << (ticket & 63)
	return t.slot(ticket)
}

func (t *ticketTable) slot(ticket uint32) int {
	group := &t.groups[ticket>>6]
	return group.before + bits.OnesCount64(group.seated&(1<<(ticket&63)-1))
}

// compacted follows a compaction of the tier.
func (t *ticketTable) compacted() {
	seated := 0
	for i := range t.groups {
		group := &t.groups[i]
		*group = ticketGroup{seated: group.seated &^ group.leaving, before: seated}
		seated += bits.OnesCount64(group.seated)
	}
	// Renumbering walks the table, so it waits until as many tickets are spent.
	if t.issued-seated < len(t.entries) {
		return
	}
	for i, entry := range t.entries {
		if entry.key != 0 {
			t.entries[i].ticket = uint32(t.slot(entry.ticket))
		}
	}
	t.groups, t.issued = t.groups[:0], 0
	for slot := range seated {
		t.issue(slot)
	}
}

func (t *ticketTable) clear() {
	if t.used > 0 {
		clear(t.entries)
	}
	*t = ticketTable{entries: t.entries, groups: t.groups[:0]}
}

func (t *ticketTable) bytes() int { return 8*cap(t.entries) + 24*cap(t.groups) }

// rangeTable is the reverse lookup of a sorted tier. It splits the indexes into
// equal ranges, about one for every four members, and holds the first slot of
// each. That leaves a binary search of a few slots, and unlike a hash table it
// is rebuilt in one sequential pass after arrivals are merged.
type rangeTable struct {
	starts []uint32 // empty when out of date
	lowest uint32
	shift  int
}

// narrow gives the slots of ordered that can hold index. Since the table was
// built, ordered may only have grown at its end.
func (t *rangeTable) narrow(ordered []ecs.Entity, index uint32) (from, to int) {
	if len(t.starts) == 0 {
		t.build(ordered)
	}
	if index < t.lowest {
		return 0, 0
	}
	part := min(int((index-t.lowest)>>t.shift), len(t.starts)-1)
	if part == len(t.starts)-1 {
		return int(t.starts[part]), len(ordered)
	}
	return int(t.starts[part]), int(t.starts[part+1])
}

func (t *rangeTable) build(ordered []ecs.Entity) {
	t.lowest = ordered[0].Index()
	span := ordered[len(ordered)-1].Index() - t.lowest
	t.shift = bits.Len32(span / uint32(len(ordered)/2+1))
	parts := int(span>>t.shift) + 1
	t.starts = slices.Grow(t.starts, parts+1)[:parts+1]
	clear(t.starts)
	for _, e := range ordered {
		t.starts[(e.Index()-t.lowest)>>t.shift+1]++
	}
	for part := range parts {
		t.starts[part+1] += t.starts[part]
	}
	t.starts = t.starts[:parts]
}

func (t *rangeTable) invalidate() { t.starts = t.starts[:0] }
