package spatial

import (
	"math"
	"slices"
	"testing"
)

func TestCellsFloorAndWrap(t *testing.T) {
	flat, torus := must(NewCells[int](3, 2, false)), must(NewCells[int](3, 2, true))
	for _, c := range []struct {
		x, y        float64
		flat, torus int
	}{
		{0, 0, 0, 0}, {2.99, 1.5, 5, 5}, {-1e-300, 0, -1, 2}, {3, 0, -1, 0}, {-3, -1, -1, 3}, {-7.5, 4, -1, 1},
		{1 << 62, 0, -1, 1}, {math.NaN(), 0, -1, -1}, {0, math.Inf(-1), -1, -1},
	} {
		if flat.Index(c.x, c.y) != c.flat || torus.Index(c.x, c.y) != c.torus {
			t.Errorf("%v, %v is at %d, or wrapped at %d", c.x, c.y, flat.Index(c.x, c.y), torus.Index(c.x, c.y))
		}
	}
	flat.Fill(7)
	if flat.Set(3, 0, 1) || !flat.Set(1, 1, 2) || !slices.Equal(flat.Values, []int{7, 7, 7, 7, 2, 7}) {
		t.Errorf("values %v", flat.Values)
	}
	if value, inside := flat.Get(1.5, 1.5); value != 2 || !inside {
		t.Errorf("got %v, %v", value, inside)
	}
}
