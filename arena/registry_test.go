package arena

import (
	"math/rand/v2"
	"runtime"
	"testing"
	"weak"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/slack"
)

func TestAnEntityLeavesEachOfManyArenas(t *testing.T) {
	world, random := ecs.NewWorld(), rand.New(rand.NewPCG(1, 2))
	tag := must(world.Define(ecs.Definition{Name: "Tag"}))
	arenas := make([]*Arena, 600)
	for i := range arenas {
		config := tuned(func(c *Config) { c.Clustered = i%50 == 7 })
		arenas[i] = must(Attach(world, config, []*ecs.Component{nil, tag}[i%2]))
	}
	for range 300 {
		e, joined := must(world.Spawn(tag.Value())), random.Perm(len(arenas))[:1+random.IntN(5)]
		for _, i := range joined {
			arenas[i].RegisterBatch([]ecs.Entity{e})
		}
		must(world.Remove(e, tag))
		for _, i := range joined {
			if arenas[i].Count() != 1-i%2 {
				t.Fatalf("arena %d has %d members after the component has gone", i, arenas[i].Count())
			}
		}
		world.Despawn(e)
		for _, i := range joined {
			if arenas[i].Count() != 0 {
				t.Fatalf("arena %d keeps a despawned member", i)
			}
		}
	}
}

func TestArenasDoNotKeepTheirWorldAlive(t *testing.T) {
	world := ecs.NewWorld()
	must(Attach(world, DefaultConfig(), nil))
	gone := weak.Make(world)
	if runtime.GC(); gone.Value() != nil {
		t.Fatal("the world is still reachable")
	}
}

func TestMemoryGoesBackAfterALastingFall(t *testing.T) {
	for _, config := range []Config{hotCapacity(200_000), hotCapacity(0), tuned(func(c *Config) { c.Sorted = true })} {
		for _, kept := range []int{0, 10} {
			a, _, entities := filled(config, 200_000)
			a.MarkInactiveBatch(entities[kept:])
			for range 3 * slack.Period {
				a.EndTick()
			}
			expectMembers(t, a, entities[:kept]...)
			// With any member, a tier keeps its bit for each entity.
			if bytes := a.Stats().Bytes; bytes > 1000+kept*6000 {
				t.Errorf("%d members hold %d bytes under %+v", kept, bytes, config)
			}
			if a.RegisterBatch(entities); a.MarkInactiveBatch(entities) != len(entities) {
				t.Error("members were lost after the trim")
			}
		}
	}
}
