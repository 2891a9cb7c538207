package sim

import (
	"slices"

	"github.com/ncsrun/ncs/ecs"
)

// undoEntry is a coordinate from before a write in this pass. With these a space
// that is first asked in mid-pass can still be built as it stood, and one that is
// never asked is never built.
type undoEntry struct {
	entity ecs.Entity
	field  *Field
	store  *ecs.Store
	row    int
	number float64
}

// swap exchanges the entry's number with the column's, and marks nothing.
func (u *undoEntry) swap() {
	u.number = FieldKinds[u.field.Kind].numbers.swap(u.store, u.field.Number, u.row, u.number)
}

// Coordinate reports whether some space indexes entities by this field.
func (f *Field) Coordinate() bool {
	return len(f.spaces) > 0 && (f == f.spaces[0].X || f == f.spaces[0].Y)
}

// Preserve is for a pass that is about to write a column directly. It fixes the
// spaces that index the field as they stand, which is needed if anything from
// here to the end of the outermost pass might ask one of them. It may cost a rebuild.
func (f *Field) Preserve(w *World) {
	if f.Coordinate() {
		for _, s := range f.spaces {
			s.Index(w)
		}
	}
}

// PreserveFor is Preserve for a pass that may write the field of these entities
// only. If they are few, it notes their coordinates and rebuilds nothing.
func (f *Field) PreserveFor(w *World, component *Component, segments []Segment) {
	const few = 256
	count := 0
	for _, segment := range segments {
		count += len(segment.Entities)
	}
	if count > few || !f.Coordinate() {
		f.Preserve(w)
		return
	}
	for _, segment := range segments {
		for _, e := range segment.Entities {
			if store, row := component.Stored.Locate(e); store != nil {
				w.willMove(e, f, store, row)
			}
		}
	}
}

// willMove comes before each write through a view to a space's first component.
func (w *World) willMove(e ecs.Entity, field *Field, store *ecs.Store, row int) {
	if !field.Coordinate() {
		return
	}
	if w.InPass() && slices.ContainsFunc(field.spaces, func(s *Space) bool { return !s.settled }) {
		// Past this length, a rebuild costs less than the writes already have.
		if len(w.undo) > 1024+w.Store.Len()/16 {
			field.Preserve(w)
		} else {
			w.undo = append(w.undo, undoEntry{e, field, store, row, numberAt(store, field, row)})
		}
	}
	for _, s := range field.spaces {
		s.touch(e)
	}
}

func (w *World) releaseSpaces() {
	w.undo = w.undo[:0]
	for _, s := range w.script.Spaces {
		s.settled = false
	}
}
