package sim

import (
	"slices"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/spatial"
)

// Space is a declared neighbour index. It is brought up to date only when it is
// asked: entity by entity after a few known changes, and otherwise by a rebuild.
type Space struct {
	Declaration
	// Query selects the members. Its first view holds X and Y; the others are
	// passed to the body of a near loop.
	Query *Query
	X, Y  *Field
	// Points is the index as it was last left. Use Index.
	Points *spatial.Space

	stale   bool
	touched []ecs.Entity
	members int
	// version is that of the first component when all its changes were known.
	version uint64
	// settled is set once the index is as it stood when this pass began.
	settled bool

	cancels []func()
	spans   []ecs.Span
	xs, ys  []float64
}

// Describe names it in messages.
func (s *Space) Describe() string { return "the space " + s.Name }

func (s *Space) position() *ecs.Component { return s.Query.Views[0].Component.Stored }

func (s *Space) bind() {
	s.stale = true
	watched := slices.Concat(s.Query.With, s.Query.Without, s.Query.Any)
	for _, view := range s.Query.Views {
		watched = append(watched, view.Component)
	}
	for _, c := range watched {
		s.cancels = append(s.cancels, c.Stored.OnAdd(s.touch), c.Stored.OnRemove(s.touch))
	}
	for _, field := range s.Query.Views[0].Component.Fields {
		field.spaces = append(field.spaces, s)
	}
}

func (s *Space) unbind() {
	for _, cancel := range s.cancels {
		cancel()
	}
}

// touch notes that e may have come, gone or moved.
func (s *Space) touch(e ecs.Entity) {
	if s.stale = s.stale || len(s.touched) > 64+s.members/32; !s.stale {
		s.touched = append(s.touched, e)
	}
}

// beginKnownChange and endKnownChange enclose a change that touches every entity
// it affects. Any other change, such as a kernel's, shows as a new version.
func (w *World) beginKnownChange() {
	for _, s := range w.script.Spaces {
		s.stale = s.stale || s.position().Version() != s.version
	}
}

func (w *World) endKnownChange() {
	for _, s := range w.script.Spaces {
		if !s.stale {
			s.version = s.position().Version()
		}
	}
}

// Member reports whether e belongs in the space now. O(terms).
func (s *Space) Member(w *World, e ecs.Entity) bool { return s.Query.stored(w).Matches(e, 0) }

// Index returns the members as they are now, or in a pass as they stood when the
// outermost pass began. The result may be asked from several goroutines.
func (s *Space) Index(w *World) *spatial.Space {
	if s.settled {
		return s.Points
	}
	w.beginKnownChange()
	for i := range slices.Backward(w.undo) {
		w.undo[i].swap()
	}
	if s.stale {
		s.rebuild(w)
	} else {
		s.patch(w)
	}
	s.stale, s.touched, s.settled = false, s.touched[:0], w.InPass()
	w.endKnownChange()
	for i := range w.undo {
		w.undo[i].swap()
		s.touch(w.undo[i].entity)
	}
	return s.Points
}

func (s *Space) patch(w *World) {
	for _, e := range s.touched {
		if s.Member(w, e) {
			store, row := s.position().Locate(e)
			s.Points.Set(e, numberAt(store, s.X, row), numberAt(store, s.Y, row))
		} else {
			s.Points.Remove(e)
		}
	}
}

func numberAt(store *ecs.Store, field *Field, row int) float64 {
	return field.Kind.Number(store.Get(field.Number, row))
}

func (s *Space) rebuild(w *World) {
	s.Points.Reset()
	s.spans, s.members = s.Query.stored(w).Spans(0, s.spans[:0]), 0
	for _, span := range s.spans {
		s.members += span.Len()
		if store := s.position().In(span.Table); store != nil && s.X.Kind == ecs.Float64 && s.Y.Kind == ecs.Float64 {
			s.Points.Add(span.Entities(), ecs.Column[float64](store, s.X.Number)[span.Start:span.End],
				ecs.Column[float64](store, s.Y.Number)[span.Start:span.End])
			continue
		}
		s.xs, s.ys = s.xs[:0], s.ys[:0]
		for _, e := range span.Entities() {
			store, row := s.position().Locate(e)
			s.xs, s.ys = append(s.xs, numberAt(store, s.X, row)), append(s.ys, numberAt(store, s.Y, row))
		}
		s.Points.Add(span.Entities(), s.xs, s.ys)
	}
	s.Points.Build()
}
