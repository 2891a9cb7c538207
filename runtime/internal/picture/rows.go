package picture

import (
	"image/color"
	"math"
	"math/bits"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/scene"
)

// A mark is one entity as it is drawn. Its size is a width in world units.
type mark struct {
	entity     ecs.Entity
	x, y, size float64
	color      color.NRGBA
}

// layerRows is the entities of one layer, until the world next changes.
type layerRows struct {
	layer *scene.Layer
	runs  []run
	rows  int
	paint painter
}

// A run is a table's rows, or a list of entities from anywhere.
type run struct {
	entities          []ecs.Entity
	x, y, size, color column
}

// A column reads one field for the entities of a run.
type column struct {
	scene.Field
	kind   ecs.Kind
	store  *ecs.Store // set if its rows are those of the run
	floats []float64  // the same, if it holds float64
}

func newColumn(field scene.Field, table *ecs.Table) column {
	c := column{Field: field}
	if field.Component == nil {
		return c
	}
	if c.kind = field.Definition().Kind; table != nil {
		c.store = field.Component.In(table)
	}
	if c.store != nil && c.kind == ecs.Float64 {
		c.floats = ecs.Column[float64](c.store, field.Number)
	}
	return c
}

func (c *column) datum(e ecs.Entity, row int) (ecs.Datum, bool) {
	store := c.store
	if store == nil && c.Component != nil {
		store, row = c.Component.Locate(e)
	}
	if store == nil {
		return ecs.Datum{}, false
	}
	return store.Get(c.Number, row), true
}

func (c *column) number(r *run, row int, fallback float64) float64 {
	if c.floats != nil {
		return c.floats[row]
	}
	if c.Component != nil {
		if datum, present := c.datum(r.entities[row], row); present {
			return c.kind.Number(datum)
		}
	}
	return fallback
}

// gather costs O(tables) for a query of table components, and otherwise what
// listing its matches or its arena does. It lists them in the memory of scratch.
func gather(layer *scene.Layer, scratch *[]ecs.Entity) *layerRows {
	c := &layerRows{layer: layer, paint: newPainter(layer)}
	add := func(entities []ecs.Entity, table *ecs.Table) {
		c.rows += len(entities)
		c.runs = append(c.runs, run{
			entities, newColumn(layer.X, table), newColumn(layer.Y, table),
			newColumn(layer.SizeBy, table), newColumn(layer.ColorBy, table),
		})
	}
	switch {
	case layer.Arena != nil:
		*scratch = layer.Arena.AppendTo((*scratch)[:0])
		add(*scratch, nil)
	case layer.Query.Whole():
		for _, table := range layer.Query.Tables() {
			add(table.Entities(), table)
		}
	default:
		*scratch = layer.Query.Entities(layer.Since, (*scratch)[:0])
		add(*scratch, nil)
	}
	return c
}

// Rows are read in blocks of one cache line, and a sweep reads about sweepRows.
const blockRows, sweepRows = 8, 1024

// walk visits the marks that touch view, and returns how many rows it read. It
// goes in sweeps that each spread evenly over the rows and fall between the
// earlier ones, so stopping after any sweep leaves a fair sample, and nearly
// the same one next time. It stops once it has found enough or read effort rows.
func (c *layerRows) walk(view Box, enough, effort int, visit func(mark)) (read int) {
	depth := 0
	if c.rows > min(enough, effort, c.layer.Most) {
		depth = bits.Len(uint((c.rows - 1) / sweepRows))
	}
	stride, found, matched := blockRows<<depth, 0, 0
	for sweep := uint(0); sweep < 1<<depth && found < enough && read < effort; sweep++ {
		start := blockRows * int(bits.Reverse(sweep)>>(bits.UintSize-depth))
		for i := range c.runs {
			r := &c.runs[i]
			for ; start < len(r.entities); start += stride {
				for row := start; row < min(start+blockRows, len(r.entities)); row++ {
					if matched == c.layer.Most {
						return c.rows
					}
					if read++; c.layer.Arena != nil && !c.layer.Query.Matches(r.entities[row], c.layer.Since) {
						continue
					}
					matched++
					if m, seen := c.mark(r, row, view); seen {
						found++
						visit(m)
					}
				}
			}
			start -= (len(r.entities) + blockRows - 1) / blockRows * blockRows
		}
	}
	return read
}

func (c *layerRows) mark(r *run, row int, view Box) (mark, bool) {
	x, y, size := r.x.number(r, row, math.NaN()), r.y.number(r, row, math.NaN()), r.size.number(r, row, c.layer.Size)
	// A size of 0 from the layer means the least that can be seen; from a field, nothing.
	if !view.touches(x, y, size/2) || size > farthest || size <= 0 && r.size.Component != nil {
		return mark{}, false
	}
	m := mark{r.entities[row], x, y, size, c.layer.Color}
	if datum, present := r.color.datum(m.entity, row); present {
		m.color = c.paint.color(datum)
	}
	return m, true
}

// survey finds the extent of the layer, and the range of its colour field.
func (c *layerRows) survey(effort int) Box {
	box := nowhere
	c.paint.learning = true
	c.walk(Everywhere, effort, effort, func(m mark) {
		box = box.join(Box{m.x - m.size/2, m.y - m.size/2, m.x + m.size/2, m.y + m.size/2})
	})
	c.paint.learning = false
	return box
}
