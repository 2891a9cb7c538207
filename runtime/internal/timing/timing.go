// Package timing summarises any number of durations in bounded memory.
package timing

import (
	"math"
	"math/bits"
	"time"
)

// Each doubling of time is cut into 2^precision buckets, so a quantile is
// within 0.4% of a duration that was recorded.
const precision = 7

// Histogram counts durations. The zero value is empty.
type Histogram struct {
	Count      uint64
	Total, Max time.Duration

	min     time.Duration
	buckets []uint64
}

// Record adds one duration in O(1). It allocates only for a new maximum.
func (h *Histogram) Record(duration time.Duration) {
	duration = max(duration, 0)
	shift := max(bits.Len64(uint64(duration))-precision-1, 0)
	index := shift<<precision + int(duration>>shift)
	if index >= len(h.buckets) {
		h.buckets = append(h.buckets, make([]uint64, index+1-len(h.buckets))...)
	}
	h.buckets[index]++
	if h.Count == 0 || duration < h.min {
		h.min = duration
	}
	h.Count++
	h.Total += duration
	h.Max = max(h.Max, duration)
}

// Quantile returns the duration that a share of the records do not exceed, or
// 0 when there are none. It costs O(log Max).
func (h *Histogram) Quantile(share float64) time.Duration {
	rank := max(uint64(math.Ceil(share*float64(h.Count))), 1)
	var seen uint64
	for index, count := range h.buckets {
		if seen += count; seen >= rank {
			shift := max(index>>precision-1, 0)
			middle := time.Duration(index-shift<<precision)<<shift + 1<<shift/2
			return min(max(middle, h.min), h.Max)
		}
	}
	return 0
}
