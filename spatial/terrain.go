package spatial

// terrain is the present state of a grid's cells. A border of wall surrounds
// them, so that searches need no edge checks. A cell is a position in open.
type terrain struct {
	width, height, stride int

	open    []bool
	exits   []uint8 // one bit for each legal move; 0 in a wall
	offsets [16]int // from a cell to the one that a move reaches

	weights
}

func newTerrain(source *Source) terrain {
	t := terrain{width: source.width, height: source.height, stride: source.width + 2}
	t.open = make([]bool, t.stride*(t.height+2))
	t.exits = make([]uint8, len(t.open))
	for m := range arrived {
		t.offsets[m] = int(moveY[m])*t.stride + int(moveX[m])
	}
	for y := range t.height {
		for x := range t.width {
			t.open[t.cell(x, y)] = source.walkable(x, y)
		}
	}
	for cell := range t.open {
		t.updateExits(cell)
	}
	if source.costsDigest != 0 {
		t.loadCosts(source.cost)
	}
	return t
}

func (t *terrain) inside(x, y int) bool { return uint(x) < uint(t.width) && uint(y) < uint(t.height) }

func (t *terrain) cell(x, y int) int { return (y+1)*t.stride + x + 1 }

func (t *terrain) point(cell int) Point {
	row := int(uint32(cell) / uint32(t.stride))
	return Point{X: cell - row*t.stride - 1, Y: row - 1}
}

func (t *terrain) step(cell int, m move) int { return cell + t.offsets[m&15] }

func (t *terrain) allows(cell int, m move) bool { return t.exits[cell]>>m&1 != 0 }

// estimate never exceeds the cost of the shortest path between two cells.
func (t *terrain) estimate(from, to int) uint64 {
	a, b := t.point(from), t.point(to)
	h := t.heuristic(&landmarks{}, to)
	return h.estimate(from, a.X-b.X, a.Y-b.Y)
}

func (t *terrain) updateExits(cell int) {
	var exits uint8
	if t.open[cell] {
		for m := range arrived {
			next := t.step(cell, m)
			if t.open[next] && t.open[cell+int(moveX[m])] && t.open[next-int(moveX[m])] {
				exits |= 1 << m
			}
		}
	}
	t.exits[cell] = exits
}

func (t *terrain) setOpen(cell int, open bool) {
	t.open[cell] = open
	// The ninth move goes nowhere, which covers the cell itself.
	for m := range arrived + 1 {
		t.updateExits(t.step(cell, m))
	}
}

// successors is the exits of a cell that a search need try, given the move back to
// where it came from. The others lead where that cell has a strictly shorter way.
func (t *terrain) successors(cell int, back move) uint8 {
	return t.exits[cell] &^ prunedMoves[back&15][t.exits[t.step(cell, back)]]
}

// prunedMoves is indexed by the move back and by the exits of the cell there.
var prunedMoves = func() (table [16][256]uint8) {
	for back := range arrived {
		for m := range arrived {
			dx, dy := moveX[m]-moveX[back], moveY[m]-moveY[back]
			// Two diagonals at a right angle pass an open cell, and so a straight way.
			always := m == back || m < firstStraight && back < firstStraight && m != back.opposite()
			var shortcut int
			for direct := range arrived {
				shortcut |= oneIf(moveX[direct] == dx && moveY[direct] == dy) << direct
			}
			for exits := range table[back] {
				table[back][exits] |= uint8(oneIf(always || exits&shortcut != 0)) << m
			}
		}
	}
	return table
}()
