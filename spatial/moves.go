package spatial

import "math"

// move is one of the eight steps, or the lack of one. Of the steps that start a
// shortest path, every search picks the lowest; that is what makes answers
// independent of the search that gave them. Diagonals come first.
type move uint8

const (
	firstStraight move = 4
	arrived       move = 8
	noWay         move = 9
)

// The tables have 16 entries so that a masked index needs no bounds check.
var (
	moveX = [16]int8{1, -1, 1, -1, 1, -1, 0, 0}
	moveY = [16]int8{1, -1, -1, 1, 0, 0, 1, -1}
)

func (m move) opposite() move { return m ^ 1 }

// Searches compare lengths as integers. The two costs solve d² - 2s² = 1, which
// makes d/s so close to √2 that any two paths of fewer than s steps compare as
// their true lengths do, ties included.
const (
	straightCost = 93_222_358
	diagonalCost = 131_836_323
)

func (m move) cost() uint64 {
	if m < firstStraight {
		return diagonalCost
	}
	return straightCost
}

// octile is the cost of a shortest path over open ground.
func octile(dx, dy int) uint64 {
	dx, dy = max(dx, -dx), max(dy, -dy)
	return uint64(max(dx, dy))*straightCost + uint64(min(dx, dy))*(diagonalCost-straightCost)
}

// length counts a path's straight steps in its low half and diagonals in its high half.
type length uint64

func (m move) length() length {
	if m < firstStraight {
		return 1 << 32
	}
	return 1
}

func (l length) float() float64 {
	return float64(uint32(l)) + float64(float64(uint32(l>>32))*math.Sqrt2)
}

func (l length) cost() uint64 { return uint64(uint32(l))*straightCost + uint64(l>>32)*diagonalCost }
