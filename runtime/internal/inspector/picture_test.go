package inspector

import (
	"testing"
	"time"
)

func TestTheDetailSettlesAtWhatCanBeAfforded(t *testing.T) {
	var g detail
	// A full picture takes 12 ms, and each second earns so much.
	for _, c := range []struct {
		earned time.Duration
		want   int
	}{{40 * time.Millisecond, 2}, {time.Millisecond, 3}, {500 * time.Millisecond, 0}} {
		for round := range 10 {
			if g.adjust(12*time.Millisecond>>g.coarseness, time.Second, c.earned); round > 3 && g.coarseness != c.want {
				t.Fatalf("earning %v, the coarseness is %d, want %d", c.earned, g.coarseness, c.want)
			}
		}
	}
}
