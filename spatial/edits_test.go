package spatial

import (
	"slices"
	"strings"
	"testing"
)

func TestEditsStayApartFromTheSource(t *testing.T) {
	g := gridOf(".T.", "...")
	pristine := g.Digest()
	set(g, 2, 1, false)
	set(g, 0, 0, false)
	set(g, 1, 0, true)
	set(g, 0, 0, true)
	set(g, 0, 1, true)
	if want := []Edit{{1, 0, true}, {2, 1, false}}; !slices.Equal(g.Edits(), want) {
		t.Fatalf("edits = %v", g.Edits())
	}
	restored := NewGrid(g.Source())
	if char, _ := g.Source().Char(1, 0); char != 'T' || restored.Walkable(1, 0) || restored.Digest() != pristine {
		t.Fatal("an edit reached the source")
	}
	if err := restored.Apply(g.Edits()); err != nil || restored.Digest() != g.Digest() || g.Digest() == pristine {
		t.Fatalf("error %v, digests %x and %x, pristine %x", err, restored.Digest(), g.Digest(), pristine)
	}
}

func TestAnEditOutsideTheGridChangesNothing(t *testing.T) {
	g := gridOf("..")
	err := g.Apply([]Edit{{0, 0, false}, {2, 0, false}})
	if err == nil || !strings.Contains(err.Error(), "cell 2, 0 is outside the grid") || len(g.Edits()) != 0 {
		t.Fatalf("error %v, edits %v", err, g.Edits())
	}
}

func TestAnEditDropsOnlyTheRoutesItCanChange(t *testing.T) {
	g := NewGrid(must(OpenGround(100, 100)))
	g.Distance(0, 10, 20, 10)
	g.Distance(0, 80, 20, 80)
	set(g, 10, 50, false)
	set(g, 10, 50, true)
	if goals := g.CacheStats().Goals; goals != 2 {
		t.Fatalf("a far edit left %d goals", goals)
	}
	set(g, 10, 10, false)
	if distance, _ := g.Distance(0, 10, 20, 10); distance <= 20 || g.CacheStats().Searches != 3 || g.CacheStats().Goals != 2 {
		t.Fatalf("distance %v, %+v", distance, g.CacheStats())
	}
}

func TestAnOpenedCornerShortensARouteThatNeverEntersIt(t *testing.T) {
	g := gridOf(".#", "..")
	g.Distance(0, 0, 1, 1)
	set(g, 1, 0, true)
	expectPath(t, g, Point{0, 0}, Point{1, 1}, []Point{{0, 0}, {1, 1}})
}

func TestADoorJoinsAndSplitsRegions(t *testing.T) {
	g := gridOf(".#.", ".#.")
	for range 2 {
		expectPath(t, g, Point{0, 0}, Point{2, 0}, nil)
		set(g, 1, 0, true)
		expectPath(t, g, Point{0, 0}, Point{2, 0}, []Point{{0, 0}, {1, 0}, {2, 0}})
		set(g, 1, 0, false)
	}
}
