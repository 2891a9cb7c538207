package spatial

import "math"

// Sees reports whether the line between two cells' centres is clear. It is
// blocked by the inside of a wall, and by a corner that two walls share; grazing
// the corner of one wall does not block it, and neither do the end cells. It is
// symmetric, and false outside the grid. O(length).
func (g *Grid) Sees(x, y, x2, y2 int) bool {
	if !g.inside(x, y) || !g.inside(x2, y2) {
		return false
	}
	columns, rows, stepX, stepY := x2-x, y2-y, 1, g.stride
	if columns < 0 {
		columns, stepX = -columns, -stepX
	}
	if rows < 0 {
		rows, stepY = -rows, -stepY
	}
	// The line meets its i-th vertical edge at (2i+1) / 2·columns of its length, and its
	// j-th horizontal edge at (2j+1) / 2·rows. Cross-multiplied, the two compare exactly:
	// order is (2i+1)·rows - (2j+1)·columns.
	cell, end, order := g.cell(x, y), g.cell(x2, y2), rows-columns
	for cell != end {
		switch {
		case order < 0:
			cell, order = cell+stepX, order+2*rows
		case order > 0:
			cell, order = cell+stepY, order-2*columns
		case !g.open[cell+stepX] && !g.open[cell+stepY]:
			return false
		default:
			cell, order = cell+stepX+stepY, 2*(rows-columns)
		}
		if !g.open[cell] && cell != end {
			return false
		}
	}
	return true
}

// NearestWalkable finds the walkable cell whose centre is nearest to that of the
// cell which holds a point. The point may be outside the grid. The lowest y wins
// a tie, and then the lowest x. ok is false if all cells are walls, or for NaN.
// O(distance²).
func (g *Grid) NearestWalkable(x, y float64) (nearest Point, ok bool) {
	if math.IsNaN(x) || math.IsNaN(y) {
		return Point{}, false
	}
	const far = 1 << 30 // keeps the squares within 64 bits
	fromX, fromY := int64(math.Floor(min(max(x, -far), far))), int64(math.Floor(min(max(y, -far), far)))
	centreX, centreY := int(min(max(fromX, 0), int64(g.width-1))), int(min(max(fromY, 0), int64(g.height-1)))
	outsideX, outsideY := max(fromX-int64(centreX), int64(centreX)-fromX), max(fromY-int64(centreY), int64(centreY)-fromY)
	best := int64(math.MaxInt64)
	offer := func(x, y int) {
		if !g.Walkable(x, y) {
			return
		}
		dx, dy := int64(x)-fromX, int64(y)-fromY
		if squared := dx*dx + dy*dy; squared < best || squared == best && g.cell(x, y) < g.cell(nearest.X, nearest.Y) {
			nearest, best, ok = Point{x, y}, squared, true
		}
	}
	// Square rings widen around the closest cell of the grid, until one cannot hold a better cell.
	for ring := range max(g.width, g.height) {
		if r := int64(ring); outsideX*outsideX+outsideY*outsideY+r*r+2*r*min(outsideX, outsideY) > best {
			break
		}
		for x := max(centreX-ring, 0); x <= min(centreX+ring, g.width-1); x++ {
			offer(x, centreY-ring)
			offer(x, centreY+ring)
		}
		for y := max(centreY-ring, 0); y <= min(centreY+ring, g.height-1); y++ {
			offer(centreX-ring, y)
			offer(centreX+ring, y)
		}
	}
	return nearest, ok
}
