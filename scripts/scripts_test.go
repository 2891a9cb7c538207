package scripts_test

import (
	"io"
	"path/filepath"
	"testing"

	"github.com/ncsrun/ncs/runtime"
)

// ticks is long enough for deaths, delayed events and respawns in every game.
const ticks = 320

// small shrinks each game until it is quick even when interpreted.
var small = map[string][]string{
	"boids.lua":          {"birds=100"},
	"brawl.lua":          {"brawlers=100"},
	"colony.lua":         nil,
	"schelling.lua":      {"size=16"},
	"wolf_sheep.lua":     {"size=30"},
	"combat.lua":         {"fighters=100"},
	"predator_prey.lua":  {"rabbits=100"},
	"survivors/main.lua": nil,
	"profiles.lua":       nil,
	"rts.lua":            {"units=2000", "active=200"},
	"tower_defence.lua":  {"creeps=60"},
}

// eachScript runs a subtest for every script here, with the repository's
// config and small parameters. Any warning fails it.
func eachScript(t *testing.T, test func(*testing.T, runtime.Options)) {
	t.Helper()
	scripts, err := filepath.Glob("*.lua")
	if err != nil || len(scripts) == 0 {
		t.Fatalf("found no scripts: %v", err)
	}
	for _, script := range append(scripts, "survivors/main.lua") {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			params, listed := small[script]
			if !listed {
				t.Fatal("add this script's parameters to small")
			}
			test(t, runtime.Options{
				Script: script,
				Config: filepath.Join("..", "config.yaml"),
				Params: params,
				Stdout: io.Discard,
				Log:    func(message runtime.Message) { t.Errorf("unexpected message: %s", message) },
			})
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(runtime.Describe(err))
	}
}

func open(t *testing.T, options runtime.Options) *runtime.Runtime {
	t.Helper()
	game, err := runtime.Open(t.Context(), options)
	must(t, err)
	t.Cleanup(game.Close)
	return game
}

// play runs a script from startup to shutdown and returns the world's hash.
func play(t *testing.T, options runtime.Options) string {
	t.Helper()
	game := open(t, options)
	must(t, game.Run(t.Context(), runtime.Loop{Ticks: ticks, Fast: true}))
	must(t, game.Shutdown())
	return game.Hash()
}

func TestOwnCasesPass(t *testing.T) {
	eachScript(t, func(t *testing.T, options runtime.Options) {
		results, err := runtime.Test(t.Context(), options, nil)
		must(t, err)
		cases := 0
		for result := range results {
			cases++
			if result.Err != nil {
				t.Errorf("%s: %s", result.Name, runtime.Describe(result.Err))
			}
		}
		if cases == 0 && len(open(t, options).Explain()) > 0 {
			t.Error("the script has systems but no ncs.test case")
		}
	})
}

func TestDefaultsCheckClean(t *testing.T) {
	eachScript(t, func(t *testing.T, options runtime.Options) {
		options.Params = nil
		for _, finding := range open(t, options).Check() {
			t.Error(runtime.Describe(finding))
		}
	})
}

func TestEveryModeGivesTheSameWorld(t *testing.T) {
	eachScript(t, func(t *testing.T, options runtime.Options) {
		portable, interpreted := options, options
		portable.NoSIMD, interpreted.NoCompile = true, true
		want := play(t, interpreted)
		if got := play(t, options); got != want {
			t.Errorf("compiled hash %s, interpreted %s", got, want)
		}
		if got := play(t, portable); got != want {
			t.Errorf("hash without SIMD %s, interpreted %s", got, want)
		}
	})
}
