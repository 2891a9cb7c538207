package arena

import (
	"slices"
	"testing"
)

func TestTenMillionIndexesFitTheirBudget(t *testing.T) {
	// The worst case is a set that had to grow for the very last index.
	var gradual, sudden indexSet
	sudden.add(9_999_999)
	for index := uint32(63); index < 10_000_000; index += 64 {
		gradual.add(index)
	}
	if bytes := max(gradual.bytes(), sudden.bytes()); bytes > 1_400_000 {
		t.Fatalf("%d bytes", bytes)
	}
}

func TestAWalkCrossesWordsAndSummaryWords(t *testing.T) {
	want := []uint32{0, 63, 64, 4095, 4096, 8191, 1 << 20, 9_999_999}
	var set indexSet
	for _, index := range slices.Concat(want, []uint32{200, 50_000}) {
		set.add(index)
	}
	set.remove(200)
	set.remove(50_000)
	var got []uint32
	var walk indexWalk
	for index, ok := walk.next(&set); ok; index, ok = walk.next(&set) {
		got = append(got, index)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("got %v", got)
	}
}
