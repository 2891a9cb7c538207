package sim

import (
	"slices"
	"testing"

	"github.com/ncsrun/ncs/arena"
	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/keyed"
	"github.com/ncsrun/ncs/internal/lua51"
)

// goExecutor stands in for a compiler.
type goExecutor struct {
	Interpret
	run func(*Pass)
}

func (g *goExecutor) Run(p *Pass) (Outcome, error) {
	g.run(p)
	return Outcome{Mode: Vector}, nil
}

// fixture is a world of 1,000 entities, of which every tenth is active and marked.
type fixture struct {
	*Simulation
	body, mark *Component
	active     *Arena
	event      *Event
	reader     *System
	executor   goExecutor
}

func newFixture(t *testing.T) *fixture {
	named := func(name string) Schema { return Schema{Declaration: Declaration{Name: name}} }
	f := &fixture{
		Simulation: NewSimulation(ecs.NewWorld(), 1), body: &Component{Schema: named("Body")}, mark: &Component{Schema: named("Mark"), Sparse: true},
		active: &Arena{Config: arena.DefaultConfig()}, event: &Event{Schema: named("Ping")},
	}
	f.body.Add(ecs.Field{Name: "mass"})
	f.event.Add(ecs.Field{Name: "strength"})
	f.reader = &System{Event: f.event, Every: 1}
	plan, err := f.Prepare(&Declarations{
		Components: []*Component{f.body, f.mark}, Arenas: []*Arena{f.active}, Events: []*Event{f.event},
		Systems: []*System{f.reader}, Executor: &f.executor,
		State: lua51.New(lua51.Options{}),
	})
	if err != nil {
		t.Fatal(err)
	}
	plan.Commit()
	for i := range 1000 {
		e, _ := f.Spawn([]Value{{Component: f.body}})
		if i%10 == 0 {
			_, _ = f.Add(e, []Value{{Component: f.mark}})
			f.active.Change(f.Simulation, Register, e)
		}
	}
	return f
}

func TestSegmentsAreRunsOrLists(t *testing.T) {
	f := newFixture(t)
	body := []*Component{f.body}
	for name, c := range map[string]struct {
		query         Query
		count         int
		run, filtered bool
	}{
		"table":     {Query{With: body}, 1000, true, false},
		"sparse":    {Query{With: []*Component{f.mark}}, 100, true, false},
		"scattered": {Query{With: body, Without: []*Component{f.mark}}, 900, false, false},
		"arena":     {Query{With: body, Arena: f.active}, 100, false, true},
		"sample":    {Query{With: body, Sample: 7, Sampled: true}, 7, false, false},
	} {
		ran := false
		f.executor.run = func(p *Pass) {
			segment := p.Segments[0]
			ran = len(p.Segments) == 1 && len(segment.Entities) == c.count && (segment.Table != nil) == c.run && (p.Filter != nil) == c.filtered
		}
		if err := c.query.Each(f.Simulation, nil); err != nil || !ran {
			t.Error(name, err)
		}
	}
}

func TestPassesAndTheirChangesDoNotAllocate(t *testing.T) {
	f := newFixture(t)
	values, marks, fields := []Value{{Component: f.mark}}, []*Component{f.mark}, []ecs.Assignment{{}}
	f.executor.run = func(p *Pass) {
		if p.Kind == Events {
			p.Items(func(*Item) bool { return true })
		}
		for _, segment := range p.Segments {
			for _, e := range segment.Entities {
				_ = View{f.body, e}.SetFloat(f.Simulation, f.body.Fields[0], 1)
				spawned, _ := f.Spawn(values)
				f.active.Change(f.Simulation, Register, spawned)
				_, _ = f.Remove(spawned, marks)
				f.Despawn(spawned)
				f.event.Emit(f.Simulation, fields, 0)
			}
		}
	}
	body := []*Component{f.body}
	queries := []*Query{{With: body}, {With: body, Arena: f.active}, {With: body, Sample: 50, Sampled: true}, {Changed: body}}
	tick := func() {
		f.BeginTick()
		for _, q := range queries {
			_ = q.Each(f.Simulation, nil)
		}
		_, _ = f.reader.Run(f.Simulation)
		f.EndTick()
	}
	tick()
	if allocations := testing.AllocsPerRun(10, tick); allocations > 0 {
		t.Errorf("%v allocations a tick", allocations)
	}
}

func TestPicksAreDistinctAscendingAndLeaveNoTrace(t *testing.T) {
	var s sampler
	for _, c := range [][2]int{{0, 3}, {5, 5}, {5, 9}, {1000, 400}, {1_000_000, 20}} {
		picks := slices.Clone(s.pick(c[0], c[1], keyed.Key(7)))
		if !slices.IsSorted(picks) || len(slices.Compact(slices.Clone(picks))) != min(c[0], c[1]) {
			t.Errorf("%d of %d: %v", c[1], c[0], picks)
		}
		if !slices.Equal(s.pick(c[0], c[1], keyed.Key(7)), picks) {
			t.Errorf("%d of %d depends on the call before", c[1], c[0])
		}
	}
}
