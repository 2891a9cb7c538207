package runtime_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"reflect"
	"strings"
	"testing"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/runtime"
)

const everything = "testdata/version1/world.lua"

func advance(t testing.TB, game *runtime.Runtime, ticks int) *runtime.Runtime {
	t.Helper()
	must(t, game.Start())
	for range ticks {
		must(t, game.Step())
	}
	return game
}

func saved(t testing.TB, game *runtime.Runtime) *bytes.Reader {
	t.Helper()
	var file bytes.Buffer
	must(t, game.Save(&file))
	return bytes.NewReader(file.Bytes())
}

func fixture(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile("testdata/version1/" + name)
	must(t, err)
	return data
}

func dumped(t testing.TB, snapshot io.Reader) (dump map[string]any) {
	t.Helper()
	var text bytes.Buffer
	must(t, runtime.Dump(&text, snapshot))
	must(t, json.Unmarshal(text.Bytes(), &dump))
	return dump
}

func silent(t testing.TB) func(runtime.Message) {
	return func(message runtime.Message) { t.Errorf("unexpected message: %s", message) }
}

func TestSavingAtEveryTickChangesNothing(t *testing.T) {
	const ticks = 40
	first := runtime.Options{Script: everything, Set: []string{"seed=77"}, Log: silent(t)}
	straight, hopping, rewinding := advance(t, open(t, first), 0), open(t, first), open(t, first)
	for tick := 1; tick <= ticks; tick++ {
		// The seed is not given again: the snapshot holds it, for the top level too.
		hopping = open(t, runtime.Options{Script: everything, Snapshot: saved(t, hopping), Log: silent(t)})
		before := saved(t, rewinding)
		must(t, advance(t, rewinding, 3).Restore(before))
		want := advance(t, straight, 1).Hash()
		if hopped, rewound := advance(t, hopping, 1).Hash(), advance(t, rewinding, 1).Hash(); hopped != want || rewound != want {
			t.Fatalf("tick %d: hash %s after loading and %s after rewinding, want %s", tick, hopped, rewound, want)
		}
	}
	if !reflect.DeepEqual(dumped(t, saved(t, hopping)), dumped(t, saved(t, straight))) {
		t.Error("the dumps differ")
	}
}

func TestAVersionOneSnapshotStillOpens(t *testing.T) {
	var want map[string]any
	must(t, json.Unmarshal(fixture(t, "world.json"), &want))
	got := dumped(t, bytes.NewReader(fixture(t, "world.snapshot")))
	for key := range want {
		if !reflect.DeepEqual(got[key], want[key]) {
			t.Errorf("%s is %v, want %v", key, got[key], want[key])
		}
	}
	game := open(t, runtime.Options{Script: everything, Snapshot: bytes.NewReader(fixture(t, "world.snapshot")), Log: silent(t)})
	if game.Hash() != want["hash"] {
		t.Errorf("hash %s, want %s", game.Hash(), want["hash"])
	}
	log, err := advance(t, game, 20).Resource("log")
	if must(t, err); game.Tick() != 30 || log.(map[string]any)["startups"] != 1.0 {
		t.Errorf("tick %d, log %v", game.Tick(), log)
	}
}

func TestRestoreRunsTheRunningSourceAndIsAllOrNothing(t *testing.T) {
	script := func(field string) string {
		return `local C = ncs.component("C", { v = ` + field + ` })
			ncs.startup("one", function() ncs.spawn(C) end)
			ncs.system("stop", function() ncs.stop(3) end)`
	}
	source := files(script("1"))
	game := advance(t, open(t, runtime.Options{FS: source}), 0)
	start, startHash := saved(t, game), game.Hash()
	hash := advance(t, game, 2).Hash()
	source["main.lua"].Data = []byte("half saved (")

	whole, _ := io.ReadAll(saved(t, game))
	for want, snapshot := range map[string]io.Reader{
		"cut short": bytes.NewReader(whole[:len(whole)-1]),
		"C.v":       saved(t, advance(t, open(t, runtime.Options{FS: files(script(`"text"`))}), 0)),
	} {
		if err := game.Restore(snapshot); err == nil || !strings.Contains(err.Error(), want) || game.Hash() != hash {
			t.Errorf("got %v, want %q and the same world", err, want)
		}
	}
	must(t, game.Step())
	must(t, game.Restore(start))
	if _, stopped := game.Stopped(); stopped || game.Hash() != startHash {
		t.Errorf("after Restore: stopped %v, tick %d", stopped, game.Tick())
	}
	must(t, game.Restart())
	if game.World().Len() != 0 || advance(t, game, 2).Hash() != hash {
		t.Error("Restart did not begin again")
	}
}

func TestSetupMeetsEachNewWorld(t *testing.T) {
	type Heat struct{ Degrees float64 }
	var heat *ecs.Typed[Heat]
	game := open(t, runtime.Options{
		FS: files(`ncs.system("idle", function() end)`),
		Setup: func(world *ecs.World) (err error) {
			heat, err = ecs.Register[Heat](world)
			return err
		},
	})
	e, err := game.World().Spawn(heat.Value(Heat{451}))
	must(t, err)
	before := saved(t, game)
	game.World().Despawn(e)
	must(t, game.Restore(before))
	if got, _ := heat.Get(e); got.Degrees != 451 {
		t.Errorf("got %v", got)
	}
}

func TestSavingIsRefusedInsideATick(t *testing.T) {
	save := runtime.System{Name: "save", Run: func(game *runtime.Runtime) error { return game.Save(io.Discard) }}
	game := open(t, runtime.Options{FS: files(""), Systems: []runtime.System{save}})
	if err := game.Step(); err == nil || !strings.Contains(err.Error(), "between ticks") {
		t.Errorf("got %v", err)
	}
}

func TestProgressFollowsASaveAndALoad(t *testing.T) {
	var seen []runtime.Progress
	options := runtime.Options{Script: "../scripts/bench/steer.lua", Progress: func(p runtime.Progress) { seen = append(seen, p) }}
	path := t.TempDir() + "/world"
	must(t, advance(t, open(t, options), 0).SaveFile(path))
	saving := len(seen)
	file, err := os.Open(path)
	must(t, err)
	defer file.Close()
	options.Snapshot, options.Record = file, io.Discard
	open(t, options)
	for _, steps := range [][]runtime.Progress{seen[:saving], seen[saving:]} {
		if len(steps) < 5 || steps[0].Saving != (steps[0] == seen[0]) {
			t.Fatalf("%+v", seen)
		}
		if last := steps[len(steps)-1]; last.Done < last.Total/2 || last.Done > last.Total*2 {
			t.Errorf("it ended at %+v", last)
		}
	}
}

func TestAnUnreadableSnapshotIsAnInputError(t *testing.T) {
	_, err := runtime.Open(t.Context(), runtime.Options{Script: everything, Snapshot: strings.NewReader("hello")})
	if _, ok := errors.AsType[*runtime.InputError](err); !ok {
		t.Errorf("got %v", err)
	}
}

func ExampleRuntime_Restore() {
	game, err := runtime.Open(context.Background(), runtime.Options{
		Script: "main.lua", FS: files(`ncs.system("count", function() print("tick " .. ncs.tick) end)`),
	})
	check(err)
	defer game.Close()

	var snapshot bytes.Buffer
	check(game.Step())
	check(game.Save(&snapshot))
	check(game.Step())
	check(game.Restore(&snapshot))
	check(game.Step())
	// Output:
	// tick 1
	// tick 2
	// tick 2
}

func TestADumpStopsWhenItsReaderLeaves(t *testing.T) {
	game := advance(t, open(t, runtime.Options{Script: "../scripts/bench/move.lua"}), 0)
	snapshot := saved(t, game)
	allocations := testing.AllocsPerRun(1, func() {
		_, _ = snapshot.Seek(0, io.SeekStart)
		if err := runtime.Dump(failingWriter{}, snapshot); !errors.Is(err, io.ErrShortWrite) {
			t.Errorf("got %v", err)
		}
	})
	if int(allocations) > game.World().Len()/2 {
		t.Errorf("%v allocations: it went through the entities", allocations)
	}
}
