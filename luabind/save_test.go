package luabind

import (
	"bytes"
	_ "embed"
	"encoding/json"
	"io"
	"testing"
)

//go:embed testdata/busy.lua
var busyScript string

func TestSavingOrReloadingAtAnyTickChangesNothing(t *testing.T) {
	const ticks = 24
	want := play(t, busyScript).step(ticks).world.Hash()
	reloaded := play(t, busyScript)
	for done := range ticks {
		loaded := restore(t, reloaded.save())
		if loaded.world.Hash() != reloaded.world.Hash() {
			t.Fatalf("the snapshot of tick %d has another hash", done)
		}
		if loaded.reload(busyScript).step(ticks-done).world.Hash() != want || len(loaded.changes) > 0 {
			t.Fatalf("a load at tick %d changed the future; it reported %q", done, loaded.changes)
		}
		reloaded.reload(busyScript).step(1)
	}
	if reloaded.world.Hash() != want || len(reloaded.warnings) > 0 {
		t.Error("reloads changed the future", reloaded.warnings)
	}
}

func TestACutSnapshotIsRefused(t *testing.T) {
	snapshot := play(t, busyScript).step(5).save()
	for length := range snapshot {
		if _, err := ReadSimulation(bytes.NewReader(snapshot[:length])); err == nil {
			t.Fatalf("%d of %d bytes passed for a world", length, len(snapshot))
		}
	}
}

func TestTheDumpIsJSON(t *testing.T) {
	g := play(t, busyScript+`ncs.startup("odd", function() score.self, score.nan, score["\255\""] = score, 0 / 0, 1 / 0 end)`).step(7)
	var text bytes.Buffer
	g.must(restore(t, g.save()).world.world.WriteJSON(&text))
	var dump struct {
		Tick      int
		Hash      string
		Resources map[string]struct{ Value map[string]any }
		Entities  []struct {
			ID         uint64
			Components map[string]map[string]any
		}
	}
	g.must(json.Unmarshal(text.Bytes(), &dump))
	if dump.Tick != 7 || dump.Hash != g.world.Hash() || len(dump.Entities) != g.world.World().Len() || dump.Resources["score"].Value["nan"] != "nan" {
		t.Error(text.String())
	}
	wantText(t, text.String(), `"Unit":{"name":"u`, `"state":"idle"`, `"log":[0]`)
}

// FuzzReadSimulation checks that whatever is accepted can be hashed, dumped and saved.
func FuzzReadSimulation(f *testing.F) {
	f.Add(play(f, busyScript).step(5).save())
	f.Add(play(f, fullScript).save())
	f.Fuzz(func(t *testing.T, data []byte) {
		world, err := ReadSimulation(bytes.NewReader(data))
		if err != nil {
			return
		}
		if err := world.world.WriteJSON(io.Discard); err != nil {
			t.Fatal(err)
		}
		g := &game{t: t, world: world}
		if restore(t, g.save()).world.Hash() != world.Hash() {
			t.Error("saving again changed the hash")
		}
	})
}
