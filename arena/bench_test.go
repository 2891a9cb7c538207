package arena

import (
	"fmt"
	"math/bits"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/ncsrun/ncs/ecs"
)

var tenMillion = sync.OnceValues(func() (*ecs.World, []ecs.Entity) { return populate(10_000_000) })

// layouts are the four ways in which a packed tier finds a slot.
var layouts = []struct {
	name   string
	config Config
}{
	{"default", DefaultConfig()},
	{"no_lookup", tuned(func(c *Config) { c.EnableReverseLookup = false })},
	{"sorted", tuned(func(c *Config) { c.Sorted = true })},
	{"sorted_no_lookup", tuned(func(c *Config) { c.Sorted, c.EnableReverseLookup = true, false })},
}

// timePart reports the time of measured alone as ns/op. Stopping the timer for
// each restore would stop the world, and take far longer than the work.
func timePart(b *testing.B, restore, measured func()) {
	var spent time.Duration
	for b.Loop() {
		restore()
		start := time.Now()
		measured()
		spent += time.Since(start)
	}
	b.ReportMetric(float64(spent.Nanoseconds())/float64(b.N), "ns/op")
}

func BenchmarkSweep(b *testing.B) {
	world, entities := tenMillion()
	members := scattered(entities, 100_000)
	for _, percent := range []int{0, 1, 10, 25, 50, 100} {
		b.Run(fmt.Sprintf("tombstones=%d%%", percent), func(b *testing.B) {
			a := must(New(world, DefaultConfig()))
			leaving := slices.Sorted(slices.Values(members))[:percent*1000]
			timePart(b, func() {
				a.Clear()
				a.RegisterBatch(members)
				a.MarkInactiveBatch(leaving)
			}, func() { a.Sweep() })
		})
	}
}

func BenchmarkRemove1000Of100K(b *testing.B) {
	world, entities := tenMillion()
	members := scattered(entities, 100_000)
	leaving := scattered(members, 1000)
	for _, layout := range layouts {
		b.Run("mark_and_sweep/"+layout.name, func(b *testing.B) {
			a := must(New(world, layout.config))
			timePart(b, func() {
				a.Clear()
				a.RegisterBatch(members)
				a.Cursor()
			}, func() {
				a.MarkInactiveBatch(leaving)
				a.Sweep()
			})
		})
	}
	b.Run("search_and_swap", func(b *testing.B) {
		var list []ecs.Entity
		timePart(b, func() { list = append(list[:0], members...) }, func() {
			for _, e := range leaving {
				last := len(list) - 1
				list[slices.Index(list, e)] = list[last]
				list = list[:last]
			}
		})
	})
}

// BenchmarkChurn is one tick's upkeep: of 100K members, 2,000 leave and 2,000 join.
func BenchmarkChurn(b *testing.B) {
	world, entities := tenMillion()
	ring := scattered(entities, 200_000)
	for _, layout := range layouts {
		b.Run(layout.name, func(b *testing.B) {
			a := must(New(world, layout.config))
			a.RegisterBatch(ring[:100_000])
			b.ReportAllocs()
			for next := 0; b.Loop(); next = (next + 2000) % len(ring) {
				a.MarkInactiveBatch(ring[next:][:2000])
				a.EndTick()
				a.RegisterBatch(ring[(next+100_000)%len(ring):][:2000])
				a.Cursor()
			}
			b.ReportMetric(float64(a.Stats().Bytes), "arena-bytes")
		})
	}
}

func BenchmarkBitsetOnly10M(b *testing.B) {
	world, entities := tenMillion()
	var a *Arena
	for b.Loop() {
		a = must(New(world, hotCapacity(0)))
		a.RegisterBatch(entities)
	}
	b.ReportMetric(float64(a.Stats().Bytes), "arena-bytes")
}

func benchmarkSum(b *testing.B, sum func() ecs.Entity) {
	for b.Loop() {
		if sum() == 0 {
			b.Fatal("no member was visited")
		}
	}
}

func sumMembers(a *Arena) (sum ecs.Entity) {
	var batch [256]ecs.Entity
	cursor := a.Cursor()
	for count := cursor.Next(batch[:]); count > 0; count = cursor.Next(batch[:]) {
		for _, e := range batch[:count] {
			sum += e
		}
	}
	return sum
}

func BenchmarkIterate100KHot(b *testing.B) {
	for _, millions := range []int{1, 10} {
		b.Run(fmt.Sprintf("world=%dM", millions), func(b *testing.B) {
			world, entities := populate(millions * 1_000_000)
			a := must(New(world, DefaultConfig()))
			a.RegisterBatch(scattered(entities, 100_000))
			benchmarkSum(b, func() ecs.Entity { return sumMembers(a) })
		})
	}
}

func BenchmarkIterate100InBitsetOf10M(b *testing.B) {
	world, entities := tenMillion()
	a := must(New(world, hotCapacity(0)))
	a.RegisterBatch(scattered(entities, 100))
	b.Run("summary", func(b *testing.B) {
		benchmarkSum(b, func() ecs.Entity { return sumMembers(a) })
	})
	b.Run("flat_scan", func(b *testing.B) {
		benchmarkSum(b, func() ecs.Entity { return sumByFlatScan(world, a.fallback.Words()[:len(entities)/64]) })
	})
}

func sumByFlatScan(world *ecs.World, words []uint64) (sum ecs.Entity) {
	for position, word := range words {
		for ; word != 0; word &= word - 1 {
			sum += world.EntityAt(uint32(position<<6 + bits.TrailingZeros64(word)))
		}
	}
	return sum
}
