package hugepage

import (
	"slices"
	"testing"
)

func TestMakeGivesZeros(t *testing.T) {
	for _, length := range []int{0, 1, threshold/8 - 1, threshold/8 + 1} {
		slice := Make[uint64](length)
		if len(slice) != length || slices.ContainsFunc(slice, func(v uint64) bool { return v != 0 }) {
			t.Fatalf("Make(%d) is not %[1]d zeros", length)
		}
	}
}
