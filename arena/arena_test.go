package arena

import (
	"math/rand/v2"
	"slices"
	"sync"
	"testing"

	"github.com/ncsrun/ncs/ecs"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func populate(count int) (*ecs.World, []ecs.Entity) {
	world := ecs.NewWorld()
	return world, slices.Clone(must(world.SpawnMany(count)).Entities())
}

// tuned is the default config after an edit.
func tuned(edit func(*Config)) Config {
	config := DefaultConfig()
	edit(&config)
	return config
}

func fixed(capacity int) Config {
	return tuned(func(c *Config) { c.HotCapacity, c.EnableFallback = capacity, false })
}

func hotCapacity(capacity int) Config { return tuned(func(c *Config) { c.HotCapacity = capacity }) }

func filled(config Config, count int) (*Arena, *ecs.World, []ecs.Entity) {
	world, entities := populate(count)
	a := must(Attach(world, config, nil))
	a.RegisterBatch(entities)
	return a, world, entities
}

// scattered picks one entity from each of count equal stretches, in random order.
func scattered(entities []ecs.Entity, count int) []ecs.Entity {
	random := rand.New(rand.NewPCG(3, 4))
	picked, stretch := make([]ecs.Entity, count), len(entities)/count
	for i, part := range random.Perm(count) {
		picked[i] = entities[part*stretch+random.IntN(stretch)]
	}
	return picked
}

func expectStats(t *testing.T, a *Arena, want Stats) {
	t.Helper()
	got := a.Stats()
	if got.Bytes = 0; got != want {
		t.Fatalf("stats = %+v, want %+v", got, want)
	}
}

func expectMembers(t *testing.T, a *Arena, want ...ecs.Entity) {
	t.Helper()
	if got := a.AppendTo(nil); !slices.Equal(got, want) {
		t.Fatalf("members = %v, want %v", got, want)
	}
}

func TestAHundredThousandOfAMillion(t *testing.T) {
	world, entities := populate(1_000_000)
	active := scattered(entities, 100_000)
	a := must(Attach(world, DefaultConfig(), nil))
	if joined := a.RegisterBatch(active); joined != len(active) {
		t.Fatalf("%d joined", joined)
	}
	expectStats(t, a, Stats{Count: 100_000, Hot: 100_000, Peak: 100_000})
	expectMembers(t, a, active...)
	if left := a.MarkInactiveBatch(entities); left != len(active) {
		t.Fatalf("%d left", left)
	}
	expectStats(t, a, Stats{Tombstones: 100_000, Peak: 100_000})
	expectMembers(t, a)
	a.Sweep()
	expectStats(t, a, Stats{Peak: 100_000})
}

func TestOverflowFillsTheTiersInTurn(t *testing.T) {
	world, e := populate(6)
	a := must(Attach(world, tuned(func(c *Config) { c.HotCapacity, c.WarmCapacity = 2, 2 }), nil))
	a.RegisterBatch([]ecs.Entity{e[5], e[4], e[3], e[2], e[1], e[0], e[5]})
	expectStats(t, a, Stats{Count: 6, Hot: 2, Warm: 2, Fallback: 2, Peak: 6, Overflows: 4})
	expectMembers(t, a, e[5], e[4], e[3], e[2], e[0], e[1])
}

func TestAFullArenaReclaimsBeforeItRefuses(t *testing.T) {
	world, e := populate(5)
	a := must(Attach(world, fixed(2), nil))
	notices := 0
	a.OnNextRefusal(func() { notices++ })
	if joined := a.RegisterBatch(e); joined != 2 || notices != 1 {
		t.Fatalf("%d joined, with %d notices", joined, notices)
	}
	a.MarkInactive(e[0])
	a.Register(e[4])
	expectMembers(t, a, e[1], e[4])
	expectStats(t, a, Stats{Count: 2, Hot: 2, Peak: 2, Rejected: 3})
}

func TestValuesThatAreNotLiveEntities(t *testing.T) {
	a, world, e := filled(hotCapacity(1), 2)
	world.Despawn(e[0])
	world.Despawn(e[1])
	heirs := []ecs.Entity{must(world.Spawn()), must(world.Spawn())}
	expectMembers(t, a)
	a.RegisterBatch(heirs)
	for _, value := range []ecs.Entity{0, 1, e[0], e[1], heirs[0] + 1<<46, exhausted} {
		if a.Contains(value) || a.Register(value) || a.MarkInactive(value) {
			t.Errorf("%d was taken for a member", value)
		}
	}
	if a.Count() != 2 {
		t.Fatalf("count = %d", a.Count())
	}
}

func TestAnUnusedArenaHoldsNoMemory(t *testing.T) {
	a, _, _ := filled(tuned(func(c *Config) { c.HotCapacity, c.WarmCapacity = MaxCapacity, MaxCapacity }), 0)
	a.EndTick()
	expectMembers(t, a)
	if bytes := a.Stats().Bytes; bytes != 0 {
		t.Fatalf("it holds %d bytes", bytes)
	}
}

func TestTheReverseLookupIsWhatCostsMemory(t *testing.T) {
	with, _, _ := filled(DefaultConfig(), 10_000)
	without, _, _ := filled(tuned(func(c *Config) { c.EnableReverseLookup = false }), 10_000)
	if with.Stats().Bytes < without.Stats().Bytes+8*10_000 {
		t.Fatalf("%d bytes with it, %d without", with.Stats().Bytes, without.Stats().Bytes)
	}
}

func TestTheSteadyStateDoesNotAllocate(t *testing.T) {
	world, entities := populate(1000)
	entities = scattered(entities, len(entities))
	buffer := make([]ecs.Entity, 0, len(entities))
	for _, config := range everyConfig(300, 100) {
		if config.Sweep != SweepTick {
			continue
		}
		a := must(Attach(world, config, nil))
		next := 0
		ticks := func() {
			for range 40 {
				for range 50 {
					a.MarkInactive(entities[next%1000])
					a.Register(entities[(next+600)%1000])
					next++
				}
				for e := range a.All() {
					a.MarkInactive(e)
					a.Register(e)
					break
				}
				a.AppendTo(buffer)
				a.EndTick()
			}
		}
		ticks()
		ticks()
		if allocations := testing.AllocsPerRun(1, ticks); allocations != 0 {
			t.Errorf("%v allocations under %+v", allocations, config)
		}
	}
}

func TestReadersShareAnArena(t *testing.T) {
	a, _, entities := filled(tuned(func(c *Config) { c.HotCapacity, c.EnableReverseLookup = 500, false }), 1000)
	a.MarkInactiveBatch(entities[:100])
	start := a.Cursor()
	var readers sync.WaitGroup
	for range 4 {
		readers.Go(func() {
			cursor, buffer := start, make([]ecs.Entity, 1000)
			if !slices.Equal(buffer[:cursor.Next(buffer)], entities[100:]) {
				t.Error("a cursor gave the wrong members")
			}
			for i, e := range entities {
				if a.Contains(e) != (i >= 100) {
					t.Errorf("Contains is wrong for entity %d", i)
				}
			}
		})
	}
	readers.Wait()
}
