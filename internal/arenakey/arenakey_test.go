package arenakey

import (
	"reflect"
	"testing"

	"github.com/ncsrun/ncs/arena"
)

func TestEverySettingHasAKey(t *testing.T) {
	if fields := reflect.TypeFor[arena.Config]().NumField(); fields != len(All) {
		t.Errorf("arena.Config has %d fields, and there are %d keys", fields, len(All))
	}
}

func TestValuesComeBackThroughApply(t *testing.T) {
	for _, sweep := range []arena.SweepPolicy{arena.SweepTick, arena.SweepManual, 0.25} {
		want, got := arena.Config{HotCapacity: 3, WarmCapacity: 4, Sorted: true, Sweep: sweep}, arena.DefaultConfig()
		if Apply(Values(want), &got); got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
