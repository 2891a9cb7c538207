package spatial

import "math"

// Cells holds one value for each cell of a rectangle, such as heat, fog or the
// entity that stands there. Its fields are open so that a hot loop can index
// Values directly; only the elements may be changed.
type Cells[T any] struct {
	Width, Height int
	// Wrap joins opposite edges, so that nothing is outside.
	Wrap bool
	// Values goes row by row: the cell at x, y is Values[y*Width+x].
	Values []T
}

// NewCells makes cells that hold T's zero value. The limits are those of a grid.
func NewCells[T any](width, height int, wrap bool) (*Cells[T], error) {
	if err := checkSize(width, height); err != nil {
		return nil, err
	}
	return &Cells[T]{Width: width, Height: height, Wrap: wrap, Values: make([]T, width*height)}, nil
}

// Index is the position in Values of the cell that holds a point, or -1 if the
// point is outside. Coordinates are floored. NaN and the infinities are outside
// even with Wrap.
func (c *Cells[T]) Index(x, y float64) int {
	if x >= 0 && x < float64(c.Width) && y >= 0 && y < float64(c.Height) {
		return int(y)*c.Width + int(x)
	}
	if !c.Wrap {
		return -1
	}
	return wrappedIndex(x, y, c.Width, c.Height)
}

func wrappedIndex(x, y float64, width, height int) int {
	if x, y = wrapped(math.Floor(x), float64(width)), wrapped(math.Floor(y), float64(height)); math.IsNaN(x + y) {
		return -1
	}
	return int(y)*width + int(x)
}

// Get is the value at a point, or false outside.
func (c *Cells[T]) Get(x, y float64) (value T, inside bool) {
	if i := c.Index(x, y); i >= 0 {
		return c.Values[i], true
	}
	return value, false
}

// Set writes the value at a point. Outside, it does nothing and reports false.
func (c *Cells[T]) Set(x, y float64, value T) (inside bool) {
	i := c.Index(x, y)
	if i >= 0 {
		c.Values[i] = value
	}
	return i >= 0
}

// Fill gives every cell the same value.
func (c *Cells[T]) Fill(value T) {
	c.Values[0] = value
	for filled := 1; filled < len(c.Values); filled *= 2 {
		copy(c.Values[filled:], c.Values[:filled])
	}
}

// wrapped moves a coordinate into [0, side) by a whole number of sides. It is NaN
// for NaN and the infinities.
func wrapped(coordinate, side float64) float64 {
	if coordinate >= 0 && coordinate < side {
		return coordinate
	}
	if !(coordinate > -side && coordinate < 2*side) {
		coordinate = math.Mod(coordinate, side) // slow, and seldom needed
	}
	if coordinate < 0 {
		coordinate += side // which may round up to side itself
	}
	if coordinate >= side {
		coordinate -= side
	}
	return coordinate
}
