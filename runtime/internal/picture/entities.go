package picture

import (
	"image"
	"image/color"
	"math"
	"slices"
	"strconv"
	"strings"
	"unsafe"

	"github.com/ncsrun/ncs/display"
	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/scene"
)

// A sheet is the frames of an image among a list's sprites. A shape has one frame, and no sprite.
type sheet struct {
	first, frames uint32
	aspect        float64 // height over width
	reach         float64 // how far it extends from its centre, in widths
}

// A look is what all the items of one layer share.
type look struct {
	sheet
	shape display.Shape
	// drawn is false for a layer of only labels, and labelled for one without.
	drawn, labelled bool
	least           float64 // width
}

// addEntities returns about how many are in view.
func (b *Builder) addEntities(layer *scene.Layer, assets *scene.Assets) (inView int) {
	r := &b.rows
	if r.gather(layer); r.ramped() && b.request.Effort == math.MaxInt && b.request.Enough == math.MaxInt {
		r.survey(math.MaxInt)
	} else if r.ramped() {
		r.survey(SurveyRows)
	}
	l := look{
		sheet: sheet{frames: 1, aspect: 1, reach: 0.5}, shape: display.Picture, drawn: true,
		labelled: layer.Text != "" || layer.TextBy.Component != nil, least: leastWidth(r.count) * b.request.Pixel,
	}
	switch {
	case layer.Image != nil:
		l.sheet = b.addSheet(layer.Image, layer)
	case layer.ImageBy.Component != nil:
		if clear(b.sheets); b.sheets == nil {
			b.sheets = map[string]sheet{}
		}
	case layer.Shape != "":
		l.shape, l.reach = display.Shape(slices.Index(scene.Shapes, layer.Shape)), reachOf(layer, 1)
	default:
		l.drawn = false
	}
	found := 0
	read := r.walk(b.request.Enough, b.request.Effort, func(batch run) (count int) {
		if l.drawn {
			count = b.addMarks(batch, &l, assets)
		}
		if l.labelled {
			count = max(count, b.addLabels(batch, l.drawn))
		}
		found += count
		b.drain(denseRows)
		return count
	})
	return found * r.count / max(read, 1)
}

// leastWidth is in pixels. A few entities must be easy to find; millions must
// leave each other room, and then show as a density.
func leastWidth(count int) float64 { return min(4, 400/math.Sqrt(float64(count))) }

func reachOf(layer *scene.Layer, aspect float64) float64 {
	if layer.Angle != 0 || layer.AngleBy.Component != nil {
		return math.Hypot(1, aspect) / 2
	}
	return max(1, aspect) / 2
}

func (b *Builder) addSheet(picture *display.Image, layer *scene.Layer) sheet {
	columns, rows, size := scene.Frames(picture, layer.FrameSize)
	first, aspect := len(b.list.Sprites), float64(size.Y)/float64(size.X)
	for row := range rows {
		for column := range columns {
			corner := image.Pt(column*size.X, row*size.Y)
			b.list.Sprites = append(b.list.Sprites, display.Sprite{Image: picture, Rect: image.Rectangle{corner, corner.Add(size)}})
		}
	}
	return sheet{uint32(first), uint32(columns * rows), aspect, reachOf(layer, aspect)}
}

// sheetOf finds the image that an entity's field names. Without one, the sheet has no frames.
func (b *Builder) sheetOf(batch run, i int, assets *scene.Assets) sheet {
	datum, present := b.rows.image.datum(batch, i)
	path := textOf(b.rows.image.Definition(), datum)
	if !present || path == "" {
		return sheet{}
	}
	found, known := b.sheets[path]
	if !known {
		found = b.addSheet(assets.Image(path), b.rows.layer)
		b.sheets[path] = found
	}
	return found
}

// textOf is the value of a string or an enum.
func textOf(field *ecs.Field, datum ecs.Datum) string {
	if field.Kind == ecs.Enum && datum.Bits < uint64(len(field.Names)) {
		return field.Names[datum.Bits]
	}
	return datum.Text
}

// addMarks adds the sprites or shapes of a batch, and returns how many are in view.
func (b *Builder) addMarks(batch run, l *look, assets *scene.Assets) int {
	r, start := &b.rows, len(b.list.Items)
	m := marks{
		entities: batch.entities, xs: r.x.numbers(batch), ys: r.y.numbers(batch), sizes: r.size.numbers(batch),
		frames: r.frame.numbers(batch), angles: r.angle.numbers(batch), flips: r.flags(batch),
		view: b.request.View, smallest: r.smallest(), look: *l, color: r.layer.Color,
	}
	items := slices.Grow(b.list.Items, len(batch.entities))
	if r.image.Component == nil && r.color.Component == nil {
		done := 0
		if r.size.Component == nil && r.layer.Size <= farthest {
			items, done = m.appendUsual(items, r.layer.Size)
		}
		items = m.append(items, done, len(batch.entities))
	} else {
		for i := range batch.entities {
			if r.image.Component != nil {
				if m.sheet = b.sheetOf(batch, i, assets); m.sheet.frames == 0 {
					continue
				}
			}
			at := len(items)
			if items = m.append(items, i, i+1); len(items) > at {
				r.tint(&items[at], batch, i)
			}
		}
	}
	b.list.Items = items
	return len(items) - start
}

// marks is the numbers of a batch.
type marks struct {
	entities                      []ecs.Entity
	xs, ys, sizes, frames, angles []float64
	flips                         []bool
	view                          Box
	smallest                      float64
	color                         color.NRGBA
	look
}

// appendUsual is append for one size, up to the first row whose frame needs mending,
// and not at all if an angle does. A large list spends its time here.
func (m *marks) appendUsual(items []display.Item, size float64) (_ []display.Item, done int) {
	xs, radius := m.xs, size*m.reach
	left, top, right, bottom := m.view.Left-radius, m.view.Top-radius, m.view.Right+radius, m.view.Bottom+radius
	width, height := float32(max(size, m.least)), float32(max(size, m.least)*m.aspect)
	entities, ys, frames, angles, flips := m.entities[:len(xs)], m.ys[:len(xs)], m.frames[:len(xs)], m.angles[:len(xs)], m.flips[:len(xs)]
	// The room is checked once, here, which leaves the loop a register for each column.
	first := unsafe.Pointer(unsafe.SliceData(items))
	_ = items[:len(items)+len(xs)]
	end, angleSum := uintptr(len(items))*itemSize, float32(0)
	for ; done < len(xs); done++ {
		x, y := xs[done], ys[done]
		if !(x >= left && x <= right && y >= top && y <= bottom) {
			continue
		}
		// No processor converts a number that is out of range, or not a number, to a small positive one.
		frame, angle := uint64(int64(frames[done]))-1, float32(angles[done])
		if frame >= uint64(m.sheet.frames) {
			break
		}
		item := (*display.Item)(unsafe.Add(first, end))
		item.X, item.Y, item.Width, item.Height, item.Angle = x, y, width, height, angle
		item.Index = m.first + uint32(frame)
		item.Entity = entities[done]
		item.Color = m.color
		item.Shape = m.shape
		item.Flip = flips[done]
		end, angleSum = end+itemSize, angleSum+angle
	}
	if !finite(angleSum) {
		return items, 0
	}
	return items[:end/itemSize], done
}

func finite(x float32) bool { return math.Abs(float64(x)) <= math.MaxFloat32 }

const itemSize = unsafe.Sizeof(display.Item{})

// append adds the rows that are in view to items, which has room for them.
func (m *marks) append(items []display.Item, from, to int) []display.Item {
	xs := m.xs[:to]
	entities, ys, sizes, frames, angles, flips := m.entities[:to], m.ys[:to], m.sizes[:to], m.frames[:to], m.angles[:to], m.flips[:to]
	for i := from; i < len(xs); i++ {
		x, y, size := xs[i], ys[i], sizes[i]
		if !(size > m.smallest && size <= farthest && touches(&m.view, x, y, size*m.reach)) {
			continue
		}
		if size < m.least {
			size = m.least
		}
		var frame uint32
		if number := frames[i]; number >= 1 && number < 1<<53 {
			if whole := uint64(int64(number)) - 1; whole < uint64(m.sheet.frames) {
				frame = uint32(whole)
			} else {
				frame = uint32(whole % uint64(m.sheet.frames))
			}
		}
		angle := float32(angles[i])
		if !finite(angle) {
			angle = 0
		}
		items = items[:len(items)+1]
		item := &items[len(items)-1]
		item.Entity, item.X, item.Y = entities[i], x, y
		item.Width, item.Height, item.Angle = float32(size), float32(size*m.aspect), angle
		item.Color, item.Index, item.Shape, item.Flip = m.color, m.first+frame, m.shape, flips[i]
	}
	return items
}

func (r *layerRows) tint(item *display.Item, batch run, i int) {
	if r.color.Component != nil {
		if datum, present := r.color.datum(batch, i); present {
			item.Color = r.paint.color(datum)
		}
	}
}

// addLabels returns how many entities of a batch have a label in view. Over a mark
// of the layer's colour, a label is white.
func (b *Builder) addLabels(batch run, overMark bool) (count int) {
	r := &b.rows
	ys, sizes := r.y.numbers(batch), r.size.numbers(batch)
	for i, x := range r.x.numbers(batch) {
		text, start, size := r.layer.Text, len(b.text), sizes[i]
		if r.text.Component != nil {
			datum, present := r.text.datum(batch, i)
			if field := r.text.Definition(); present {
				text, b.text = textOf(field, datum), appendValue(b.text, field.Kind, datum)
			}
		}
		// No letter is much wider than the size of its font.
		length := len(text) + len(b.text) - start
		if length == 0 || !(size > 0 && size <= farthest && touches(&b.request.View, x, ys[i], size*lineSpacing/2*float64(length))) {
			b.text = b.text[:start]
			continue
		}
		item := display.Item{Entity: batch.entities[i], X: x, Y: ys[i], Height: float32(size), Color: scene.White}
		if count++; !overMark {
			item.Color = r.layer.Color
			r.tint(&item, batch, i)
		}
		b.addLabel(item, start, 0.5)
		item.Y -= float64(min(strings.Count(text, "\n"), mostLines)) * lineSpacing * size / 2
		b.addLines(item, text, 0.5)
	}
	return count
}

// appendValue writes a value that is neither a string nor an enum.
func appendValue(text []byte, kind ecs.Kind, datum ecs.Datum) []byte {
	switch number := kind.Number(datum); {
	case kind == ecs.Bool:
		return strconv.AppendBool(text, datum.Bits != 0)
	case kind == ecs.Float32 && number != math.Trunc(number):
		return strconv.AppendFloat(text, number, 'g', -1, 32)
	case kind.Numeric() || kind == ecs.Ref && datum.Bits != 0:
		return strconv.AppendFloat(text, number+0, 'g', 14, 64)
	}
	return text
}
