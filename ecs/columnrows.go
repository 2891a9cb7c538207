package ecs

import "github.com/ncsrun/ncs/internal/prefetch"

// The loops in this file move many rows of one column. Their steps seldom depend
// on each other, so the processor waits for dozens of cache misses at once.

func (c *column) prefetch(rows []uint32) { prefetch.At(c.data, uintptr(c.size), rows) }

// swap exchanges each of these rows with its like in those. All are below length.
func (c *column) swap(these, those []uint32, length int) {
	switch {
	case c.size == 8:
		swapCells(elements[uint64](c, length), these, those)
	case c.size == 4:
		swapCells(elements[uint32](c, length), these, those)
	case c.size == 1:
		swapCells(elements[uint8](c, length), these, those)
	case c.size == 2:
		swapCells(elements[uint16](c, length), these, those)
	case c.kind == String:
		swapCells(elements[string](c, length), these, those)
	default:
		swapCells(elements[any](c, length), these, those)
	}
}

func swapCells[T any](cells []T, these, those []uint32) {
	those = those[:len(these)]
	for i, row := range these {
		cells[row], cells[those[i]] = cells[those[i]], cells[row]
	}
}

// drain takes rows, in order, out of a column of the given length, filling each
// with the last. Unless to is nil, it first copies each to its like in toRows.
func (c *column) drain(rows []uint32, length int, to *column, toRows []uint32) {
	switch {
	case c.size == 8:
		drainCells[uint64](c, rows, length, to, toRows)
	case c.size == 4:
		drainCells[uint32](c, rows, length, to, toRows)
	case c.size == 1:
		drainCells[uint8](c, rows, length, to, toRows)
	case c.size == 2:
		drainCells[uint16](c, rows, length, to, toRows)
	case c.kind == String:
		clear(drainCells[string](c, rows, length, to, toRows))
	default:
		clear(drainCells[any](c, rows, length, to, toRows))
	}
}

// drainCells returns the cells that are no longer in use.
func drainCells[T any](c *column, rows []uint32, length int, to *column, toRows []uint32) []T {
	cells := elements[T](c, length)
	if to == nil {
		for _, row := range rows {
			length--
			cells[row] = cells[length]
		}
		return cells[length:]
	}
	toRows = toRows[:len(rows)]
	targets := elements[T](to, int(toRows[len(rows)-1])+1)
	for i, row := range rows {
		length--
		targets[toRows[i]], cells[row] = cells[row], cells[length]
	}
	return cells[length:]
}

// scatter gives each of rows, which ascend, the word at its like in places times
// stride. The column holds no pointers.
func (c *column) scatter(rows []uint32, words []uint64, places []uint32, stride int) {
	length := int(rows[len(rows)-1]) + 1
	switch c.size {
	case 8:
		scatterCells(elements[uint64](c, length), rows, words, places, stride)
	case 4:
		scatterCells(elements[uint32](c, length), rows, words, places, stride)
	case 2:
		scatterCells(elements[uint16](c, length), rows, words, places, stride)
	default:
		scatterCells(elements[uint8](c, length), rows, words, places, stride)
	}
}

func scatterCells[T uint8 | uint16 | uint32 | uint64](cells []T, rows []uint32, words []uint64, places []uint32, stride int) {
	for i, place := range places[:len(rows)] {
		cells[rows[i]] = T(words[int(place)*stride])
	}
}

// prefetch asks for some rows of every column.
func (t *Table) prefetch(rows []uint32) {
	prefetch.Slice(t.entities, rows)
	for i := range t.columns {
		t.columns[i].prefetch(rows)
	}
}

// rowsAhead is how far ahead of a run of spawns or despawns their rows are fetched. The
// processor does that by itself for loads, but less well for stores.
const rowsAhead = 32

// prefetchAfter asks for rowsAhead rows from first on, a cache line of words at a time.
func (t *Table) prefetchAfter(first uint32) {
	t.prefetch([]uint32{first, first + 8, first + 16, first + 24})
}
