package tune

import (
	"errors"
	"slices"
	"testing"
	"time"

	"github.com/ncsrun/ncs/ecs"
)

func TestChoose(t *testing.T) {
	times := func(list ...time.Duration) []time.Duration { return list }
	current, fast := times(95, 100, 120), times(50, 60, 70)
	for name, c := range map[string]struct {
		candidates []*Candidate
		want       int
	}{
		"a clear gain":         {[]*Candidate{{Times: current}, {Times: times(80, 85, 90)}, {Times: fast}}, 2},
		"within the noise":     {[]*Candidate{{Times: current}, {Times: times(50, 60, 96)}}, 0},
		"steady but tiny":      {[]*Candidate{{Times: times(100, 100, 100)}, {Times: times(98, 98, 98)}}, 0},
		"another world":        {[]*Candidate{{Times: current}, {Times: fast, HashDiffers: true}}, 0},
		"a failure":            {[]*Candidate{{Times: current}, {Err: errors.New("x")}}, 0},
		"too large":            {[]*Candidate{{Times: current}, {Times: fast, OverBudget: true}}, 0},
		"slower but in budget": {[]*Candidate{{Times: fast, OverBudget: true}, {Times: current}}, 1},
		"nothing fits":         {[]*Candidate{{Times: fast, OverBudget: true, Bytes: 9}, {Times: current, OverBudget: true, Bytes: 5}}, 1},
	} {
		if got := slices.Index(c.candidates, choose(c.candidates)); got != c.want {
			t.Errorf("%s: chose %d, want %d", name, got, c.want)
		}
	}
}

func TestCandidatesFollowThePeak(t *testing.T) {
	var got []string
	for _, candidate := range candidatesFor(&Arena{Peak: 101_000, Median: 800, Current: Keys{
		"hot_capacity": "10K", "warm_capacity": "0", "enable_fallback": "true", "enable_reverse_lookup": "true", "sorted": "true", "sweep": "tick",
		"clustered": "false",
	}}) {
		got = append(got, candidate.Changes.String())
	}
	want := []string{
		"current settings", "hot_capacity: 130K", "hot_capacity: 130K, sorted: false", "clustered: true, hot_capacity: 130K, sorted: false",
		"enable_reverse_lookup: false, hot_capacity: 130K",
		"hot_capacity: 130K, sweep: 0.25", "hot_capacity: 0", "hot_capacity: 1K, warm_capacity: 130K",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestShared(t *testing.T) {
	if got := shared([]ecs.Entity{1, 3, 4, 9}, []ecs.Entity{2, 3, 9, 10}); got != 2 {
		t.Errorf("got %d", got)
	}
}
