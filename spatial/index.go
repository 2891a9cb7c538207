package spatial

import (
	"math"
	"math/bits"
	"slices"
)

// cellKey is a cell's row in the high half and column in the low half, so keys
// sort in neighbour order.
type cellKey uint64

// lastLine is the highest row or column. The outermost ones reach to infinity.
const lastLine = 1<<31 - 1

func newCellKey(column, row int) cellKey { return cellKey(row)<<32 | cellKey(column) }

func (k cellKey) column() int { return int(uint32(k)) }

func (k cellKey) row() int { return int(k >> 32) }

// line is the row or column of a coordinate. Queries rely only on its never
// decreasing as the coordinate grows.
func line(coordinate, perUnit float64) int {
	shifted := float64(coordinate*perUnit) + 1<<30
	switch {
	case shifted >= lastLine:
		return lastLine
	case shifted > 0:
		return int(shifted)
	}
	return 0
}

func cellAt(x, y, perUnit float64) cellKey { return newCellKey(line(x, perUnit), line(y, perUnit)) }

// box is a range of cells, its edges included.
type box struct{ left, right, top, bottom int }

func (b box) holds(cell cellKey) bool {
	return cell.column() >= b.left && cell.column() <= b.right && cell.row() >= b.top && cell.row() <= b.bottom
}

func (b box) intersection(other box) box {
	return box{max(b.left, other.left), min(b.right, other.right), max(b.top, other.top), min(b.bottom, other.bottom)}
}

// cellIndex holds members sorted by cell and then entity, so the cells that a
// query covers in one row are one run of slots.
type cellIndex struct {
	points // a removed member's x is NaN
	bounds box

	// A dense index has the first slot of every cell in bounds. Where that table
	// would dwarf the members, a sparse one has each slot's cell, for binary search.
	starts []uint32
	cells  []cellKey

	byEntity  []uint64 // entity index<<32 | place, ascending
	ranges    []uint32 // where in byEntity each range of 1<<rangeBits indices starts
	rangeBits int

	stagedCells  []cellKey
	order, spare []uint64
}

func (c *cellIndex) build(staged *points, perUnit float64) {
	c.assignCells(staged, perUnit)
	c.resize(len(c.byEntity))
	c.starts, c.cells, c.ranges = c.starts[:0], c.cells[:0], c.ranges[:0]
	if len(c.byEntity) == 0 {
		return
	}
	columns, rows := c.bounds.right-c.bounds.left+1, c.bounds.bottom-c.bounds.top+1
	if uint64(columns)*uint64(rows) <= 4096+8*uint64(len(c.byEntity)) {
		c.buildDense(staged, columns, rows)
	} else {
		c.buildSparse(staged)
	}
}

// assignCells finds the cells and the bounds, and lists staged positions in byEntity.
func (c *cellIndex) assignCells(staged *points, perUnit float64) {
	c.stagedCells = resized(c.stagedCells, len(staged.entities))
	list := resized(c.byEntity, len(staged.entities))[:0]
	bounds := box{left: lastLine, top: lastLine}
	for i, e := range staged.entities {
		x, y := staged.xs[i], staged.ys[i]
		if math.IsNaN(x) || math.IsNaN(y) {
			continue
		}
		column, row := line(x, perUnit), line(y, perUnit)
		bounds = box{min(bounds.left, column), max(bounds.right, column), min(bounds.top, row), max(bounds.bottom, row)}
		c.stagedCells[i] = newCellKey(column, row)
		list = append(list, uint64(e.Index())<<32|uint64(i))
	}
	if !slices.IsSorted(list) {
		list, c.spare = sortByHighHalf(list, c.spare)
	}
	c.byEntity, c.bounds = list, bounds
}

// fillSlot copies the member of this rank in byEntity into its slot.
func (c *cellIndex) fillSlot(staged *points, rank int, slot uint32) {
	from := uint32(c.byEntity[rank])
	c.entities[slot], c.xs[slot], c.ys[slot] = staged.entities[from], staged.xs[from], staged.ys[from]
	c.byEntity[rank] += uint64(slot) - uint64(from)
}

// buildDense is a counting sort.
func (c *cellIndex) buildDense(staged *points, columns, rows int) {
	// Counts stand two places up, so that placing leaves each cell's start in its own.
	starts := resized(c.starts, columns*rows+2)
	clear(starts)
	number := func(entry uint64) int {
		cell := c.stagedCells[uint32(entry)]
		return (cell.row()-c.bounds.top)*columns + cell.column() - c.bounds.left
	}
	for _, entry := range c.byEntity {
		starts[number(entry)+2]++
	}
	runningTotals(starts)
	for rank, entry := range c.byEntity {
		next := &starts[number(entry)+1]
		c.fillSlot(staged, rank, *next)
		*next++
	}
	c.starts = starts
}

func runningTotals(counts []uint32) {
	var total uint32
	for i, count := range counts {
		total += count
		counts[i] = total
	}
}

// buildSparse is a radix sort by column and then by row.
func (c *cellIndex) buildSparse(staged *points) {
	cellOf := func(rank uint32) cellKey { return c.stagedCells[uint32(c.byEntity[rank])] }
	c.order = resized(c.order, len(c.byEntity))
	for rank := range c.order {
		c.order[rank] = uint64(cellOf(uint32(rank)).column()-c.bounds.left)<<32 | uint64(rank)
	}
	c.order, c.spare = sortByHighHalf(c.order, c.spare)
	for i, entry := range c.order {
		c.order[i] = uint64(cellOf(uint32(entry)).row()-c.bounds.top)<<32 | uint64(uint32(entry))
	}
	c.order, c.spare = sortByHighHalf(c.order, c.spare)
	c.cells = resized(c.cells, len(c.order))
	for slot, entry := range c.order {
		c.cells[slot] = cellOf(uint32(entry))
		c.fillSlot(staged, int(uint32(entry)), uint32(slot))
	}
}

// sortByHighHalf is a stable radix sort. The two buffers may come back swapped.
func sortByHighHalf(list, spare []uint64) (sorted, unused []uint64) {
	const digitBits, digitMask = 11, 1<<11 - 1
	var used uint64
	for _, entry := range list {
		used |= entry
	}
	spare = resized(spare, len(list))
	for shift := 32; shift < bits.Len64(used); shift += digitBits {
		var starts [digitMask + 2]uint32
		for _, entry := range list {
			starts[entry>>shift&digitMask+1]++
		}
		runningTotals(starts[:])
		for _, entry := range list {
			next := &starts[entry>>shift&digitMask]
			spare[*next] = entry
			*next++
		}
		list, spare = spare, list
	}
	return list, spare
}

// runs walks the slots within a box, one row of cells at a time.
type runs struct {
	index    *cellIndex
	box      box // its top moves down
	from, to int
}

func (c *cellIndex) runsIn(area box) runs { return runs{index: c, box: area.intersection(c.bounds)} }

func (r *runs) next() bool {
	c, area := r.index, &r.box
	if area.top > area.bottom || area.left > area.right || len(c.entities) == 0 {
		return false
	}
	if len(c.starts) == 0 {
		return r.search()
	}
	row := (area.top-c.bounds.top)*(c.bounds.right-c.bounds.left+1) - c.bounds.left
	r.from, r.to = int(c.starts[row+area.left]), int(c.starts[row+area.right+1])
	area.top++
	return true
}

// search jumps over empty rows, so a huge radius costs no more than the members.
func (r *runs) search() bool {
	cells, area := r.index.cells, &r.box
	skipped, _ := slices.BinarySearch(cells[r.to:], newCellKey(area.left, area.top))
	r.from = r.to + skipped
	if r.from == len(cells) {
		return false
	}
	r.to = r.from
	for last := newCellKey(area.right, area.top); r.to < len(cells) && cells[r.to] <= last; {
		r.to++
	}
	area.top = max(area.top+1, cells[r.from].row())
	return true
}
