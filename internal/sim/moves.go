package sim

import (
	"math"
	"slices"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/slack"
)

// A space learns what has moved in one of three ways.
//
//   - A write through a view names its entity, with WillMove.
//   - A pass that writes columns directly calls WillWrite. Its coordinates are
//     copied, and compared when it ends.
//   - Any other write to the component, such as a Go system's, shows only as a new
//     version of it, and costs a rebuild.
//
// The first two raise the version too, so they happen between BeginKnownChange
// and EndKnownChange, which tell the spaces to overlook that.

// moveTracker is the world's share of this bookkeeping.
type moveTracker struct {
	knownChanges int // how many have begun and not ended
	undo         slack.Buffer[undoEntry]
	copies       []positionCopy
	before       slack.Buffer[float64] // the copies' xs and ys
	batch        positionBatch
}

// BeginKnownChange and EndKnownChange enclose changes of which every space is told
// the joins, leaves and moves. They nest, and no code of the Go host may run
// between them. O(spaces).
func (w *Simulation) BeginKnownChange() {
	if w.moves.knownChanges++; w.moves.knownChanges > 1 {
		return
	}
	for _, s := range w.script.Spaces {
		if s.position().Version() != s.version {
			s.pending.incomplete = true
		}
	}
}

// EndKnownChange must follow BeginKnownChange, also after a panic.
func (w *Simulation) EndKnownChange() {
	if w.moves.knownChanges--; w.moves.knownChanges > 0 {
		return
	}
	for _, s := range w.script.Spaces {
		s.version = s.position().Version()
	}
}

// Tracked reports whether a write to the field must be a known change.
func (f *Field) Tracked() bool { return len(f.spaces) > 0 }

// Coordinate reports whether some space indexes entities by this field.
func (f *Field) Coordinate() bool {
	return len(f.spaces) > 0 && (f == f.spaces[0].X || f == f.spaces[0].Y)
}

// WillMove comes before a write to one entity's coordinate, which is in that row.
func (w *Simulation) WillMove(e ecs.Entity, field *Field, store *ecs.Store, row int) {
	if w.InPass() && slices.ContainsFunc(field.spaces, func(s *Space) bool { return !s.frozen }) {
		// Past this length, bringing the spaces up to date costs less than the log has.
		if undo := &w.moves.undo; len(undo.Items) > 1024+w.Store.Len()/16 {
			field.freezeSpaces(w)
		} else {
			undo.Items = append(undo.Items, undoEntry{field, store, row, numberAt(store, field, row)})
		}
	}
	for _, s := range field.spaces {
		s.noteChange(w, e)
	}
}

// willOverwrite comes before values are added to e, which may have them already.
func (w *Simulation) willOverwrite(e ecs.Entity, values []Value) {
	for _, s := range w.script.Spaces {
		if slices.ContainsFunc(values, func(value Value) bool { return value.Component.Stored == s.position() }) {
			s.noteChange(w, e)
		}
	}
}

// WillWrite comes before a pass writes a field of the entities that it visits
// straight to the column. It may be repeated, and does nothing unless the field
// is a Coordinate. Set mayAsk unless it is certain that no space is asked for the
// first time between now and the end of the outermost pass.
func (p *Pass) WillWrite(field *Field, mayAsk bool) {
	w := p.World
	if !field.Coordinate() || !w.InPass() {
		return
	}
	const few = 256
	count := 0
	for i := 0; i < len(p.Segments) && count <= few; i++ {
		count += len(p.Segments[i].Entities)
	}
	if count <= few {
		for _, segment := range p.Segments {
			for _, e := range segment.Entities {
				if store, row := field.spaces[0].position().Locate(e); store != nil {
					w.WillMove(e, field, store, row)
				}
			}
		}
		return
	}
	if mayAsk {
		field.freezeSpaces(w)
	}
	for _, s := range field.spaces {
		w.copyPositions(s, p)
	}
}

// WillWriteAnywhere is WillWrite for a pass that may write the field of any
// entity, and cannot call WillMove for each. It costs the spaces a rebuild.
func (p *Pass) WillWriteAnywhere(field *Field) {
	if field.Coordinate() && p.World.InPass() {
		field.freezeSpaces(p.World)
		for _, s := range field.spaces {
			s.duringPass.incomplete = true
		}
	}
}

// freezeSpaces brings a coordinate's spaces to the start of this pass, after
// which writes need no undo entries.
func (f *Field) freezeSpaces(w *Simulation) {
	for _, s := range f.spaces {
		s.Index(w)
	}
}

// positionCopy is the coordinates of a pass's entities from before its writes.
type positionCopy struct {
	space *Space
	pass  *Pass
	start int // in moveTracker.before
}

func (w *Simulation) copyPositions(s *Space, p *Pass) {
	m := &w.moves
	// A space that nobody has asked since it lost track costs a pass nothing.
	s.duringPass.incomplete = s.duringPass.incomplete || s.pending.incomplete
	if s.duringPass.incomplete || slices.ContainsFunc(m.copies, func(c positionCopy) bool { return c.space == s && c.pass == p }) {
		return
	}
	m.copies = append(m.copies, positionCopy{s, p, len(m.before.Items)})
	for _, segment := range p.Segments {
		s.eachPosition(w, segment, func(_ []ecs.Entity, xs, ys []float64) {
			m.before.Items = append(append(m.before.Items, xs...), ys...)
		})
	}
}

// notePassMoves tells the spaces which entities differ from their copies, as a pass ends.
func (w *Simulation) notePassMoves(p *Pass) {
	m := &w.moves
	for len(m.copies) > 0 && m.copies[len(m.copies)-1].pass == p {
		copied := m.copies[len(m.copies)-1]
		s, before := copied.space, m.before.Items[copied.start:]
		for i := 0; i < len(p.Segments) && !s.duringPass.incomplete; i++ {
			s.eachPosition(w, p.Segments[i], func(entities []ecs.Entity, xs, ys []float64) {
				s.noteDifferences(entities, xs, ys, before)
				before = before[2*len(entities):]
			})
		}
		m.before.Items, m.copies = m.before.Reset()[:copied.start], m.copies[:len(m.copies)-1]
	}
}

func (s *Space) noteDifferences(entities []ecs.Entity, xs, ys, before []float64) {
	oldXs, oldYs := before[:len(entities)], before[len(entities):][:len(entities)]
	for i, e := range entities {
		if math.Float64bits(xs[i]) != math.Float64bits(oldXs[i]) || math.Float64bits(ys[i]) != math.Float64bits(oldYs[i]) {
			if s.duringPass.add(e, s.members); s.duringPass.incomplete {
				return
			}
		}
	}
}

// thawSpaces lets the spaces see what the outermost pass did, now that it has ended.
func (w *Simulation) thawSpaces() {
	w.moves.undo.Reset()
	for _, s := range w.script.Spaces {
		s.frozen, s.pending.incomplete = false, s.pending.incomplete || s.duringPass.incomplete
		for _, e := range s.duringPass.entities.Items {
			s.pending.add(e, s.members)
		}
		s.duringPass.reset()
	}
}

// undoEntry is a coordinate from before a write in this pass. With these a space
// that is first asked in mid-pass can still be built as it stood, and one that is
// never asked is never built.
type undoEntry struct {
	field  *Field
	store  *ecs.Store
	row    int
	number float64
}

// swap exchanges the entry's number with the column's, and marks nothing.
func (u *undoEntry) swap() {
	u.number = FieldKinds[u.field.Kind].numbers.swap(u.store, u.field.Number, u.row, u.number)
}
