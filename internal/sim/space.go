package sim

import (
	"slices"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/slack"
	"github.com/ncsrun/ncs/spatial"
)

// Space is a declared neighbour index. It is brought up to date only when it is
// asked: member by member if it knows what has changed, and otherwise by a rebuild.
// moves.go has how it comes to know.
type Space struct {
	Declaration
	// Query selects the members. Its first view holds X and Y; the others are
	// passed to the body of a near loop.
	Query *Query
	X, Y  *Field
	// Points is the index as it was last left. Use Index.
	Points *spatial.Space
	// MakeCallable turns a cursor into a Lua function.
	MakeCallable func(*Cursor)

	// pending is what the index lacks. A pass's own changes wait in duringPass
	// until it ends, because a pass sees the space as it was at its start.
	pending, duringPass changeList
	members             int // at the last rebuild
	// version is that of the first component when all its changes were known.
	version uint64
	// frozen is set once the index is as it stood when this pass began.
	frozen bool

	// loops are the latest calls of Near, whose memory it reuses.
	loops      [4]*Neighbours
	oldestLoop int

	cancels []func()
	spans   slack.Buffer[ecs.Span]
}

// changeList is the entities that may have joined, left or moved, some perhaps twice.
type changeList struct {
	entities slack.Buffer[ecs.Entity]
	// incomplete is set if there are others, so that only a rebuild will do.
	incomplete bool
}

func (l *changeList) reset() {
	l.entities.Reset()
	l.incomplete = false
}

// add gives up on the list once a rebuild is quicker than going through it.
func (l *changeList) add(e ecs.Entity, members int) {
	listed := l.entities.Items
	if l.incomplete = l.incomplete || len(listed) > 64+members/8; l.incomplete {
		return
	}
	// A write to x mostly comes right before one to y.
	if len(listed) == 0 || listed[len(listed)-1] != e {
		l.entities.Items = append(listed, e)
	}
}

// Describe names it in messages.
func (s *Space) Describe() string { return "the space " + s.Name }

func (s *Space) position() *ecs.Component { return s.Query.Views[0].Component.Stored }

func (s *Space) bind(w *Simulation) {
	s.pending.incomplete = true
	clear(s.loops[:])
	watched := slices.Concat(s.Query.With, s.Query.Without, s.Query.Any)
	for _, view := range s.Query.Views {
		watched = append(watched, view.Component)
	}
	changed := func(e ecs.Entity) { s.noteChange(w, e) }
	for _, c := range watched {
		s.cancels = append(s.cancels, w.Store.Track(c.Stored, changed, changed))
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

// noteChange records that e may have joined, left or moved.
func (s *Space) noteChange(w *Simulation, e ecs.Entity) {
	if w.InPass() {
		s.duringPass.add(e, s.members)
	} else {
		s.pending.add(e, s.members)
	}
}

// Member reports whether e belongs in the space now. O(terms).
func (s *Space) Member(w *Simulation, e ecs.Entity) bool { return s.Query.stored(w).Matches(e, 0) }

// Index returns the members as they are now, or in a pass as they stood when the
// outermost pass began. The result may be asked from several goroutines.
func (s *Space) Index(w *Simulation) *spatial.Space {
	if s.frozen {
		return s.Points
	}
	w.BeginKnownChange()
	defer w.EndKnownChange()
	undo := w.moves.undo.Items
	for i := range slices.Backward(undo) {
		undo[i].swap()
	}
	if s.pending.incomplete {
		s.rebuild(w)
	} else {
		s.patch(w)
	}
	s.pending.reset()
	s.frozen = w.InPass()
	for i := range undo {
		undo[i].swap()
	}
	return s.Points
}

func (s *Space) patch(w *Simulation) {
	query := s.Query.stored(w)
	s.eachPosition(w, Segment{Entities: s.pending.entities.Items}, func(entities []ecs.Entity, xs, ys []float64) {
		for i, e := range entities {
			if query.Matches(e, 0) {
				s.Points.Set(e, xs[i], ys[i])
			} else {
				s.Points.Remove(e)
			}
		}
	})
}

func (s *Space) rebuild(w *Simulation) {
	s.Points.Reset()
	s.spans.Items, s.members = s.Query.stored(w).Spans(0, s.spans.Reset()), 0
	for _, span := range s.spans.Items {
		s.members += span.Len()
		s.eachPosition(w, Segment{Span: span, Entities: span.Entities()}, s.Points.Add)
	}
	s.Points.Build()
}

// positionBatch is where coordinates are gathered if they cannot be read in place.
type positionBatch struct {
	tables [256]ecs.TableID
	rows   [256]uint32
	xs, ys [256]float64
}

// eachPosition gives a segment's coordinates in runs. Those of an entity that
// lacks the component mean nothing.
func (s *Space) eachPosition(w *Simulation, segment Segment, visit func(entities []ecs.Entity, xs, ys []float64)) {
	position, b := s.position(), &w.moves.batch
	if segment.Table != nil && s.X.Kind == ecs.Float64 && s.Y.Kind == ecs.Float64 {
		if store := position.In(segment.Table); store != nil {
			visit(segment.Entities, ecs.Column[float64](store, s.X.Number)[segment.Start:segment.End],
				ecs.Column[float64](store, s.Y.Number)[segment.Start:segment.End])
			return
		}
	}
	for entities := range slices.Chunk(segment.Entities, len(b.rows)) {
		position.LocateAll(entities, b.tables[:], b.rows[:])
		for i := range entities {
			if store := position.At(b.tables[i]); store != nil {
				b.xs[i], b.ys[i] = numberAt(store, s.X, int(b.rows[i])), numberAt(store, s.Y, int(b.rows[i]))
			}
		}
		visit(entities, b.xs[:len(entities)], b.ys[:len(entities)])
	}
}

func numberAt(store *ecs.Store, field *Field, row int) float64 {
	if field.Kind == ecs.Float64 {
		return *float64At(store, field, row)
	}
	return field.Kind.Number(store.Get(field.Number, row))
}

// trimSpaces gives back the memory that spaces have not needed for a while.
func (w *Simulation) trimSpaces() {
	for _, s := range w.script.Spaces {
		if s.pending.incomplete {
			// The next question rebuilds the index, so what it holds now is of no use.
			s.Points.Reset()
			s.Points.Build()
		}
		s.Points.Trim()
		s.spans.Trim()
		s.duringPass.entities.Trim()
		if s.pending.incomplete || len(s.pending.entities.Items) == 0 {
			s.pending.entities.Trim()
		}
	}
	w.moves.undo.Trim()
	w.moves.before.Trim()
}
