package arena

import (
	"testing"

	"github.com/ncsrun/ncs/ecs"
)

func TestRequires(t *testing.T) {
	for _, sparse := range []bool{false, true} {
		world, e := populate(3)
		path := must(world.Define(ecs.Definition{Name: "Path", Sparse: sparse}))
		must(world.Add(e[0], path.Value()))
		must(world.Add(e[1], path.Value()))
		moves := world.ArchetypeMoves()
		a := must(Attach(world, DefaultConfig(), path))
		a.RegisterBatch(e)
		expectStats(t, a, Stats{Count: 2, Hot: 2, Peak: 2})
		if world.ArchetypeMoves() != moves || a.Requires() != path {
			t.Fatal("joining moved an entity, or the requirement is lost")
		}
		must(world.Remove(e[0], path))
		expectMembers(t, a, e[1])
		a.Require(nil)
		must(world.Remove(e[1], path))
		expectMembers(t, a, e[1])
	}
}

func TestDetachTakesTheHooksOff(t *testing.T) {
	a, world, e := filled(DefaultConfig(), 2)
	a.Detach()
	expectMembers(t, a)
	a.Register(e[0])
	world.Despawn(e[0])
	if a.Count() != 1 {
		t.Fatal("the world still calls the arena")
	}
}

func TestAHookCannotKeepTheDespawnedInAnArena(t *testing.T) {
	for _, clustered := range []bool{false, true} {
		world := ecs.NewWorld()
		tag := ecs.MustRegister[struct{}](world, ecs.WithName("Tag"))
		a := must(Attach(world, tuned(func(c *Config) { c.Clustered = clustered }), tag.Component))
		tag.OnRemove(func(e ecs.Entity) { a.Register(e) })
		for range 3 {
			if world.Despawn(must(world.Spawn(tag.Value(struct{}{})))); a.Count() != 0 {
				t.Fatalf("clustered = %t: a dead entity is a member", clustered)
			}
		}
	}
}
