package prefetch

import (
	"math"
	"slices"
	"testing"
)

func TestAHintNeverFaultsOrWrites(t *testing.T) {
	cells, indexes := []uint64{1, 2, 3}, []uint32{0, 2, 1 << 20, math.MaxUint32}
	Slice(cells, indexes)
	Slice(cells, nil)
	Bits(cells, indexes)
	Bits(nil, indexes)
	if !slices.Equal(cells, []uint64{1, 2, 3}) || !slices.Equal(indexes, []uint32{0, 2, 1 << 20, math.MaxUint32}) {
		t.Fatal(cells, indexes)
	}
}
