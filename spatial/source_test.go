package spatial

import (
	"math"
	"testing"
)

func TestWhichCharactersAreWalkable(t *testing.T) {
	g := gridOf(".GS #@TWOgs\t")
	for x := -1; x <= g.Width(); x++ {
		_, inside := g.Source().Char(x, 0)
		if g.Walkable(x, 0) != (x >= 0 && x < 4) || inside != (x >= 0 && x < g.Width()) {
			t.Errorf("column %d: walkable %v, inside %v", x, g.Walkable(x, 0), inside)
		}
	}
}

func TestDigestFollowsSizeAndCharacters(t *testing.T) {
	seen := map[uint64]bool{}
	for _, rows := range [][]string{{"...", "..."}, {"..", "..", ".."}, {"...", "..G"}, {"...", "..#"}, {"..."}} {
		seen[must(FromRows(rows)).Digest()] = true
	}
	if len(seen) != 5 || !seen[must(OpenGround(3, 2)).Digest()] || !seen[must(FromRows([]string{"...", ".."})).Digest()] {
		t.Fatalf("digests: %v", seen)
	}
}

func TestImpossibleSizes(t *testing.T) {
	for _, size := range []Point{{0, 5}, {5, -1}, {maxSide + 1, 1}, {maxSide, maxSide}, {math.MaxInt, math.MaxInt}} {
		if _, err := OpenGround(size.X, size.Y); err == nil {
			t.Errorf("%v was accepted", size)
		}
	}
}
