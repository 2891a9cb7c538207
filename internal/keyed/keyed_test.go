package keyed

import "testing"

func TestEveryPartChangesTheStream(t *testing.T) {
	seen := map[float64]bool{}
	for _, key := range []Key{
		ForCall(1, 1, "a"), ForCall(2, 1, "a"), ForCall(1, 2, "a"), ForCall(1, 1, "b"),
		ForCall(1, 1, "a").With(1), ForCall(1, 1, "a").With(1).With(2), ForCall(1, 1, "a").With(2).With(1),
	} {
		seen[key.Float(0)], seen[key.Float(1)] = true, true
	}
	if len(seen) != 14 {
		t.Errorf("%d distinct draws, want 14", len(seen))
	}
}

func TestNeighbouringEntitiesDrawEvenly(t *testing.T) {
	var counts [6]int
	for entity := range uint64(60000) {
		counts[int(Between(ForCall(1, 1, "roll").With(entity<<14).Float(0), 1, 6))-1]++
	}
	for face, count := range counts {
		if count < 9600 || count > 10400 {
			t.Errorf("face %d came up %d times in 60000", face+1, count)
		}
	}
}
