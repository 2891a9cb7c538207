package ecs

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

// twin is one of two worlds that get the same changes, one queued and one at once.
type twin struct {
	*World
	components []*Component
	cluster    *Cluster
	heard      []Entity
}

func newTwin(variant int) *twin {
	w := &twin{World: NewWorld()}
	w.components = []*Component{
		define(w.World, "plain", false, Field{Name: "x", Default: number(Float64, 3)}, Field{Name: "small", Kind: Uint8}, Field{Name: "f", Kind: Float32}),
		define(w.World, "watched", false, Field{Name: "x"}),
		define(w.World, "boxed", false, Field{Name: "x"}, Field{Name: "text", Kind: String, Default: Datum{Text: "none"}}),
		define(w.World, "tag", false),
		define(w.World, "sparse", true, Field{Name: "x"}),
		define(w.World, "child", false, Field{Name: "x"}, Field{Name: "owner", Kind: Ref, Cascade: variant&1 != 0}),
	}
	w.Query(Filter{Changed: w.components[1:2]})
	w.cluster = w.NewCluster(nil)
	hear := func(e Entity) { w.heard = append(w.heard, e, Entity(w.Len())) }
	w.Track(nil, nil, hear)
	w.Track(w.components[3], hear, hear)
	if variant&2 != 0 {
		w.components[2].ReadRemovals()
	}
	if variant == 4 {
		x := FieldOf[float64](w.components[0], "x")
		w.components[0].OnRemove(func(e Entity) {
			value, _ := x.Get(e)
			hear(Entity(value))
		})
	}
	return w
}

// drawValues returns a maker of values that all have one shape.
func drawValues(random *rand.Rand) func(seed int, target Entity, w *twin) []Value {
	shape := random.Perm(6)[:1+random.IntN(3)]
	gives := random.IntN(4)
	return func(seed int, target Entity, w *twin) (values []Value) {
		for _, c := range shape {
			var fields []Assignment
			if c != 3 && gives > 0 {
				fields = append(fields, given(0, float64(seed)))
			}
			switch {
			case c == 0 && gives > 1:
				fields = append(fields, Assignment{1, Datum{Bits: uint64(seed % 256)}}, given(0, float64(seed+1)))
			case c == 2 && gives > 2:
				fields = append(fields, Assignment{1, Datum{Text: strconv.Itoa(seed)}})
			case c == 5:
				fields = append(fields, refTo(1, target))
			}
			values = append(values, w.components[c].Value(fields...))
		}
		return values
	}
}

func TestBatchesLeaveTheSameBytesAsSingleChanges(t *testing.T) {
	for seed := range 25 {
		random := rand.New(rand.NewPCG(uint64(seed), 7))
		queued, direct := newTwin(seed%5), newTwin(seed%5)
		commands, issued := queued.NewCommands(), []Entity{0}
		entity := func() Entity { return issued[len(issued)-1-random.IntN(min(len(issued), 600))] }
		for range 25 {
			var later []func()
			for range 1 + random.IntN(4) {
				operation, values, lost := random.IntN(5), drawValues(random), random.Perm(6)[:1+random.IntN(2)]
				for range []int{1, 9, 40, 300}[random.IntN(4)] {
					e, target, seed := entity(), entity(), random.IntN(1000)
					pick := func(w *twin) []*Component {
						return []*Component{w.components[lost[0]], w.components[lost[len(lost)-1]]}[:len(lost)]
					}
					switch operation {
					case 0, 1:
						e = must(commands.Spawn(values(seed, target, queued)...))
						equal(t, must(direct.Reserve()), e)
						issued = append(issued, e)
						later = append(later, func() { noError(t, direct.SpawnReserved(e, values(seed, target, direct)...)) })
					case 2:
						commands.Add(e, values(seed, target, queued)...)
						later = append(later, func() { must(direct.Add(e, values(seed, target, direct)...)) })
					case 3:
						commands.Remove(e, pick(queued)...)
						later = append(later, func() { must(direct.Remove(e, pick(direct)...)) })
					case 4:
						commands.Despawn(e)
						later = append(later, func() { direct.Despawn(e) })
					}
				}
			}
			noError(t, commands.Apply())
			for _, change := range later {
				change()
			}
			checkConsistent(t, queued.World)
			equalSlices(t, queued.heard, direct.heard)
			equalSlices(t, membersOf(queued.cluster), membersOf(direct.cluster))
			if !bytes.Equal(saved(t, queued.World), saved(t, direct.World)) {
				t.Fatalf("the worlds differ with seed %d", seed)
			}
			joining := slices.Clone(issued[random.IntN(len(issued)):])
			for _, w := range []*twin{queued, direct} {
				w.Advance()
				w.cluster.Add(joining[:len(joining)/3]...)
				w.cluster.Arrange(1)
				for _, store := range w.components[1].Stores() {
					store.MarkRun(0, store.table.Len()/2)
				}
				w.Advance()
			}
		}
	}
}

func TestALongRunIsAppliedInBatches(t *testing.T) {
	w := NewWorld()
	c, commands := define(w, "c", false, Field{Name: "x"}), w.NewCommands()
	// Enough for prefetching to be on.
	for i, e := range spawnMany(w, 70_000, c.Value()) {
		if write(c, e, "x", number(Float64, float64(e))); i%10 == 0 {
			commands.Despawn(e)
		}
	}
	before := w.Epoch()
	noError(t, commands.Apply())
	equal(t, w.Epoch()-before < 100, true)
	store := c.Stores()[0]
	equal(t, store.table.Len(), 63_000)
	for row, x := range Column[float64](store, 0) {
		equal(t, Entity(x), store.table.entities[row])
	}
}
