package ecs

import (
	"unsafe"

	"github.com/ncsrun/ncs/internal/ecslayout"
)

// This compiles only while package ecslayout has the true constants.
var _ = [1]struct{}{}[(ecslayout.PageBits^pageBits)|(ecslayout.BlockBits^blockBits)|unsafe.Offsetof(link{}.store)]

// Generated code repeats Component.Locate, World.Alive and Store.MarkChanged with
// these offsets, so a change to those is one to internal/jit too.
func init() {
	var (
		w World
		c Component
		s Store
	)
	for offset, of := range map[*int64]uintptr{
		&ecslayout.WorldSlots: unsafe.Offsetof(w.slots), &ecslayout.WorldClock: unsafe.Offsetof(w.clock),
		&ecslayout.ComponentIndex: unsafe.Offsetof(c.index), &ecslayout.IndexPages: unsafe.Offsetof(w.index.pages),
		&ecslayout.ComponentOrdinals: unsafe.Offsetof(c.ordinals), &ecslayout.ComponentLinks: unsafe.Offsetof(c.links),
		&ecslayout.LinkSize:     unsafe.Sizeof(link{}),
		&ecslayout.StoreColumns: unsafe.Offsetof(s.columns), &ecslayout.ColumnSize: unsafe.Sizeof(column{}),
		&ecslayout.ColumnData:     unsafe.Offsetof(column{}.data),
		&ecslayout.StoreUpdatedAt: unsafe.Offsetof(s.updatedAt), &ecslayout.StoreTicks: unsafe.Offsetof(s.ticks),
		&ecslayout.TicksChanged: unsafe.Offsetof(rowTicks{}.changed), &ecslayout.TicksBlockChanged: unsafe.Offsetof(rowTicks{}.blockChanged),
	} {
		*offset = int64(of)
	}
}
