package picture

import (
	"math"
	"math/bits"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/scene"
)

// batchRows is how many entities are read at a time, a field after a field.
const batchRows = 1024

// layerRows reads the entities of one layer, until the world next changes.
type layerRows struct {
	layer *scene.Layer
	runs  []run
	count int
	paint painter

	x, y, size, frame, angle, flip, color, image, text column

	listed  []ecs.Entity
	members [batchRows]ecs.Entity
	flips   [batchRows]bool
}

// A run is rows that lie side by side in a table from first on, or without one, entities from anywhere.
type run struct {
	entities []ecs.Entity
	table    *ecs.Table
	first    int
}

// A column reads one field of a batch.
type column struct {
	scene.Field
	kind ecs.Kind
	// otherwise is the number of an entity that lacks the component.
	otherwise float64
	scratch   [batchRows]float64
}

func (c *column) follow(field scene.Field, otherwise float64) {
	if c.Field, c.otherwise = field, otherwise; field.Component != nil {
		c.kind = field.Definition().Kind
		return
	}
	for i := range c.scratch {
		c.scratch[i] = otherwise
	}
}

// store is nil unless its rows are those of the batch.
func (c *column) store(batch run) *ecs.Store {
	if batch.table == nil {
		return nil
	}
	return c.Component.In(batch.table)
}

func (c *column) datum(batch run, i int) (ecs.Datum, bool) {
	store, row := c.store(batch), batch.first+i
	if store == nil {
		store, row = c.Component.Locate(batch.entities[i])
	}
	if store == nil {
		return ecs.Datum{}, false
	}
	return store.Get(c.Number, row), true
}

// numbers holds until its next call. An enum counts from 1.
func (c *column) numbers(batch run) []float64 {
	numbers := c.scratch[:len(batch.entities)]
	if c.Component == nil {
		return numbers
	}
	var base float64
	if c.kind == ecs.Enum {
		base = 1
	}
	if store := c.store(batch); store != nil {
		switch c.kind {
		case ecs.Float64:
			return ecs.Column[float64](store, c.Number)[batch.first:][:len(numbers)]
		case ecs.Float32:
			return widen(numbers, ecs.Column[float32](store, c.Number)[batch.first:], base)
		case ecs.Int32:
			return widen(numbers, ecs.Column[int32](store, c.Number)[batch.first:], base)
		case ecs.Uint8, ecs.Enum:
			return widen(numbers, ecs.Column[uint8](store, c.Number)[batch.first:], base)
		}
	}
	for i := range numbers {
		numbers[i] = c.otherwise
		if datum, present := c.datum(batch, i); present {
			numbers[i] = base + c.kind.Number(datum)
		}
	}
	return numbers
}

// flags is numbers for the flips. It holds until its next call.
func (r *layerRows) flags(batch run) []bool {
	flips := r.flips[:len(batch.entities)]
	if r.flip.Component == nil {
		return flips
	}
	if store := r.flip.store(batch); store != nil {
		return ecs.Column[bool](store, r.flip.Number)[batch.first:][:len(flips)]
	}
	for i := range flips {
		datum, _ := r.flip.datum(batch, i)
		flips[i] = datum.Bits != 0
	}
	return flips
}

func widen[T float32 | int32 | uint8](to []float64, from []T, base float64) []float64 {
	for i, value := range from[:len(to)] {
		to[i] = base + float64(value)
	}
	return to
}

// gather turns to a layer. It costs O(tables) for a query of table components,
// and otherwise what listing its matches or its arena does.
func (r *layerRows) gather(layer *scene.Layer) {
	r.layer, r.runs, r.count = layer, r.runs[:0], 0
	for i := range r.flips {
		r.flips[i] = layer.Flip
	}
	r.x.follow(layer.X, math.NaN())
	r.y.follow(layer.Y, math.NaN())
	r.size.follow(layer.SizeBy, layer.Size)
	r.frame.follow(layer.FrameBy, layer.Frame)
	r.angle.follow(layer.AngleBy, layer.Angle)
	r.flip.Field, r.color.Field, r.image.Field, r.text.Field = layer.FlipBy, layer.ColorBy, layer.ImageBy, layer.TextBy
	if layer.ColorBy.Component != nil {
		r.color.follow(layer.ColorBy, math.NaN())
		r.paint.reset(layer.ColorBy.Definition())
	}
	switch {
	case layer.Arena != nil:
		r.listed = layer.Arena.AppendTo(r.listed[:0])
		r.runs = append(r.runs, run{entities: r.listed})
	case layer.Query.Whole():
		for _, table := range layer.Query.Tables() {
			r.runs = append(r.runs, run{entities: table.Entities(), table: table})
		}
	default:
		r.listed = layer.Query.Entities(layer.Since, r.listed[:0])
		r.runs = append(r.runs, run{entities: r.listed})
	}
	for _, run := range r.runs {
		r.count += len(run.entities)
	}
}

// A sample is read in blocks of one cache line, and a sweep reads about sweepRows.
const blockRows, sweepRows = 8, 1024

// walk visits batches of entities, and returns how many rows it read. Visit says how
// many of a batch it found in view. A sample goes in sweeps that each spread evenly over
// the rows and fall between the earlier ones, so stopping after any sweep is fair, and
// gives nearly the same entities next time. It stops at enough of them or effort rows.
func (r *layerRows) walk(enough, effort int, visit func(batch run) int) (read int) {
	depth, block := 0, batchRows
	if r.count > min(enough, effort, r.layer.Most) {
		depth, block = bits.Len(uint((r.count-1)/sweepRows)), blockRows
	}
	stride, found, room := block<<depth, 0, r.layer.Most
	for sweep := uint(0); sweep < 1<<depth && found < enough && read < effort; sweep++ {
		start := block * int(bits.Reverse(sweep)>>(bits.UintSize-depth))
		for _, whole := range r.runs {
			for ; start < len(whole.entities); start += stride {
				batch := run{whole.entities[start:min(start+block, len(whole.entities))], whole.table, start}
				if read += len(batch.entities); r.layer.Arena != nil {
					batch.entities = r.matching(batch.entities)
				}
				batch.entities = batch.entities[:min(len(batch.entities), room)]
				found += visit(batch)
				if room -= len(batch.entities); room == 0 {
					return r.count
				}
			}
			start -= (len(whole.entities) + block - 1) / block * block
		}
	}
	return read
}

func (r *layerRows) matching(members []ecs.Entity) []ecs.Entity {
	matches := r.members[:0]
	for _, e := range members {
		if r.layer.Query.Matches(e, r.layer.Since) {
			matches = append(matches, e)
		}
	}
	return matches
}

// smallest is the size that an entity must exceed to be drawn. A size of 0 from
// the layer means the least that can be seen; from a field, nothing.
func (r *layerRows) smallest() float64 {
	if r.size.Component != nil {
		return 0
	}
	return -1
}

// survey finds the extent of the layer, and teaches the painter the range of its colour field.
func (r *layerRows) survey(effort int) Box {
	box, smallest, aspect := nowhere, r.smallest(), 1.0
	if r.layer.Image != nil {
		_, _, frame := scene.Frames(r.layer.Image, r.layer.FrameSize)
		aspect = float64(frame.Y) / float64(frame.X)
	}
	r.walk(effort, effort, func(batch run) (found int) {
		ys, sizes := r.y.numbers(batch), r.size.numbers(batch)
		var shades []float64
		if r.ramped() {
			shades = r.color.numbers(batch)
		}
		for i, x := range r.x.numbers(batch) {
			if y, radius := ys[i], sizes[i]/2; sizes[i] > smallest && sizes[i] <= farthest && touches(&Everywhere, x, y, radius) {
				box = join(box, Box{Left: x - radius, Top: y - radius*aspect, Right: x + radius, Bottom: y + radius*aspect})
				if found++; shades != nil {
					r.paint.learn(shades[i])
				}
			}
		}
		return found
	})
	return box
}

// ramped reports whether the colours depend on the range of a field.
func (r *layerRows) ramped() bool { return r.color.Component != nil && r.color.kind.Numeric() }
