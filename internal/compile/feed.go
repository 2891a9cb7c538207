package compile

import (
	"unsafe"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/kernel"
	"github.com/ncsrun/ncs/internal/sim"
)

// A feed supplies the columns of one of the visited entity's components.
type feed struct {
	component *sim.Component
	// required is set if every visited entity has the component.
	required bool
	columns  []feedColumn
	// present is a column of masks for the lanes that have it, or -1.
	present int
	// written is a column that gets masks for the lanes that wrote to it. It is
	// -1 when all lanes or none do, as writes tells.
	written int
	writes  bool
	wrote   *variable
}

type feedColumn struct {
	field         *sim.Field
	index         int
	size          uintptr
	loads, stores bool
}

func (c *compiler) feed(component *sim.Component) *feed {
	for _, f := range c.feeds {
		if f.component == component {
			return f
		}
	}
	f := &feed{component: component, present: -1, written: -1, wrote: c.newVariable(0, func() value { return boolean(c.False) })}
	c.feeds = append(c.feeds, f)
	return f
}

func (f *feed) addField(c *compiler, field *sim.Field) (column int) {
	element := elements[field.Kind] // a ref is loaded as raw bits
	column = c.NewColumn(kernel.Column{Name: field.String(), Element: element})
	f.columns = append(f.columns, feedColumn{field: field, index: column, size: element.Size()})
	return column
}

func (f *feed) presence(c *compiler) kernel.Value {
	if f.required {
		return c.True
	}
	if f.present < 0 {
		f.present = c.NewColumn(kernel.Column{Name: "has(" + f.component.Name + ")"})
	}
	return c.Load(f.present)
}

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

// at returns one lane's store, which is nil if it lacks the component.
func (p *placement) at(f *feed, lane int) (*ecs.Store, int) {
	switch {
	case p.inPlace:
		return p.store, p.start + lane
	case p.store != nil:
		return p.store, int(p.rows[lane])
	}
	return f.component.Stored.At(p.tables[lane]), int(p.rows[lane])
}

// connect points the kernel's columns at the store, or fills copies of them.
func (f *feed) connect(s *station, p *placement, n int) {
	for i := range f.columns {
		column := &f.columns[i]
		if p.inPlace {
			// The segment's rows are in this store.
			s.frame.Columns[column.index] = unsafe.Add(p.store.Base(column.field.Number), uintptr(p.start)*column.size)
			continue
		}
		cells := unsafe.Pointer(s.buffer(column.index))
		s.frame.Columns[column.index] = cells
		if column.loads || s.share != nil { // a crew keeps what it overwrites
			f.transfer(column, p, cells, n, false)
		} else if p.store != nil {
			kernel.Touch(p.store.Base(column.field.Number), column.size, p.rows[:n])
		}
	}
	if f.present >= 0 {
		present := s.buffer(f.present)
		for lane := range n {
			store, _ := p.at(f, lane)
			present[lane] = kernel.Mask(store != nil)
		}
	}
}

// transfer copies n cells from the rows to the lanes, or back. The cells are a
// station's buffer, which has room for a batch of any size of cell.
func (f *feed) transfer(column *feedColumn, p *placement, cells unsafe.Pointer, n int, back bool) {
	switch column.size {
	case 8:
		transfer(f, column, p, unsafe.Slice((*uint64)(cells), n), back)
	case 4:
		transfer(f, column, p, unsafe.Slice((*uint32)(cells), n), back)
	default:
		transfer(f, column, p, unsafe.Slice((*uint8)(cells), n), back)
	}
}

// The rows come from the world's index, and T has the column's size.
func transfer[T uint8 | uint32 | uint64](f *feed, column *feedColumn, p *placement, lanes []T, back bool) {
	rows := p.rows[:len(lanes)]
	cell := func(base unsafe.Pointer, lane int) *T {
		return (*T)(unsafe.Add(base, uintptr(rows[lane])*unsafe.Sizeof(T(0))))
	}
	switch {
	case p.store != nil && back:
		base := p.store.Base(column.field.Number)
		for lane, x := range lanes {
			*cell(base, lane) = x
		}
	case p.store != nil:
		base := p.store.Base(column.field.Number)
		for lane := range lanes {
			lanes[lane] = *cell(base, lane)
		}
	default:
		for lane, table := range p.tables[:len(lanes)] {
			if store := f.component.Stored.At(table); store == nil {
				lanes[lane] = 0
			} else if at := cell(store.Base(column.field.Number), lane); back {
				*at = lanes[lane]
			} else {
				lanes[lane] = *at
			}
		}
	}
}

// scatter copies back the first n lanes of what was gathered.
func (f *feed) scatter(s *station, p *placement, n int) {
	for i := range f.columns {
		if column := &f.columns[i]; column.stores && !p.inPlace {
			f.transfer(column, p, s.frame.Columns[column.index], n, true)
		}
	}
}

// commit completes the writes of the first n lanes, and reports them.
func (f *feed) commit(s *station, p *placement, n int) {
	f.scatter(s, p, n)
	watched := f.component.Stored.Watched()
	switch {
	case !watched && p.store != nil && p.store == p.marked:
		// Without a watcher, one mark stands for all writes to a store.
	case p.inPlace && f.written < 0:
		s.mark(p.store, p.start, p.start+n, watched)
		p.marked = p.store
	default:
		f.markLanes(s, p, n, watched)
	}
}

func (f *feed) markLanes(s *station, p *placement, n int, watched bool) {
	var written *kernel.Register
	if f.written >= 0 {
		written = s.buffer(f.written)
	}
	for lane := range n {
		if written != nil && written[lane] == 0 {
			continue
		}
		store, row := p.at(f, lane)
		if s.mark(store, row, row+1, watched); !watched && p.store != nil {
			p.marked = store
			return
		}
	}
}
