// Package slack decides when a buffer that has grown should give memory back.
//
// Its owner reviews it once in every Period ticks. A buffer shrinks only after
// it has been mostly empty for a whole period. One that then has to grow again
// waits four times as long the next time, so a load that comes in waves soon
// stops paying for allocation.
package slack

import (
	"slices"
	"unsafe"
)

// Period is the number of ticks between two reviews.
const Period = 256

// floor is the size in bytes below which shrinking is not worth an allocation.
const floor = 16 << 10

// Gauge watches one buffer. The zero Gauge is ready.
type Gauge struct {
	peak int // the most elements in use since the buffer was last found busy
	// calm counts the reviews in a row that found it mostly empty. It must pass patience.
	calm, patience int
	shrunkTo       int // the capacity after the last shrink, plus one; 0 once it has regrown
}

// Use notes that length elements are in use.
func (g *Gauge) Use(length int) {
	if length > g.peak {
		g.peak = length
	}
}

// Review ends a period, at which length of capacity elements, each of size
// bytes, are in use. It returns the capacity to keep, which is never below length.
func (g *Gauge) Review(length, capacity, size int) (keep int) {
	if g.shrunkTo > 0 && capacity >= 2*g.shrunkTo && capacity*size >= floor {
		g.patience, g.shrunkTo = min(4*g.patience+3, 63), 0
	}
	peak := max(g.peak, length)
	if capacity*size < floor || 5*peak >= 2*capacity {
		g.peak, g.calm = length, 0
		return capacity
	}
	if g.calm++; g.calm <= g.patience {
		return capacity
	}
	keep = peak + peak/4
	g.peak, g.calm, g.shrunkTo = length, 0, keep+1
	return keep
}

// Trim reviews a slice, and returns it or a copy with less capacity.
func Trim[T any](g *Gauge, slice []T) []T {
	var element T
	if keep := g.Review(len(slice), cap(slice), int(unsafe.Sizeof(element))); keep < cap(slice) {
		return append(make([]T, 0, keep), slice...)
	}
	return slice
}

// Buffer is a slice that is filled and emptied again and again.
type Buffer[T any] struct {
	Items []T
	gauge Gauge
}

// Reset empties the buffer, and returns Items.
func (b *Buffer[T]) Reset() []T {
	b.gauge.Use(len(b.Items))
	b.Items = b.Items[:0]
	return b.Items
}

// Trim reviews a buffer whose items are no longer needed.
func (b *Buffer[T]) Trim() { b.Items = Trim(&b.gauge, b.Reset()) }

// Extend returns slice with count more elements, which the caller fills. It doubles
// the capacity, where append would reach a sudden large size in many small steps.
func Extend[T any](slice []T, count int) []T {
	if count > cap(slice)-len(slice) {
		slice = slices.Grow(slice, max(count, len(slice)+1))
	}
	return slice[:len(slice)+count]
}
