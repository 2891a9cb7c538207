package inspector

import (
	"slices"
	"testing"

	"github.com/ncsrun/ncs/internal/scene"
)

func TestAnOutlineKeepsSpikesAndReachesItsEdges(t *testing.T) {
	var series scene.Series
	for tick := range uint64(10_000) {
		series.Ticks, series.Values = append(series.Ticks, 10*tick), append(series.Values, map[uint64]float64{4321: 9, 7777: -9}[tick])
	}
	whole := outline(&series, 0, 100_000)
	if len(whole.Ticks) > plotPoints || !slices.Contains(whole.Ticks, 43210) || slices.Min(whole.Values) != -9 {
		t.Errorf("%d points, from %v to %v", len(whole.Ticks), slices.Min(whole.Values), slices.Max(whole.Values))
	}
	if part := outline(&series, 15, 30); !slices.Equal(part.Ticks, []uint64{10, 20, 30}) {
		t.Errorf("the ticks 15 to 30 gave %v", part.Ticks)
	}
}
