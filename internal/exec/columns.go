package exec

import (
	"slices"
	"unsafe"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/compiler/ir"
	"github.com/ncsrun/ncs/internal/compiler/kernel"
	"github.com/ncsrun/ncs/internal/prefetch"
	"github.com/ncsrun/ncs/internal/sim"
)

// A placement is where a batch's rows of one component are.
type placement struct {
	// store is set if it holds the rows of all lanes.
	store *ecs.Store
	// inPlace is set if those rows are consecutive from start.
	inPlace bool
	start   int
	tables  []ecs.TableID
	rows    []uint32
	// marked is the store whose writes were last reported in this wave.
	marked *ecs.Store
}

func newPlacement() placement {
	return placement{tables: make([]ecs.TableID, ir.Lanes), rows: make([]uint32, ir.Lanes)}
}

// at returns one lane's store, which is nil if it lacks the component.
func (p *placement) at(c *kernel.Component, lane int) (*ecs.Store, int) {
	switch {
	case p.inPlace:
		return p.store, p.start + lane
	case p.store != nil:
		return p.store, int(p.rows[lane])
	}
	return c.Stored.At(p.tables[lane]), int(p.rows[lane])
}

// usesBuffers reports whether a component needs some even when its rows are in place.
func usesBuffers(c *kernel.Component) bool {
	return c.Present >= 0 || c.Written >= 0 || slices.ContainsFunc(c.Columns, func(column kernel.Column) bool { return column.Field.Kind == ecs.String })
}

func (w *worker) locate() {
	if !w.isLocated {
		w.shared, w.isLocated = w.run.pass.World.Store.LocateAll(w.entities, w.archetypes.tables, w.archetypes.rows), true
	}
}

func (w *worker) place(c *kernel.Component, p *placement, segment *sim.Segment, offset int) {
	if segment.Table != nil && len(w.offsets) == 0 {
		if p.store = c.Stored.In(segment.Table); p.store != nil {
			p.inPlace, p.start = true, segment.Start+offset
			return
		}
	}
	p.inPlace = false
	if !c.Stored.Sparse() {
		w.locate()
		p.store, p.tables, p.rows = c.Stored.At(w.shared), w.archetypes.tables, w.archetypes.rows
		return
	}
	if p.rows == nil {
		*p = newPlacement()
	}
	p.store = c.Stored.At(c.Stored.LocateAll(w.entities, p.tables, p.rows))
}

// prefetch asks for scattered rows ahead of their use, so that the cache misses overlap.
func (p *placement) prefetch(c *kernel.Component, n int) {
	if p.inPlace || p.store == nil {
		return
	}
	for _, column := range c.Columns {
		if column.Field.Kind != ecs.String {
			prefetch.At(p.store.Base(column.Field.Number), column.Size, p.rows[:n])
		}
	}
}

// gather points the kernel's columns at the store, or fills copies of them.
func (w *worker) gather(c *kernel.Component, p *placement) {
	for i := range c.Columns {
		switch column := &c.Columns[i]; {
		case column.Field.Kind == ecs.String:
			w.gatherStrings(c, column, p)
		case p.inPlace:
			// The segment's rows are in this store.
			w.frame.Columns[column.Index] = unsafe.Add(p.store.Base(column.Field.Number), uintptr(p.start)*column.Size)
		default:
			// A thread may have to put back even what it only stores.
			if w.buffer(column.Index); column.Loads || w.share != nil && w.kernel.canExit {
				w.transfer(c, column, p, len(w.entities), false)
			}
		}
	}
	if c.Written >= 0 {
		w.buffer(c.Written)
	}
	if c.Present >= 0 {
		present := w.buffer(c.Present)
		for lane := range present {
			store, _ := p.at(c, lane)
			present[lane] = ir.Mask(store != nil)
		}
	}
}

func (w *worker) gatherStrings(c *kernel.Component, column *kernel.Column, p *placement) {
	words := w.buffer(column.Index)
	var last *ecs.Store
	var texts []string
	for lane := range words {
		store, row := p.at(c, lane)
		if store == nil {
			continue
		}
		if store != last {
			last, texts = store, ecs.Column[string](store, column.Field.Number)
		}
		words[lane] = w.thread.StringWord(texts[row])
	}
}

// scatter copies back the first n lanes of what was gathered.
func (w *worker) scatter(c *kernel.Component, p *placement, n int) {
	for i := range c.Columns {
		if column := &c.Columns[i]; column.Stores && !p.inPlace {
			w.transfer(c, column, p, n, true)
		}
	}
}

// transfer copies n cells from the rows to a buffer, or back. The buffer has room
// for a batch of any size of cell.
func (w *worker) transfer(c *kernel.Component, column *kernel.Column, p *placement, n int, back bool) {
	switch cells := w.frame.Columns[column.Index]; column.Size {
	case 8:
		transfer(c, column.Field.Number, p, unsafe.Slice((*uint64)(cells), n), back)
	case 4:
		transfer(c, column.Field.Number, p, unsafe.Slice((*uint32)(cells), n), back)
	default:
		transfer(c, column.Field.Number, p, unsafe.Slice((*uint8)(cells), n), back)
	}
}

// The rows come from the world's index, and T has the column's size.
func transfer[T uint8 | uint32 | uint64](c *kernel.Component, field int, p *placement, lanes []T, back bool) {
	rows := p.rows[:len(lanes)]
	cell := func(base unsafe.Pointer, lane int) *T {
		return (*T)(unsafe.Add(base, uintptr(rows[lane])*unsafe.Sizeof(T(0))))
	}
	switch {
	case p.store != nil && back:
		base := p.store.Base(field)
		for lane, x := range lanes {
			*cell(base, lane) = x
		}
	case p.store != nil:
		base := p.store.Base(field)
		for lane := range lanes {
			lanes[lane] = *cell(base, lane)
		}
	default:
		for lane, table := range p.tables[:len(lanes)] {
			if store := c.Stored.At(table); store == nil {
				lanes[lane] = 0
			} else if at := cell(store.Base(field), lane); back {
				*at = lanes[lane]
			} else {
				lanes[lane] = *at
			}
		}
	}
}

// markWritten tells the store of the writes of the first n lanes.
func (w *worker) markWritten(c *kernel.Component, p *placement, n int) {
	// Without a watcher, one mark stands for all writes to a store.
	watched := c.Stored.Watched()
	switch {
	case !watched && p.store != nil && p.store == p.marked:
	case p.inPlace && c.Written < 0:
		w.mark(p.store, p.start, p.start+n, watched)
		p.marked = p.store
	default:
		for _, lane := range w.lanesIn(c.Written, n) {
			store, row := p.at(c, int(lane))
			if w.mark(store, row, row+1, watched); !watched && p.store != nil {
				p.marked = store
				return
			}
		}
	}
}

// mark reports a write. A watcher must not hear of one that may yet be undone.
func (w *worker) mark(store *ecs.Store, start, end int, watched bool) {
	switch {
	case watched && w.share != nil && w.kernel.canExit:
		w.share.marks = append(w.share.marks, mark{store, start, end})
	case end == start+1:
		store.MarkChanged(start)
	default:
		store.MarkRun(start, end)
	}
}
