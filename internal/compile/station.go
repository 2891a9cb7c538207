package compile

import (
	"unsafe"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/compile/heap"
	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/sim"
	"github.com/ncsrun/ncs/spatial"
)

// A worker is what one goroutine needs, whichever kernel it runs.
type worker struct {
	run   *run
	words *heap.Words
	cache *heap.Cache
	log   effectLog
	// undos takes back the serial writes of the lane undoLane.
	undos       []undo
	undoLane    int
	speculation speculation
	// hits holds the neighbours of a batch, or of the serial lane hitsLane.
	hits     spatial.Hits
	hitsLane int
	pending  []pendingChange
	holders  []ecs.Entity
	// calculator is made at its first use.
	calculator *calculator
	located    struct {
		entities [kernel.Lanes]ecs.Entity
		tables   [kernel.Lanes]ecs.TableID
		rows     [kernel.Lanes]uint32
	}
	// journeys holds the arguments of a call to a grid, without the lanes that are off.
	journeys [4][kernel.Lanes]float64
}

func workerOf(call *kernel.Call) *worker { return call.Frame.Local.(*worker) }

// An undo is the old content of a cell, a view's field or a table's key, or else
// a reserved entity.
type undo struct {
	cell  *uint64
	view  sim.View
	field *sim.Field
	entry heap.Before
	old   uint64
}

func (w *worker) remember(call *kernel.Call, u undo) {
	if lane := call.Frame.Lane(); lane != w.undoLane {
		w.undos, w.undoLane = w.undos[:0], lane
	}
	// A loop that assigns one place again and again needs only the first.
	for i := max(0, len(w.undos)-8); i < len(w.undos); i++ {
		if e := &w.undos[i]; e.cell == u.cell && e.entry.Key == u.entry.Key && e.entry.Table == u.entry.Table && e.field == u.field && e.view == u.view {
			return
		}
	}
	w.undos = append(w.undos, u)
}

// rollBack takes back what a lane wrote, so that the interpreter can start it afresh.
func (w *worker) rollBack(lane int) {
	for i := len(w.undos) - 1; i >= 0 && lane == w.undoLane; i-- {
		switch u := &w.undos[i]; {
		case u.cell != nil:
			*u.cell = u.old
		case u.field != nil:
			w.run.fail(u.view.SetDatum(w.run.world, u.field, datumOf(w.words, u.field, u.old)))
		case u.view.Entity != 0:
			w.run.store.Unreserve(u.view.Entity)
		default:
			w.cache.Undo(u.entry)
		}
	}
	w.undos = w.undos[:0]
}

// A batch is consecutive entities of one segment: up to kernel.Lanes, unless the kernel streams.
type batch struct {
	segment      *sim.Segment
	offset, size int
	// before counts the pass's entities ahead of it.
	before int
}

// A station is where one worker runs one kernel.
type station struct {
	*worker
	kernel *compiled
	frame  *kernel.Frame
	// speculative runs a serial kernel as a vector, on the same columns. It may be nil.
	speculative *kernel.Frame
	buffers     []*kernel.Register
	placements  []placement

	// entities are the batch's lanes. If the pass's filter dropped some, offsets
	// gives each lane's place in the batch.
	entities []ecs.Entity
	offsets  []int
	kept     [kernel.Lanes]ecs.Entity
	// share is set while the station is one of a crew.
	share *share
	// follows is the batch that slide could take next, if it has a segment.
	follows batch
	// archetypes locates the lanes once for all table components.
	archetypes placement
	shared     ecs.TableID
	isLocated  bool
}

func newPlacement() placement {
	return placement{tables: make([]ecs.TableID, kernel.Lanes), rows: make([]uint32, kernel.Lanes)}
}

func (k *compiled) newStation(w *worker) *station {
	s := &station{worker: w, kernel: k, frame: k.plan.NewFrame(), archetypes: newPlacement(), placements: make([]placement, len(k.feeds))}
	s.frame.Local, s.frame.Stopped = w, s.givenUp
	if k.speculative != nil {
		s.speculative = k.speculative.NewFrame()
		s.speculative.Local, s.speculative.Columns = w, s.frame.Columns
	}
	s.buffers = make([]*kernel.Register, len(s.frame.Columns))
	for _, f := range k.feeds {
		if f.written >= 0 {
			s.buffer(f.written)
		}
	}
	return s
}

// buffer returns a column's own memory, which the frame uses until told otherwise.
func (s *station) buffer(column int) *kernel.Register {
	if s.buffers[column] == nil {
		s.buffers[column] = new(kernel.Register) // a word for each lane, so cells of any size fit
		s.frame.Columns[column] = unsafe.Pointer(s.buffers[column])
	}
	return s.buffers[column]
}

// compute runs a batch, and returns how many lanes finished and why the next exits.
func (s *station) compute(b batch) (finished, exit int) {
	if s.canSlide(b) {
		s.slide(b)
	} else {
		s.connect(b)
	}
	if s.follows.offset += b.size; len(s.entities) == 0 {
		return 0, kernel.NoTrap
	}
	n := len(s.entities)
	// An entity is one word, and the kernel only reads this column.
	s.frame.Columns[entityColumn] = unsafe.Pointer(&s.entities[0])
	if s.kernel.usesIndex {
		indexes := s.buffer(indexColumn)
		for lane := range n {
			indexes[lane] = word(float64(b.before + lane + 1))
		}
	}
	if s.speculative != nil {
		if finished, exit, tried := s.speculate(n); tried {
			return finished, exit
		}
	}
	for _, l := range s.kernel.lookaheads {
		l.prefetch(s, n)
	}
	return s.runLanes(n)
}

// connect finds a batch's rows, and gives the kernel its columns.
func (s *station) connect(b batch) {
	s.selectLanes(b)
	s.follows = b
	if s.run.pass.Filter != nil {
		s.follows.segment = nil
	}
	n := len(s.entities)
	if n == 0 {
		return
	}
	for i, f := range s.kernel.feeds {
		s.place(f, &s.placements[i], b)
		if f.connect(s, &s.placements[i], n); !s.placements[i].inPlace || f.present >= 0 {
			s.follows.segment = nil
		}
	}
}

func (s *station) canSlide(b batch) bool {
	return b.segment == s.follows.segment && b.offset == s.follows.offset
}

// slide is connect for the rows straight after those of the last batch, all in place.
func (s *station) slide(b batch) {
	step := len(s.entities)
	s.entities = b.segment.Entities[b.offset:][:b.size]
	for i, f := range s.kernel.feeds {
		s.placements[i].start += step
		for k := range f.columns {
			column := &s.frame.Columns[f.columns[k].index]
			// The next rows of the segment follow in the same store.
			*column = unsafe.Add(*column, uintptr(step)*f.columns[k].size)
		}
	}
}

func (s *station) runLanes(n int) (finished, exit int) {
	s.hits.Reset()
	s.undos, s.pending = s.undos[:0], s.pending[:0]
	if finished, exit = s.frame.Run(n); exit != kernel.NoTrap {
		s.rollBack(finished)
	}
	return finished, exit
}

func (s *station) selectLanes(b batch) {
	s.entities, s.offsets, s.isLocated = b.segment.Entities[b.offset:][:b.size], s.offsets[:0], false
	filter := s.run.pass.Filter
	if filter == nil {
		return
	}
	if s.locate(); s.shared != 0 && s.run.wholeTables && filter.Matches(s.entities[0], 0) {
		return
	}
	kept := s.kept[:0]
	for offset, e := range s.entities {
		if filter.Matches(e, 0) {
			kept, s.offsets = append(kept, e), append(s.offsets, offset)
		}
	}
	s.entities, s.isLocated = kept, len(kept) == len(s.entities)
}

// passed returns how many of a batch's entities come before its exit.
func (s *station) passed(b batch, finished, exit int) int {
	switch {
	case exit == kernel.NoTrap:
		return b.size
	case len(s.offsets) > 0:
		return s.offsets[finished]
	}
	return finished
}

func (s *station) locate() {
	if !s.isLocated {
		s.shared, s.isLocated = s.run.store.LocateAll(s.entities, s.archetypes.tables, s.archetypes.rows), true
	}
}

func (s *station) place(f *feed, p *placement, b batch) {
	component := f.component.Stored
	if table := b.segment.Table; table != nil && len(s.offsets) == 0 {
		if p.store = component.In(table); p.store != nil {
			p.inPlace, p.start = true, b.segment.Start+b.offset
			return
		}
	}
	p.inPlace = false
	if !component.Sparse() {
		s.locate()
		p.store, p.tables, p.rows = component.At(s.shared), s.archetypes.tables, s.archetypes.rows
		return
	}
	if p.rows == nil {
		*p = newPlacement()
	}
	p.store = component.At(component.LocateAll(s.entities, p.tables, p.rows))
}

// commit writes the fields of the first n lanes.
func (s *station) commit(n int) {
	if n == 0 {
		return
	}
	s.frame.Commit(n)
	for i, f := range s.kernel.feeds {
		if f.writes {
			f.commit(s, &s.placements[i], n)
		}
	}
}
