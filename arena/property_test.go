package arena

import (
	"bytes"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/ncsrun/ncs/ecs"
	_ "github.com/ncsrun/ncs/internal/seeded"
)

// everyConfig is each valid combination of keys, at the given tier sizes.
func everyConfig(hot, warm int) (configs []Config) {
	for switches := range 1 << 7 {
		on := func(bit int) bool { return switches>>bit&1 != 0 }
		for _, sweep := range []SweepPolicy{SweepTick, SweepManual, 0.25} {
			config := Config{hot * (switches & 1), warm * (switches >> 1 & 1), on(2), on(3), on(4), on(5), sweep, on(6)}
			if config.Validate() == nil {
				configs = append(configs, config)
			}
		}
	}
	return configs
}

// trial drives an arena and the model side by side.
type trial struct {
	t        rapid.TB
	draw     func(below int) int
	world    *ecs.World
	tag      *ecs.Component
	entities []ecs.Entity // a despawned one stays until its place is drawn again
	arena    *Arena
	model    model
	requires *ecs.Component
	retunes  []Config
}

func newTrial(t rapid.TB, draw func(int) int, config Config, population int) *trial {
	r := &trial{t: t, draw: draw, world: ecs.NewWorld(), model: model{config: config}}
	r.tag = must(r.world.Define(ecs.Definition{Name: "Tag"}))
	for i := range population {
		r.entities = append(r.entities, must(r.world.Spawn(r.tag.Value())))
		// Gaps spread the members over words, and over words of the summary.
		must(r.world.SpawnMany([]int{0, 0, 0, 1, 0, 70, 0, 0}[i%8] + 5000*(i%32/31)))
	}
	r.arena = must(Attach(r.world, config, nil))
	return r
}

func (r *trial) expect(what string, got, want any) {
	if got != want {
		r.t.Fatalf("%s = %+v, want %+v, under %+v", what, got, want, r.model.config)
	}
}

func (r *trial) expectOrder(what string, got []ecs.Entity) {
	if r.model.config.clusters() {
		got = slices.Sorted(slices.Values(got))
	}
	if want := r.model.members(); !slices.Equal(got, want) {
		r.t.Fatalf("%s = %v, want %v, under %+v", what, got, want, r.model.config)
	}
}

func (r *trial) change() {
	position := r.draw(len(r.entities))
	e := r.entities[position]
	switch action := r.draw(100); {
	case action < 2:
		r.changeMany()
	case action < 48:
		eligible := r.world.Alive(e) && (r.requires == nil || r.tag.Has(e))
		r.expect("Register", r.arena.Register(e), eligible && r.model.register(e))
	case action < 78:
		r.expect("MarkInactive", r.arena.MarkInactive(e), r.model.mark(e))
	case action < 86 && !r.world.Alive(e):
		r.entities[position] = must(r.world.Spawn(r.tag.Value()))
	case action < 82:
		r.world.Despawn(e)
		r.model.mark(e)
	case action < 88:
		must(r.world.Add(e, r.tag.Value()))
	case action < 91:
		if must(r.world.Remove(e, r.tag)) && r.requires != nil {
			r.model.mark(e)
		}
	case action < 93:
		r.expect("Sweep", r.arena.Sweep(), r.model.sweep())
	case action < 97:
		r.arena.EndTick()
		r.model.endTick()
	case action < 99:
		r.seldom()
	}
	r.expect("Contains", r.arena.Contains(e), r.model.contains(e))
	stats := r.arena.Stats()
	r.expect("InPlace is within Count", stats.InPlace <= stats.Count && (stats.InPlace > 0) == (stats.Count > 0 && r.model.config.clusters()), true)
	stats.Bytes, stats.InPlace = 0, 0
	r.expect("Stats", stats, r.model.stats())
}

// changeMany makes a batch: of any entities, or of the first members.
func (r *trial) changeMany() {
	batch := r.order()
	if batch = batch[:r.draw(len(batch)+1)]; r.draw(3) > 0 {
		batch = make([]ecs.Entity, r.draw(30))
		for i := range batch {
			batch[i] = r.entities[r.draw(len(r.entities))]
		}
	}
	before := r.model.count()
	if r.draw(2) == 0 {
		for _, e := range batch {
			r.model.mark(e)
		}
		r.expect("MarkInactiveBatch", r.arena.MarkInactiveBatch(batch), before-r.model.count())
		return
	}
	for _, e := range batch {
		if r.world.Alive(e) && (r.requires == nil || r.tag.Has(e)) {
			r.model.register(e)
		}
	}
	r.expect("RegisterBatch", r.arena.RegisterBatch(batch), r.model.count()-before)
}

func (r *trial) seldom() {
	switch action := r.draw(10); {
	case action == 0:
		r.arena.Clear()
		r.model.clear()
	case action < 3:
		var saved bytes.Buffer
		r.expect("Save", r.arena.Save(&saved), nil)
		before := r.arena.AppendTo(nil)
		r.arena.Clear()
		r.expect("Load", r.arena.Load(&saved), nil)
		r.expect("the order is kept", slices.Equal(r.arena.AppendTo(nil), before), true)
	case action < 5:
		r.retune(r.model.config)
	case len(r.retunes) > 0:
		r.retune(r.retunes[r.draw(len(r.retunes))])
	}
}

func (r *trial) retune(config Config) {
	requires := []*ecs.Component{nil, r.tag}[r.draw(2)]
	leaving := slices.DeleteFunc(r.model.members(), func(e ecs.Entity) bool { return requires == nil || requires.Has(e) })
	change, err := r.arena.Prepare(config, requires)
	fits := config.EnableFallback || len(r.model.members())-len(leaving) <= config.HotCapacity+config.WarmCapacity
	r.expect("Prepare succeeds", err == nil, fits)
	if fits {
		r.arena.Require(requires)
		for _, e := range leaving {
			r.model.mark(e)
		}
		r.requires = requires
		r.model.retune(config, r.order())
		change.Commit()
	}
}

// visit reads the arena. It is done only now and then, since reading settles
// the tiers and would hide faults in what is put off.
func (r *trial) visit() {
	r.expectOrder("All", slices.Collect(r.arena.All()))
	var batched []ecs.Entity
	buffer := make([]ecs.Entity, 1+r.draw(9))
	for cursor, count := r.arena.Cursor(), len(buffer); count == len(buffer); {
		count = cursor.Next(buffer)
		batched = append(batched, buffer[:count]...)
	}
	r.expectOrder("Cursor", batched)
}

// order is the model's, or the arena's own where none is stated.
func (r *trial) order() []ecs.Entity {
	if r.model.config.clusters() {
		return r.arena.AppendTo(nil)
	}
	return r.model.members()
}

func (r *trial) visitWhileChanging() {
	iterator := r.arena.Iterator()
	for _, want := range r.order() {
		if r.model.contains(want) {
			got, _ := iterator.Next()
			r.expect("Iterator.Next", got, want)
			for range r.draw(3) {
				r.change()
			}
		}
	}
	_, more := iterator.Next()
	r.expect("Iterator.Next at the end", more, false)
}

func (r *trial) run(steps int) {
	for range steps {
		r.change()
		switch r.draw(80) {
		case 1, 2:
			r.visit()
		case 3:
			r.visitWhileChanging()
		}
	}
	r.visit()
}

func TestEveryCombinationOfKeysMatchesTheModel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, config := range everyConfig(5, 3) {
		newTrial(t, random.IntN, config, 24).run(1500)
	}
	for _, config := range everyConfig(70, 20) {
		newTrial(t, random.IntN, config, 220).run(1000)
	}
}

func TestRetuningInMidSequenceMatchesTheModel(t *testing.T) {
	configs := slices.Concat(everyConfig(1, 1), everyConfig(6, 9), everyConfig(40, 4))
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		r := newTrial(t, random.IntN, rapid.SampledFrom(configs).Draw(t, "config"), rapid.IntRange(1, 100).Draw(t, "population"))
		r.retunes = configs
		r.run(rapid.IntRange(500, 2000).Draw(t, "steps"))
	})
}
