package tune

import (
	"cmp"
	"context"
	"fmt"
	goruntime "runtime"
	"slices"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/quantity"
	"github.com/ncsrun/ncs/runtime"
)

// play runs the workload in a new world, calling observe after the startups and after each tick.
func play(ctx context.Context, options runtime.Options, ticks uint64, observe func(*runtime.Runtime)) (report runtime.Report, err error) {
	// The last run's world must not be collected on this one's time.
	goruntime.GC()
	game, err := runtime.Open(ctx, options)
	if err != nil {
		return report, err
	}
	defer game.Close()
	if len(game.Report().Arenas) == 0 {
		return report, nil
	}
	if err := game.Start(); err != nil {
		return report, err
	}
	observe(game)
	err = game.Run(ctx, runtime.Loop{Ticks: ticks, Fast: true, AfterTick: func() error { observe(game); return nil }})
	if err := cmp.Or(ctx.Err(), err); err != nil {
		return report, err
	}
	report = game.Report()
	report.Hash = game.Hash()
	return report, nil
}

// An arenaUsage is what the survey run has seen of one arena.
type arenaUsage struct {
	counts       []int
	members      []ecs.Entity // ascending, as of the last tick
	moves, bytes int
}

func survey(ctx context.Context, plan Plan) ([]*Arena, error) {
	usages := map[string]*arenaUsage{}
	report, err := play(ctx, plan.Options, plan.Ticks, func(game *runtime.Runtime) {
		for _, figures := range game.Report().Arenas {
			members := game.Arena(figures.Name).AppendTo(nil)
			slices.Sort(members)
			c := usages[figures.Name]
			if c == nil {
				c = &arenaUsage{members: members}
				usages[figures.Name] = c
			}
			c.moves += len(c.members) + len(members) - 2*shared(c.members, members)
			c.members, c.counts, c.bytes = members, append(c.counts, len(members)), max(c.bytes, figures.Bytes)
		}
	})
	var arenas []*Arena
	for _, figures := range report.Arenas {
		c := usages[figures.Name]
		growing := c.counts[len(c.counts)-1] > c.counts[len(c.counts)*3/4]*11/10
		slices.Sort(c.counts)
		arena := &Arena{
			Name: figures.Name, Current: Keys{}, Peak: figures.Peak, Median: c.counts[len(c.counts)/2],
			Churn: c.moves / max(len(c.counts)-1, 1), Growing: growing, bytes: c.bytes,
		}
		for key, value := range figures.Config {
			arena.Current[key] = fmt.Sprint(value)
			if count, isCount := value.(int); isCount {
				arena.Current[key] = quantity.Short(count)
			}
		}
		arenas = append(arenas, arena)
	}
	return arenas, err
}

// shared counts the entities in both of two ascending lists, in O(n + m).
func shared(a, b []ecs.Entity) (count int) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a, b, count = a[1:], b[1:], count+1
		}
	}
	return count
}
