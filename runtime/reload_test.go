package runtime_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	goruntime "runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ncsrun/ncs/runtime"
)

// herd is a game in which every reload has something of each kind to carry over.
func herd(version int) string {
	return fmt.Sprintf(`local Unit = ncs.component("Unit", { x = 0 })
local Moved = ncs.event("Moved", { n = 0 })
local busy = ncs.arena("busy", {})
local state = ncs.resource("state", { version = 0, heard = 0 })
ncs.startup("units", function() ncs.spawn_many(100, { Unit }, function(e) busy:register_active(e) end) end)
ncs.system("move", { Unit, arena = busy }, function(e, unit) unit.x = unit.x + %d end)
ncs.system("hear", { event = Moved }, function() state.heard = state.heard + 1 end)
ncs.system("changed %[1]d", { Unit, changed = Unit }, function() end)
ncs.system("gone %[1]d", { removed = Unit }, function() end)
ncs.system("tell", function()
  state.version = %[1]d
  coroutine.wrap(function() Moved:emit{} coroutine.yield() end)()
end)
`, version)
}

func state(t testing.TB, game *runtime.Runtime, key string) int {
	t.Helper()
	resource, err := game.Resource("state")
	must(t, err)
	return int(resource.(map[string]any)[key].(float64))
}

func TestFailedReloadChangesNothing(t *testing.T) {
	disk := files(herd(1))
	game, twin := open(t, runtime.Options{FS: disk}), open(t, runtime.Options{FS: files(herd(1))})
	for _, bad := range []string{
		herd(2) + "end", herd(2) + "error()", "", herd(2) + "ncs.system('a', { after = 'a' }, print)",
		strings.Replace(herd(2), "x = 0", "x = ncs.enum('a'), y = 1", 1),
		strings.NewReplacer("x = 0", "x = 0, y = 1", `"busy", {}`, `"busy", { hot_capacity = 1, enable_fallback = false }`).Replace(herd(2)),
	} {
		must(t, game.Step())
		must(t, twin.Step())
		disk["main.lua"].Data = []byte(bad)
		if _, err := game.Reload(); err == nil {
			t.Fatalf("reloaded:\n%s", bad)
		}
		if game.Hash() != twin.Hash() {
			t.Fatalf("the world changed:\n%s", bad)
		}
	}
}

func TestSystemsAreAddedRemovedAndReorderedByName(t *testing.T) {
	const say = "local function say(name, spec) ncs.system(name, spec, function() io.write(name) end) end\n"
	var printed strings.Builder
	disk := files(say + `say("a", {}) say("b", {}) say("c", {})`)
	game := open(t, runtime.Options{FS: disk, Stdout: &printed})
	must(t, game.Step())
	disk["main.lua"].Data = []byte(say + `say("a", { after = "c" }) say("d", {}) say("c", {})`)
	_, err := game.Reload()
	must(t, err)
	must(t, game.Step())
	if last := game.Report().Systems[2]; printed.String() != "abc"+"dca" || last.Name != "a" || last.Runs != 2 {
		t.Errorf("printed %q; %+v", printed.String(), last)
	}
}

func TestAThousandReloadsLeaveMemoryAndGoroutinesFlat(t *testing.T) {
	disk := files(herd(0))
	game := open(t, runtime.Options{FS: disk})
	reload := func(from, to int) (heap int64, goroutines int) {
		for version := from; version < to; version++ {
			if version%10 == 0 {
				disk["main.lua"].Data = []byte(herd(version) + "error('bad save')")
				if _, err := game.Reload(); err == nil {
					t.Fatal("a bad save was taken")
				}
			}
			disk["main.lua"].Data = []byte(herd(version))
			_, err := game.Reload()
			must(t, err)
			must(t, game.Step())
		}
		return liveHeap(), goruntime.NumGoroutine()
	}
	heapBefore, goroutinesBefore := reload(0, 50)
	heapAfter, goroutinesAfter := reload(50, 1050)
	if heapAfter > heapBefore+200<<10 || goroutinesAfter > goroutinesBefore {
		t.Errorf("heap %d -> %d, goroutines %d -> %d", heapBefore, heapAfter, goroutinesBefore, goroutinesAfter)
	}
	if version, heard := state(t, game, "version"), state(t, game, "heard"); version != 1049 || heard != 1049 {
		t.Errorf("version %d has heard %d events", version, heard)
	}
}

func TestHostsOwnLoopTakesUpSaves(t *testing.T) {
	path := filepath.Join(t.TempDir(), "main.lua")
	must(t, os.WriteFile(path, []byte(herd(0)), 0o644))
	var kinds []runtime.MessageKind
	game := open(t, runtime.Options{Script: path, Watch: true, Log: func(m runtime.Message) { kinds = append(kinds, m.Kind) }})
	for i, script := range []string{herd(1), "if", herd(2)} {
		must(t, os.WriteFile(path, []byte(script), 0o644))
		for deadline := time.Now().Add(time.Minute); len(kinds) <= i && time.Now().Before(deadline); time.Sleep(time.Millisecond) {
			must(t, game.Step())
		}
	}
	if want := []runtime.MessageKind{runtime.Reloaded, runtime.ReloadFailed, runtime.Reloaded}; !slices.Equal(kinds, want) || state(t, game, "version") != 2 {
		t.Errorf("messages %v, version %d", kinds, state(t, game, "version"))
	}
}

// BenchmarkReload saves a code-only edit of scripts/rts.lua while ten million
// units run. It reports medians of: an ordinary tick; the pause, which is what
// the step that takes up the reload costs beyond an ordinary one, rebuilt
// kernels included; and the time from the save to the end of that step.
func BenchmarkReload(b *testing.B) {
	folder := b.TempDir()
	must(b, os.CopyFS(folder, os.DirFS("../scripts")))
	path := filepath.Join(folder, "rts.lua")
	source, err := os.ReadFile(path)
	must(b, err)
	reloaded := false
	game := open(b, runtime.Options{
		Script: path, Config: "../config.yaml", Params: []string{"units=10M", "active=100K"}, Watch: true, Stdout: io.Discard,
		Log: func(m runtime.Message) {
			must(b, m.Err)
			reloaded = reloaded || m.Kind == runtime.Reloaded
		},
	})
	must(b, game.Run(b.Context(), runtime.Loop{Ticks: 200, Fast: true}))

	var ordinary, reloading, live []time.Duration
	for edit := 0; b.Loop(); edit++ {
		saved := time.Now()
		must(b, os.WriteFile(path, fmt.Appendf(nil, "local edit = %d %s", edit, source), 0o644))
		for reloaded = false; !reloaded; {
			began := time.Now()
			must(b, game.Step())
			took := time.Since(began)
			if reloaded {
				reloading, live = append(reloading, took), append(live, time.Since(saved))
			} else {
				ordinary = append(ordinary, took)
			}
			time.Sleep(time.Second/time.Duration(game.TickRate()) - took)
		}
	}
	median := func(times []time.Duration) float64 {
		slices.Sort(times)
		return times[len(times)/2].Seconds() * 1000
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(ordinary), "tick-ms")
	b.ReportMetric(median(reloading)-median(ordinary), "pause-ms")
	b.ReportMetric(median(live), "save-to-live-ms")
}
