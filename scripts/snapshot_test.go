package scripts_test

import (
	"bytes"
	"io"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/ncsrun/ncs/runtime"
)

// checkHops saves and loads a script's world now and then, beside a run that never stops.
func checkHops(t *testing.T, options runtime.Options) {
	t.Helper()
	straight, hopping := open(t, options), open(t, options)
	for _, stretch := range []uint64{1, 30, 70, ticks - 101} {
		must(t, hopping.Start())
		var snapshot bytes.Buffer
		must(t, hopping.Save(&snapshot))
		options.Snapshot = &snapshot
		hopping = open(t, options)
		for _, game := range []*runtime.Runtime{straight, hopping} {
			must(t, game.Run(t.Context(), runtime.Loop{Ticks: stretch, Fast: true}))
		}
		if got, want := hopping.Hash(), straight.Hash(); got != want {
			t.Fatalf("at tick %d the hash is %s after loading, and %s without", straight.Tick(), got, want)
		}
	}
}

func TestSavingAndLoadingChangeNothing(t *testing.T) {
	eachScript(t, checkHops)
	benches, err := filepath.Glob("bench/*.lua")
	must(t, err)
	for _, script := range benches {
		t.Run(script, func(t *testing.T) {
			options := runtime.Options{Script: script, Stdout: io.Discard}
			for _, setting := range open(t, options).Settings() {
				if count, _ := strconv.Atoi(setting.Value); count >= 10_000 && strings.HasPrefix(setting.Key, "params.") {
					options.Set = append(options.Set, setting.Key+"="+strconv.Itoa(count/1000))
				}
			}
			checkHops(t, options)
		})
	}
}

func TestRecordingsReplay(t *testing.T) {
	eachScript(t, func(t *testing.T, options runtime.Options) {
		var recording bytes.Buffer
		options.Record = &recording
		want := play(t, options)
		options.Record, options.Replay = nil, &recording
		game := open(t, options)
		must(t, game.Replay(t.Context(), runtime.Loop{Fast: true}))
		if must(t, game.Shutdown()); game.Hash() != want {
			t.Errorf("hash %s, want %s", game.Hash(), want)
		}
	})
}
