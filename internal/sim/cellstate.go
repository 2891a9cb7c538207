package sim

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"unsafe"

	lua "github.com/yuin/gopher-lua"
	"github.com/zeebo/xxh3"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/keyed"
	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/internal/wire"
	"github.com/ncsrun/ncs/spatial"
)

// cellValues is an array of any size of element, which it takes and gives as a datum's Bits.
type cellValues interface {
	Index(x, y float64) int
	at(index int) uint64
	put(index int, bits uint64)
	fill(bits uint64)
	// bind sets whether coordinates wrap, and returns the first element's address.
	bind(wrap bool) unsafe.Pointer
	// run is some of the elements, as a slice for package binary.
	run(start, end int) any
}

type cellArray[T uint8 | uint16 | uint32 | uint64] struct{ *spatial.Cells[T] }

func (a cellArray[T]) at(index int) uint64        { return uint64(a.Values[index]) }
func (a cellArray[T]) put(index int, bits uint64) { a.Values[index] = T(bits) }
func (a cellArray[T]) fill(bits uint64)           { a.Fill(T(bits)) }
func (a cellArray[T]) run(start, end int) any     { return a.Values[start:end] }

func (a cellArray[T]) bind(wrap bool) unsafe.Pointer {
	a.Wrap = wrap
	return unsafe.Pointer(&a.Values[0]) // there is at least one cell
}

func newCellArray[T uint8 | uint16 | uint32 | uint64](width, height int) (cellValues, error) {
	cells, err := spatial.NewCells[T](width, height, false)
	return cellArray[T]{cells}, err
}

func cellBytes(kind ecs.Kind) int {
	if numbers := FieldKinds[kind].numbers; numbers != nil {
		return numbers.size()
	}
	if kind == ecs.Ref {
		return 8
	}
	return 1
}

// cellState is the data behind a declaration of cells.
type cellState struct {
	field         *Field
	width, height int
	values        cellValues
	declared      bool
}

func (s *cellState) allocate() (err error) {
	switch cellBytes(s.field.Kind) {
	case 8:
		s.values, err = newCellArray[uint64](s.width, s.height)
	case 4:
		s.values, err = newCellArray[uint32](s.width, s.height)
	case 2:
		s.values, err = newCellArray[uint16](s.width, s.height)
	default:
		s.values, err = newCellArray[uint8](s.width, s.height)
	}
	return err
}

func (p *Migration) prepareCells(c *Cells) error {
	old, next := p.world.cells[c.Name], &cellState{field: c.Field, width: c.Width, height: c.Height, declared: true}
	if old != nil && old.width == c.Width && old.height == c.Height && sameLayout(old.field, c.Field) {
		next.values = old.values
	} else {
		if err := next.allocate(); err != nil {
			return err
		}
		if c.Field.Default.Bits != 0 {
			next.values.fill(c.Field.Default.Bits)
		}
		if old == nil {
			p.note("cell layer %s is new", c.Name)
		} else if err := next.takeOver(p.world, old); err != nil {
			return err
		} else {
			p.note("cell layer %s has another size or type", c.Name)
		}
	}
	if old != nil && !old.declared {
		p.note("cell layer %s is back", c.Name)
	}
	p.steps = append(p.steps, func() {
		p.world.cells[c.Name], c.values, c.Base = next, next.values, next.values.bind(c.Wrap)
	})
	return nil
}

// takeOver copies the cells that both sizes have, converting them as a field's would be.
func (s *cellState) takeOver(w *Simulation, old *cellState) error {
	same := sameLayout(old.field, s.field)
	for y := range min(s.height, old.height) {
		for x := range min(s.width, old.width) {
			datum := ecs.Datum{Bits: old.values.at(y*old.width + x)}
			if !same {
				value := old.field.Decode(w, datum)
				var err error
				if datum, err = s.field.Encode(w, value); err != nil || !s.keeps(value, datum, old.field.Kind) {
					return fmt.Errorf("the type cannot become %s: cell %d, %d holds %s", s.field.Kind, x, y, Show(value))
				}
			}
			s.values.put(y*s.width+x, datum.Bits)
		}
	}
	return nil
}

// keeps rules out what an assignment allows and a migration does not: false as a
// ref, an id that is rounded, and a number that overflows.
func (s *cellState) keeps(value lua.LValue, datum ecs.Datum, from ecs.Kind) bool {
	number, isNumber := value.(lua.LNumber)
	if !isNumber || s.field.Kind != ecs.Float32 {
		return from != ecs.Bool || s.field.Kind == ecs.Bool
	}
	rounded := s.field.Kind.Number(datum)
	return rounded == float64(number) || from != ecs.Ref && !math.IsInf(rounded, 0)
}

// hash takes values as scripts see them, as that of a component does.
func (s *cellState) hash(w *Simulation, key keyed.Key) keyed.Key {
	kind := s.field.Kind
	seen := func(bits uint64) uint64 { return math.Float64bits(plain.Number(kind.Number(ecs.Datum{Bits: bits}))) }
	switch kind {
	case ecs.Bool:
		seen = func(bits uint64) uint64 { return bits }
	case ecs.Ref:
		seen = func(bits uint64) uint64 { return uint64(w.Store.Resolve(ecs.Entity(bits))) }
	case ecs.Enum:
		seen = func(bits uint64) uint64 { return xxh3.HashString(s.field.Names[bits]) }
	}
	key = key.With(uint64(s.width))
	for i := range s.width * s.height {
		key = fold(key, seen(s.values.at(i)))
	}
	return key.With(uint64(s.height))
}

func (w *Simulation) writeCells(out *wire.Writer) {
	writeByName(out, w.cells, func(_ string, s *cellState) {
		out.Bool(s.declared)
		out.Count(s.width)
		out.Count(s.height)
		out.Count(int(s.field.Kind))
		out.Texts(s.field.Names)
		const piece = 1 << 13 // Fixed copies what it is given
		count := s.width * s.height
		out.Count(count * cellBytes(s.field.Kind))
		for start := 0; start < count; start += piece {
			out.Fixed(s.values.run(start, min(start+piece, count)))
		}
	})
}

func (w *Simulation) readCells(in *wire.Reader) {
	readByName(in, w.cells, func(name string) *cellState {
		s := &cellState{declared: in.Bool(), width: in.Count(), height: in.Count()}
		s.field = cellField(name, ecs.Field{Kind: ecs.Kind(in.CountUpTo(len(FieldKinds) - 1)), Names: in.Texts()})
		data, kind := in.Bytes(), s.field.Kind
		if !in.Require(kind != ecs.String && kind != ecs.Any && len(data)%cellBytes(kind) == 0 && len(data)/cellBytes(kind) == s.width*s.height && s.allocate() == nil,
			"a cell layer has a bad size or type") {
			return s
		}
		if choices, limited := map[ecs.Kind]int{ecs.Bool: 2, ecs.Enum: len(s.field.Names)}[kind]; limited {
			in.Require(int(slices.Max(data)) < choices, "a cell holds no value of its type")
		}
		_, err := binary.Decode(data, binary.LittleEndian, s.values.run(0, s.width*s.height))
		in.Fail(err)
		return s
	})
}

// writeCellsJSON adds a member to the dump, with a row of cells to a line.
func (w *Simulation) writeCellsJSON(out *bufio.Writer) {
	opening := ",\n\"cells\": {"
	for _, name := range sortedKeys(w.cells) {
		s := w.cells[name]
		fmt.Fprintf(out, "%s\n%s:{\"dormant\":%v,\"type\":%q,\"rows\":", opening, appendJSON(nil, name), !s.declared, s.field.Kind)
		for y := range s.height {
			text := append(out.AvailableBuffer(), "[,"[min(y, 1)], '\n')
			for x := range s.width {
				text = plain.AppendJSON(append(text, "[,"[min(x, 1)]), s.field.Decode(w, ecs.Datum{Bits: s.values.at(y*s.width + x)}))
			}
			_, _ = out.Write(append(text, ']')) // Flush reports an error.
		}
		opening = "]},"
	}
	if len(w.cells) > 0 {
		_, _ = out.WriteString("]}}")
	}
}
