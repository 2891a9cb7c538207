package sim

import (
	"errors"
	"fmt"
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/spatial"
)

// Cells is a declared layer of cells, each of which holds one value of a field's type.
type Cells struct {
	Declaration
	Width, Height int
	Wrap          bool
	// Field gives the kind, the default and the checks of a value. It is a number,
	// boolean, enum or ref.
	Field *Field
	// Base is the address of Width*Height elements, row by row, each stored as in a
	// column of that kind. It is set when the script is committed, and then stays.
	// A write through it needs no bookkeeping. A ref is read through Store.Resolve.
	Base unsafe.Pointer

	values cellValues
}

// NewCells checks a declaration. The memory waits until the script is prepared.
func NewCells(declaration Declaration, definition ecs.Field, width, height int, wrap bool) (*Cells, error) {
	switch {
	case definition.Kind == ecs.String:
		return nil, errors.New("cells cannot hold strings; use ncs.enum for a fixed set of names")
	case definition.Kind == ecs.Any:
		return nil, errors.New("cells cannot hold tables; declare one layer of cells for each value")
	case definition.Cascade:
		return nil, errors.New("cells cannot hold a cascading ref, since a cell cannot be despawned")
	}
	if _, err := spatial.NewCells[struct{}](width, height, wrap); err != nil {
		return nil, err
	}
	return &Cells{Declaration: declaration, Width: width, Height: height, Wrap: wrap, Field: cellField(declaration.Name, definition)}, nil
}

func cellField(name string, definition ecs.Field) *Field {
	schema := &Schema{Declaration: Declaration{Name: "each cell of " + name}}
	schema.Add(definition)
	return schema.Fields[0]
}

// Describe names it in messages.
func (c *Cells) Describe() string { return "the cells " + c.Name }

// Index is the element that holds x, y, or -1 outside.
func (c *Cells) Index(x, y float64) int { return c.values.Index(x, y) }

// Get is nil outside.
func (c *Cells) Get(w *Simulation, x, y float64) lua.LValue {
	if i := c.Index(x, y); i >= 0 {
		return c.Field.Decode(w, ecs.Datum{Bits: c.values.at(i)})
	}
	return lua.LNil
}

// Set checks value and writes it at once, in a pass too.
func (c *Cells) Set(w *Simulation, x, y float64, value lua.LValue) error {
	i := c.Index(x, y)
	if i < 0 {
		return c.outside(x, y)
	}
	datum, err := c.Field.Encode(w, value)
	if err == nil {
		c.values.put(i, datum.Bits)
	}
	return err
}

// Add is Set of the cell's number plus amount.
func (c *Cells) Add(x, y, amount float64) error {
	i, kind := c.Index(x, y), c.Field.Kind
	switch {
	case !kind.Numeric():
		return fmt.Errorf("only numbers can be added to, and the cells %s have the type %s", c.Name, kind)
	case i < 0:
		return c.outside(x, y)
	}
	datum, err := c.Field.EncodeNumber(kind.Number(ecs.Datum{Bits: c.values.at(i)}) + amount)
	if err == nil {
		c.values.put(i, datum.Bits)
	}
	return err
}

// Fill is Set for every cell.
func (c *Cells) Fill(w *Simulation, value lua.LValue) error {
	datum, err := c.Field.Encode(w, value)
	if err == nil {
		c.values.fill(datum.Bits)
	}
	return err
}

// Datum is the content of an element.
func (c *Cells) Datum(index int) ecs.Datum { return ecs.Datum{Bits: c.values.at(index)} }

func (c *Cells) outside(x, y float64) error {
	return outside(x, y, "the cells "+c.Name+", which are", c.Width, c.Height)
}

func outside(x, y float64, what string, width, height int) error {
	return fmt.Errorf("cell %s, %s is outside %s %d by %d, counted from 0", Show(lua.LNumber(x)), Show(lua.LNumber(y)), what, width, height)
}
