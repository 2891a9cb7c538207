package slack

import "testing"

// play fills a buffer to the given length in each period, and counts the shrinks.
func play(periods int, length func(period int) int) (b *Buffer[uint64], shrinks int) {
	b = &Buffer[uint64]{}
	for period := range periods {
		b.Items = append(b.Reset(), make([]uint64, length(period))...)
		before := cap(b.Items)
		if b.Trim(); cap(b.Items) < before {
			shrinks++
		}
	}
	return b, shrinks
}

func TestALastingFallGivesMemoryBack(t *testing.T) {
	b, shrinks := play(2, func(period int) int { return []int{100_000, 100}[period] })
	if shrinks != 1 || cap(b.Items) < 100 || cap(b.Items) > 200 {
		t.Fatalf("%d shrinks left room for %d", shrinks, cap(b.Items))
	}
}

func TestSteadyUseNeverShrinks(t *testing.T) {
	if _, shrinks := play(50, func(period int) int { return 100_000 - period%2*40_000 }); shrinks != 0 {
		t.Fatalf("%d shrinks", shrinks)
	}
}

func TestWavesStopShrinking(t *testing.T) {
	for _, every := range []int{2, 3, 10} {
		if _, shrinks := play(500, func(period int) int { return max(0, 1-period%every) * 100_000 }); shrinks == 0 || shrinks > 2 {
			t.Errorf("a wave in every %d periods: %d shrinks", every, shrinks)
		}
	}
}
