package arena

import (
	"strings"
	"testing"
)

func TestPrepareTouchesNothing(t *testing.T) {
	a, _, e := filled(DefaultConfig(), 5)
	if _, err := a.Prepare(fixed(4), nil); err == nil || !strings.Contains(err.Error(), "5 members would not fit in 4 slots") {
		t.Fatalf("error = %v", err)
	}
	change := must(a.Prepare(hotCapacity(2), nil))
	expectStats(t, a, Stats{Count: 5, Hot: 5, Peak: 5})
	change.Commit()
	expectStats(t, a, Stats{Count: 5, Hot: 2, Fallback: 3, Peak: 5})
	expectMembers(t, a, e...)
}

func TestAnUnchangedConfigIsFree(t *testing.T) {
	a, _, e := filled(DefaultConfig(), 5)
	a.MarkInactive(e[0])
	if allocations := testing.AllocsPerRun(1, func() { must(a.Prepare(a.Config(), nil)).Commit() }); allocations != 0 {
		t.Fatalf("%v allocations", allocations)
	}
	expectStats(t, a, Stats{Count: 4, Hot: 4, Tombstones: 1, Peak: 5})
}
