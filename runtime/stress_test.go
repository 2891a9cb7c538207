package runtime_test

import (
	"context"
	"flag"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	goruntime "runtime"
	"sync"
	"testing"
	"time"

	"github.com/ncsrun/ncs/runtime"
)

var long = flag.Bool("long", false, "run the stress tests at full length")

func sized[T any](short, full T) T {
	if *long {
		return full
	}
	return short
}

// liveHeap gives cleanups and ending goroutines a moment, and pools a second collection.
func liveHeap() int64 {
	for range 3 {
		goruntime.GC()
		time.Sleep(20 * time.Millisecond)
	}
	var stats goruntime.MemStats
	goruntime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestStressChurnLeavesMemoryFlat(t *testing.T) {
	game := open(t, runtime.Options{Script: "testdata/churn.lua", Log: silent(t)})
	run := func(ticks uint64) int64 {
		must(t, game.Run(t.Context(), runtime.Loop{Ticks: ticks, Fast: true}))
		return liveHeap()
	}
	ticks := sized[uint64](20_000, 1_000_000)
	before, after := run(ticks/5), run(ticks/5*4)
	t.Logf("heap %d after %d ticks, %d after %d", before, ticks/5, after, ticks)
	if after > before+100<<10 {
		t.Errorf("the heap grew from %d to %d", before, after)
	}
	tally, err := game.Resource("tally")
	must(t, err)
	// Two a tick, but for those of the last ticks, which are still alive or on their way.
	for name, count := range tally.(map[string]any) {
		if count := uint64(count.(float64)); count > 2*ticks || count < 2*(ticks-30) {
			t.Errorf("%d %s in %d ticks", count, name, ticks)
		}
	}
}

func TestStressCostsFollowTheSizeOfTheWorld(t *testing.T) {
	const active, ticks = 100, 200
	// Four fields of 8 bytes, an id and a slot of the index, with room for growth.
	const fixedBytes, bytesEach = 4 << 20, 64
	for _, size := range sized([]int{100, 10e3, 1e6}, []int{100, 10e3, 1e6, 10e6, 50e6}) {
		t.Run(fmt.Sprint(size), func(t *testing.T) {
			before, began := liveHeap(), time.Now()
			game := open(t, runtime.Options{
				Script: "testdata/sizes.lua", Params: []string{fmt.Sprint("units=", size), fmt.Sprint("active=", active)},
				Set: []string{"memory_limit=8GB"},
			})
			must(t, game.Start())
			startup := time.Since(began)
			must(t, game.Run(t.Context(), runtime.Loop{Ticks: ticks, Fast: true}))
			heap, report := liveHeap()-before, game.Report()
			t.Logf("start-up %v, heap %d (%.1f an entity), median tick %d ns", startup, heap, float64(heap)/float64(size), report.TickTimes.P50)
			if heap > fixedBytes+bytesEach*int64(size) {
				t.Errorf("%d entities take %d bytes", size, heap)
			}
			if entities, visits := game.World().Len(), report.Systems[0].Visits; entities != size || visits != active*ticks {
				t.Errorf("%d entities, %d visits", entities, visits)
			}
		})
	}
}

// storm is a script that fails if the world ever starts again or skips a tick.
// Its versions differ in fields, storage and tuning, so that reloads move data.
func storm(version int) string {
	return fmt.Sprintf(`local Unit = ncs.component("Unit", { x = 0, y = 0, age = 0, extra%d = 1 }, { storage = %q })
local busy = ncs.arena("busy", { hot_capacity = %d })
local state = ncs.resource("state", { version = %d })
ncs.draw("units", { Unit })
ncs.startup("units", function()
  ncs.spawn_many(500, { Unit }, function(e, i, unit) unit.x = i busy:register_active(e) end)
end)
ncs.system("age", { Unit, arena = busy }, function(e, unit) unit.age = unit.age + 1 end)
ncs.system("whole", { Unit }, function(e, unit) assert(unit.age == ncs.tick and ncs.count() == 500) end)
ncs.system("plot", function() ncs.plot("busy", busy:count()) end)
`, version%3, []string{"table", "sparse"}[version%2], version%5*200, version)
}

func TestStressReloadsUnderTheInspector(t *testing.T) {
	script := filepath.Join(t.TempDir(), "main.lua")
	must(t, os.WriteFile(script, []byte(storm(0)), 0o644))
	messages, refused := map[runtime.MessageKind]int{}, make(chan bool, 1)
	game := open(t, runtime.Options{Script: script, Watch: true, Log: func(message runtime.Message) {
		if messages[message.Kind]++; message.Kind == runtime.Suspended {
			t.Error(message)
		}
		if message.Kind == runtime.ReloadFailed && len(refused) == 0 {
			refused <- true
		}
	}})
	address, err := game.Inspect("127.0.0.1:0", 16<<20)
	must(t, err)

	saves := sized(20, 600)
	ctx, stop := context.WithTimeout(t.Context(), 5*time.Minute)
	var others sync.WaitGroup
	others.Go(func() { browse(ctx, t, address) })
	others.Go(func() {
		for version := 1; version <= saves; version++ {
			text := storm(version)
			bad := []string{text[:len(text)/2] + " (", text + "error('bad save')", "", text + "ncs.system('age', print)"}
			if version%3 == 1 && version < saves {
				text = bad[version/6%len(bad)]
			}
			if err := os.WriteFile(script, []byte(text), 0o644); err != nil {
				t.Error(err)
			}
			time.Sleep(100 * time.Millisecond)
			// A bad save that is mended this soon goes unreported, so half of them stay until refused.
			if version%6 == 1 {
				select {
				case <-refused:
				case <-ctx.Done():
				}
			}
		}
	})
	err = game.Run(ctx, runtime.Loop{AfterTick: func() error {
		if state(t, game, "version") == saves {
			stop()
		}
		return nil
	}})
	stop()
	others.Wait()
	must(t, err)
	t.Logf("%d ticks, %d reloads, %d refusals", game.Tick(), messages[runtime.Reloaded], messages[runtime.ReloadFailed])
	if version := state(t, game, "version"); version != saves || game.Arena("busy").Count() != 500 {
		t.Errorf("version %d of %d is live, with %d members", version, saves, game.Arena("busy").Count())
	}
}

// browse asks the inspector for what its page does, until ctx ends.
func browse(ctx context.Context, t *testing.T, address string) {
	get := func(panel string) error {
		target, err := url.Parse(address)
		if err != nil {
			return err
		}
		target.Path = "/api/" + panel
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
		if err != nil {
			return err
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		body, err := io.ReadAll(response.Body)
		if response.StatusCode != http.StatusOK {
			return fmt.Errorf("%s: %s", response.Status, body)
		}
		return err
	}
	for ctx.Err() == nil {
		for _, panel := range []string{"state", "picture", "systems", "arenas", "plots", "archetypes", "resources", "settings", "hash"} {
			if err := get(panel); err != nil && ctx.Err() == nil {
				t.Errorf("%s: %v", panel, err)
				return
			}
		}
	}
}
