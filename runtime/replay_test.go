package runtime_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ncsrun/ncs/runtime"
)

// replayed plays a recording with no files at all.
func replayed(t *testing.T, recording []byte, options runtime.Options) (*runtime.Runtime, error) {
	t.Helper()
	options.Replay, options.FS, options.Log = bytes.NewReader(recording), fstest.MapFS{}, func(runtime.Message) {}
	game := open(t, options)
	return game, game.Replay(t.Context(), runtime.Loop{Fast: true})
}

func TestAllThatAHostDoesIsReplayed(t *testing.T) {
	script := func(step int) []byte {
		return fmt.Appendf(nil, `local step = %d + require "extra" + ncs.param("bonus", 0) + math.random(100)
			local Gift = ncs.event("Gift", { amount = 0 })
			local sum = ncs.resource("sum", { n = 0 })
			ncs.system("gifts", { event = Gift }, function(gift) sum.n = sum.n + gift.amount end)
			ncs.system("add", function()
				local found, text = pcall(ncs.read, "late.txt")
				sum.n = sum.n + step * ncs.dt + math.random() + #text
				print(ncs.tick, sum.n, found)
				if ncs.tick == 9 then error("nine") end
			end)
			ncs.shutdown("bye", function() print(ncs.read("bye.txt")) end)`, step)
	}
	source := fstest.MapFS{
		"main.lua": {Data: script(1)}, "extra.lua": {Data: []byte("return 10")}, "bye.txt": {Data: []byte("bye")},
		"config.yaml": {Data: []byte("seed: 5\nparams: { bonus: 2 }")},
	}
	var recording, printed, reprinted bytes.Buffer
	game := open(t, runtime.Options{FS: source, Record: &recording, Stdout: &printed, Environ: []string{"NCS_TICK_RATE=7", "SECRET=swordfish"}})
	early := saved(t, advance(t, game, 2))
	source["late.txt"] = &fstest.MapFile{Data: []byte("now it is there")}
	must(t, advance(t, game, 1).Emit("Gift", map[string]any{"amount": 1000}))
	source["main.lua"].Data, source["extra.lua"].Data, source["config.yaml"].Data = script(2), []byte("return 20"), []byte("seed: 6")
	_, err := advance(t, game, 1).Reload()
	must(t, err)
	source["late.txt"].Data = []byte("shorter")
	must(t, advance(t, game, 2).Restore(early))
	must(t, advance(t, game, 2).Restart())
	if advance(t, game, 8).Step() == nil {
		t.Fatal("tick 9 did not fail")
	}
	must(t, advance(t, game, 1).Shutdown())
	must(t, game.EndRecording())

	again, err := replayed(t, recording.Bytes(), runtime.Options{Stdout: &reprinted})
	must(t, err)
	must(t, again.Shutdown())
	if again.Hash() != game.Hash() || reprinted.String() != printed.String() {
		t.Errorf("the replay printed\n%s\nand the run\n%s", &reprinted, &printed)
	}
	if contents := contentsOf(t, recording.Bytes()); bytes.Contains(contents, []byte("swordfish")) || !bytes.Contains(contents, []byte("NCS_TICK_RATE")) {
		t.Error("a recording must hold the NCS_ variables and no others")
	}
}

func TestAReplayNamesTheFirstTickThatDiffers(t *testing.T) {
	luck := func(from float64) map[string]runtime.Function {
		return map[string]runtime.Function{"luck": func(tick ...any) (any, error) { return tick[0].(float64) >= from, nil }}
	}
	const drifts = `local r = ncs.resource("r", {}); ncs.system("s", function() r.lucky = ncs.host.luck(ncs.tick) end)`
	const crowd = `; local C = ncs.component("C"); ncs.startup("crowd", function() ncs.spawn_many(250000, { C }) end)`
	const fails = `ncs.system("s", function() assert(not ncs.host.luck(ncs.tick), "too lucky") end)`
	for _, c := range []struct {
		script             string
		every, since, tick uint64
		reason             string
	}{
		{drifts, 0, 13, 13, "the hash is"}, {drifts, 5, 11, 15, "the hash is"}, {drifts, 100, 1, 20, "the hash is"}, {fails, 0, 13, 13, "too lucky"},
		{drifts + crowd, 0, 13, 13, "the hash is"}, {drifts + crowd + `; ncs.startup("more", function() ncs.spawn(C) end)`, 0, 13, 20, "the hash is"},
	} {
		var recording bytes.Buffer
		game := open(t, runtime.Options{FS: files(c.script), Record: &recording, HashEvery: c.every, Functions: luck(99)})
		advance(t, game, 20).Close()
		_, err := replayed(t, recording.Bytes(), runtime.Options{Functions: luck(13)})
		got, _ := errors.AsType[*runtime.DivergenceError](err)
		if got == nil || got.Since != c.since || got.Tick != c.tick || !strings.Contains(got.Reason, c.reason) {
			t.Errorf("hashing every %d: %v", c.every, err)
		}
	}
}

func TestAReplayCanBePlayedInParts(t *testing.T) {
	var recording bytes.Buffer
	game := advance(t, open(t, runtime.Options{Script: everything, Record: &recording}), 10)
	must(t, game.EndRecording())
	again := open(t, runtime.Options{Script: everything, Replay: &recording, Log: silent(t)})
	for _, want := range []uint64{4, 8, 10, 10} {
		if must(t, again.Replay(t.Context(), runtime.Loop{Ticks: 4, Fast: true})); again.Tick() != want {
			t.Fatalf("tick %d, want %d", again.Tick(), want)
		}
	}
	if again.Hash() != game.Hash() {
		t.Error("the hashes differ")
	}
}

type failingWriter struct{}

func (failingWriter) Write([]byte) (int, error) { return 0, io.ErrShortWrite }

func TestAFailedRecordingDoesNotEndTheRun(t *testing.T) {
	var warnings []string
	log := func(message runtime.Message) { warnings = append(warnings, message.Text) }
	game := advance(t, open(t, runtime.Options{Script: everything, Record: failingWriter{}, Log: log}), 3)
	if err := game.EndRecording(); !errors.Is(err, io.ErrShortWrite) || len(warnings) != 1 {
		t.Errorf("got %v and %q", err, warnings)
	}
}

func TestAVersionOneRecordingStillPlays(t *testing.T) {
	var printed bytes.Buffer
	game, err := replayed(t, fixture(t, "run.recording"), runtime.Options{Stdout: &printed})
	must(t, err)
	must(t, game.Shutdown())
	if want := string(fixture(t, "run.txt")); printed.String() != want {
		t.Errorf("printed %q, want %q", &printed, want)
	}
}

// At the reloads in these, the release stripped a metatable, hid a field's data and emptied an arena.
func TestAFormat1RecordingLosesWhatItLostThen(t *testing.T) {
	for _, name := range []string{"reloaded_objects.rec", "undone_rename.rec", "other_requirement.rec"} {
		_, err := replayed(t, fixture(t, name), runtime.Options{})
		must(t, err)
	}
}
