package timing

import (
	"math"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	_ "github.com/ncsrun/ncs/internal/seeded"
)

func TestQuantilesAreCloseToTheSortedTruth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		samples := rapid.SliceOfN(rapid.Int64Range(0, int64(time.Hour)), 1, 200).Draw(t, "samples")
		var histogram Histogram
		for _, sample := range samples {
			histogram.Record(time.Duration(sample))
		}
		slices.Sort(samples)
		for _, share := range []float64{0.5, 0.99, 1} {
			want := float64(samples[int(math.Ceil(share*float64(len(samples))))-1])
			if got := float64(histogram.Quantile(share)); math.Abs(got-want) > want*0.004 {
				t.Fatalf("quantile %v is %v, want %v", share, got, want)
			}
		}
	})
}

func TestEmpty(t *testing.T) {
	if got := new(Histogram).Quantile(0.5); got != 0 {
		t.Errorf("got %v", got)
	}
}
