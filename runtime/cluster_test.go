package runtime_test

import (
	"bytes"
	_ "embed"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ncsrun/ncs/runtime"
)

//go:embed testdata/clusters.lua
var clustersScript []byte

const clusterTicks = 24

// clusterGame is clusters.lua with a config that the test rewrites.
type clusterGame struct {
	*runtime.Runtime
	config *fstest.MapFile
}

func clusterConfig(keys int) []byte {
	return fmt.Appendf(nil, "arenas: { busy: { clustered: %t }, hot: { clustered: %t } }", keys&1 != 0, keys&2 != 0)
}

// openClusters has a bit of keys for each arena that is clustered.
func openClusters(t *testing.T, keys int, options runtime.Options) clusterGame {
	t.Helper()
	config := &fstest.MapFile{Data: clusterConfig(keys)}
	options.FS = fstest.MapFS{"main.lua": {Data: clustersScript}, "config.yaml": config}
	return clusterGame{open(t, options), config}
}

func (g clusterGame) retune(t *testing.T, keys int) {
	t.Helper()
	g.config.Data = clusterConfig(keys)
	_, err := g.Reload()
	must(t, err)
}

func TestClusteringChangesOnlyTheOrderOfVisits(t *testing.T) {
	t.Parallel()
	blind := runtime.Options{Params: []string{"ordered=false"}}
	plain, switched, random := openClusters(t, 0, blind), openClusters(t, 3, blind), rand.New(rand.NewPCG(1, 1))
	for tick, keys := 1, 3; tick <= clusterTicks; tick++ {
		if advance(t, plain.Runtime, 1).Hash() != advance(t, switched.Runtime, 1).Hash() {
			t.Fatalf("tick %d differs", tick)
		}
		want, got := plain.Report(), switched.Report()
		if busy := got.Arenas[0]; got.ArchetypeMoves != want.ArchetypeMoves || busy.Count == 0 ||
			keys == 1 && busy.InPlace != busy.Count || keys&1 == 0 && busy.InPlace != 0 {
			t.Fatalf("tick %d with keys %02b: %d moves for %d, and %+v", tick, keys, got.ArchetypeMoves, want.ArchetypeMoves, busy)
		}
		if tick%2 == 0 {
			keys = random.IntN(4)
			switched.retune(t, keys)
		}
	}
}

func TestAClusteredOrderSurvivesModesSavesAndReloads(t *testing.T) {
	t.Parallel()
	want := advance(t, openClusters(t, 3, runtime.Options{}).Runtime, clusterTicks).Hash()
	if advance(t, openClusters(t, 0, runtime.Options{}).Runtime, clusterTicks).Hash() == want {
		t.Fatal("the game does not notice the order")
	}
	for mode, options := range map[string]runtime.Options{
		"interpreted": {NoCompile: true}, "portable": {NoSIMD: true}, "one thread": {Set: []string{"threads=1"}},
	} {
		if advance(t, openClusters(t, 3, options).Runtime, clusterTicks).Hash() != want {
			t.Errorf("%s gives another result", mode)
		}
	}
	reloaded, loaded := openClusters(t, 3, runtime.Options{}), openClusters(t, 3, runtime.Options{})
	for tick := 1; tick <= clusterTicks; tick++ {
		advance(t, reloaded.Runtime, 1)
		reloaded.retune(t, 3)
		must(t, loaded.Restore(saved(t, advance(t, loaded.Runtime, 1))))
		if loaded.Hash() != reloaded.Hash() {
			t.Fatalf("a load and a reload differ at tick %d", tick)
		}
	}
	if reloaded.Hash() != want {
		t.Error("loads and reloads changed the future")
	}
}

func TestSwitchingClustersIsSavedAndReplayed(t *testing.T) {
	t.Parallel()
	var recording bytes.Buffer
	recorded, loaded := openClusters(t, 0, runtime.Options{Record: &recording}), openClusters(t, 0, runtime.Options{})
	for _, keys := range []int{1, 3, 2, 3, 0, 2, 1, 3} {
		advance(t, recorded.Runtime, 3)
		advance(t, loaded.Runtime, 3)
		recorded.retune(t, keys)
		loaded.retune(t, keys)
		must(t, loaded.Restore(saved(t, loaded.Runtime)))
	}
	want := advance(t, recorded.Runtime, 3).Hash()
	must(t, recorded.EndRecording())
	again, err := replayed(t, recording.Bytes(), runtime.Options{})
	must(t, err)
	if again.Hash() != want || advance(t, loaded.Runtime, 3).Hash() != want {
		t.Errorf("the run ends with %s, its replay with %s, and with saves %s", want, again.Hash(), loaded.Hash())
	}
}

func TestSortedWinsOverClusteredWithAWarning(t *testing.T) {
	var warnings strings.Builder
	game := openClusters(t, 1, runtime.Options{
		Set: []string{"arenas.busy.sorted=true"}, Log: func(m runtime.Message) { fmt.Fprintln(&warnings, m) },
	})
	if busy := advance(t, game.Runtime, 2).Report().Arenas[0]; busy.Count == 0 || busy.InPlace != 0 {
		t.Errorf("%+v", busy)
	}
	for _, place := range []string{"sorted", "--set", "clustered", "config.yaml"} {
		if !strings.Contains(warnings.String(), place) {
			t.Errorf("%q lacks %q", &warnings, place)
		}
	}
}

func TestExplainSuggestsClusteringWhereGathersDominate(t *testing.T) {
	const script = `local P = ncs.component("P", { x = 0, y = 0 })
		local a = ncs.arena("a", { %s })
		ncs.startup("s", function() ncs.spawn_many(%d, { P }, function(e, i) if i %% 2 == 0 then a:register_active(e) end end) end)
		ncs.system("move", { P, arena = a }, function(e, p) p.x = p.x + p.y end)`
	for _, c := range []struct {
		keys     string
		entities int
		advice   string
	}{
		{"", 10000, "set clustered = true on the arena, so"}, {"sorted = true", 10000, "in place of sorted"},
		{"clustered = true", 10000, ""}, {"", 100, ""},
	} {
		game := open(t, runtime.Options{FS: fstest.MapFS{"main.lua": {Data: fmt.Appendf(nil, script, c.keys, c.entities)}}})
		advice := ""
		for _, note := range advance(t, game, 2).Explain()[0].Notes {
			if strings.Contains(note.Reason, "bound by gathers") {
				advice = note.Advice
			}
		}
		if !strings.Contains(advice, c.advice) || (advice == "") != (c.advice == "") {
			t.Errorf("%d entities with { %s }: the advice is %q, want %q", c.entities, c.keys, advice, c.advice)
		}
	}
}
