package spatial

import (
	"math"
	"math/bits"
)

// Searches add costs as fixed-point integers. Those sums are exact, so a path's
// cost is the same from either end and by any search, and ties are real ties.

// costScale converts a cell's cost to its share of a step: half of the step's
// length times the cost. The zero scale is that of a grid whose cells all cost 1.
type costScale struct{ straight, diagonal float64 }

const (
	// fineParts divides a cost so that thousandths, sixteenths and ninths are whole.
	fineParts = 18_000
	// fineLimit is the most that all cells may cost together if a path through
	// them, plus its estimate, is to fit 63 bits at the fine scale.
	fineLimit = 1 << 61 / (fineParts / 2 * diagonalCost)
	// leastShare keeps a diagonal step dearer than one straight step and cheaper
	// than two, however they are rounded.
	leastShare = 8
)

var fineScale = costScale{fineParts / 2 * straightCost, fineParts / 2 * diagonalCost}

// scaleFor is the finest scale for cells that cost total together.
func scaleFor(total uint64) costScale {
	if total <= fineLimit {
		return fineScale
	}
	straight := float64(uint64(1) << (60 - bits.Len64(total)))
	return costScale{straight, straight * math.Sqrt2}
}

// shares is what one cell adds to a diagonal step and to a straight one, in that
// order, which is that of m/firstStraight.
type shares [2]uint64

func (s costScale) shares(cost float64) shares {
	// The conversions stop a platform from fusing the operations.
	return shares{
		max(uint64(int64(float64(cost*s.diagonal)+0.5)), leastShare*3/2),
		max(uint64(int64(float64(cost*s.straight)+0.5)), leastShare),
	}
}

func (s costScale) share(cost float64, m move) uint64 { return s.shares(cost)[m/firstStraight&1] }

// float turns a sum of shares back into a distance.
func (s costScale) float(sum uint64) float64 {
	if s == fineScale {
		// If the sum is straight·straightCost + diagonal·diagonalCost, this finds both
		// counts, since diagonalCost² ≡ 1 modulo straightCost. A path then has the
		// same bits as on a grid without costs.
		if diagonal := sum % straightCost * diagonalCost % straightCost; diagonal*diagonalCost <= sum {
			straight := (sum - diagonal*diagonalCost) / straightCost
			return float64(straight)/fineParts + float64(float64(diagonal)/fineParts*math.Sqrt2)
		}
	}
	unit := uint64(2 * s.straight)
	return float64(sum/unit) + float64(sum%unit)/float64(unit)
}

// weights is the present cost of a grid's cells.
type weights struct {
	costs []float64 // by cell; nil until one costs other than 1
	// uniform marks the cells whose eight neighbours cost what they do.
	uniform []bool
	scale   costScale

	counts map[float64]int // how many cells have each cost, walls included
	total  uint64          // of those costs, each rounded up
	lowest float64
}

func (w *weights) weighted() bool { return w.scale.straight != 0 }

func (w *weights) cellCost(cell int) float64 {
	if w.costs == nil {
		return 1
	}
	return w.costs[cell]
}

// loadCosts gives the terrain its weights. O(cells).
func (t *terrain) loadCosts(costAt func(x, y int) float64) {
	t.weights = weights{costs: make([]float64, len(t.open)), uniform: make([]bool, len(t.open)), counts: map[float64]int{}, lowest: MaxCost}
	for y := range t.height {
		row := t.costs[t.cell(0, y):][:t.width]
		for x := range row {
			row[x] = costAt(x, y)
		}
		for start, end := 0, 0; start < len(row); start = end {
			for end < len(row) && row[end] == row[start] {
				end++
			}
			t.counts[row[start]] += end - start
			t.total, t.lowest = t.total+uint64(end-start)*uint64(math.Ceil(row[start])), min(t.lowest, row[start])
		}
	}
	for cell := range t.open {
		t.updateUniform(cell)
	}
	t.updateScale()
}

func (t *terrain) setCost(cell int, cost float64) {
	if t.costs == nil {
		t.loadCosts(func(int, int) float64 { return 1 })
	}
	old := t.costs[cell]
	t.costs[cell], t.lowest = cost, min(t.lowest, cost)
	t.total += uint64(math.Ceil(cost)) - uint64(math.Ceil(old))
	t.counts[cost]++
	if t.counts[old]--; t.counts[old] == 0 {
		delete(t.counts, old)
		// With many different costs, the old lowest stays as a bound that is merely less tight.
		if few := 64; old == t.lowest && len(t.counts) <= few {
			t.lowest = cost
			for other := range t.counts {
				t.lowest = min(t.lowest, other)
			}
		}
	}
	t.updateScale()
	for m := range arrived + 1 {
		t.updateUniform(t.step(cell, m))
	}
}

func (t *terrain) updateScale() {
	if t.scale = scaleFor(t.total); t.counts[1] == t.width*t.height {
		t.scale = costScale{}
	}
}

// updateUniform passes over the border, whose cells cost 0.
func (t *terrain) updateUniform(cell int) {
	uniform := t.costs[cell] != 0
	for m := move(0); m < arrived && uniform; m++ {
		uniform = t.costs[t.step(cell, m)] == t.costs[cell]
	}
	t.uniform[cell] = uniform
}

// stepCost is the same in both directions.
func (t *terrain) stepCost(cell int, m move) uint64 {
	if !t.weighted() {
		return m.cost()
	}
	return t.weightedStep(cell, m)
}

func (t *terrain) weightedStep(cell int, m move) uint64 {
	return t.scale.share(t.costs[cell], m) + t.scale.share(t.costs[t.step(cell, m)], m)
}

// cheapestSteps is the least that a straight and a diagonal step can cost.
func (t *terrain) cheapestSteps() (straight, diagonal uint64) {
	if !t.weighted() {
		return straightCost, diagonalCost
	}
	least := t.scale.shares(t.lowest)
	return 2 * least[1], 2 * least[0]
}

// On a grid with costs, a length is not two counts but the sum of its steps' costs.

func (t *terrain) stepLength(cell int, m move) length {
	if !t.weighted() {
		return m.length()
	}
	return length(t.weightedStep(cell, m))
}

func (t *terrain) distanceOf(l length) float64 {
	if !t.weighted() {
		return l.float()
	}
	return t.scale.float(uint64(l))
}

func (t *terrain) costOf(l length) uint64 {
	if !t.weighted() {
		return l.cost()
	}
	return uint64(l)
}
