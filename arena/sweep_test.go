package arena

import "testing"

func TestEndTickFollowsThePolicy(t *testing.T) {
	for policy, sweepsAt := range map[SweepPolicy]int{SweepTick: 1, 0.25: 25, 0.07: 7, 0.55: 55, 1: 100, SweepManual: 101} {
		a, _, entities := filled(tuned(func(c *Config) { c.Sweep = policy }), 100)
		marks := 1
		for ; marks <= len(entities); marks++ {
			a.MarkInactive(entities[marks-1])
			if a.EndTick(); a.Stats().Tombstones == 0 {
				break
			}
		}
		if marks != sweepsAt {
			t.Errorf("policy %v swept after %d marks, want %d", policy, marks, sweepsAt)
		}
	}
}

func TestMigrateDecidesWhereOverflowStays(t *testing.T) {
	for migrate, want := range map[bool]Stats{
		true:  {Count: 4, Hot: 2, Warm: 2, Peak: 6, Overflows: 4},
		false: {Count: 4, Warm: 2, Fallback: 2, Peak: 6, Overflows: 4},
	} {
		a, _, e := filled(tuned(func(c *Config) { c.HotCapacity, c.WarmCapacity, c.Migrate = 2, 2, migrate }), 6)
		a.MarkInactiveBatch(e[:2])
		a.Sweep()
		expectStats(t, a, want)
		expectMembers(t, a, e[2:]...)
	}
}

func TestTheWarmTierGivesItsMemoryBack(t *testing.T) {
	a, _, e := filled(tuned(func(c *Config) { c.HotCapacity, c.WarmCapacity = 10, 10_000 }), 5000)
	during := a.Stats().Bytes
	a.MarkInactiveBatch(e[10:])
	a.Sweep()
	if after := a.Stats().Bytes; during < 8*5000 || after > 1000 {
		t.Fatalf("%d bytes during the overflow, %d after", during, after)
	}
}

func TestAnArenaThatWasAQueueStillFindsAnyMember(t *testing.T) {
	a, _, e := filled(DefaultConfig(), 3000)
	a.MarkInactiveBatch(e)
	a.RegisterBatch(e[1000:])
	a.MarkInactiveBatch(e[1000:1500])
	a.RegisterBatch(e[:1000])
	a.MarkInactiveBatch(e[2000:])
	a.MarkInactiveBatch(e[1:1000])
	a.EndTick()
	expectMembers(t, a, append(e[1500:2000:2000], e[0])...)
}
