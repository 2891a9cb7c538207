package runtime_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/ncsrun/ncs/runtime"
)

// trails changes cells and costs from loops that are hot enough for both compiled tiers.
const trails = `
local P = ncs.component("P", { x = 0, y = 0, met = 0 })
local g = ncs.grid("g", { rows = { "..~~....", ".#=====.", ".#..#...", "....#.~." }, costs = { ["~"] = 4, ["="] = 0.5 } })
local scent, last = ncs.cells("scent", { grid = g, wrap = true }), ncs.cells("last", { grid = g, default = ncs.ref() })
ncs.startup("hatch", function() ncs.spawn_many(100, { P }) end)
ncs.system("walk", { P, shuffle = true }, function(e, p)
	local dx, dy = g:direction(p.x, p.y, g:nearest_walkable(math.random() * 8, math.random() * 4))
	p.x, p.y, p.met = p.x + dx, p.y + dy, last:get(p.x, p.y) or 0
	last:set(p.x, p.y, e)
	if math.random() < 0.01 then ncs.despawn(e) end
end)
ncs.system("mark", { P }, function(e, p)
	scent:add(p.x, p.y, g:cost(p.x, p.y))
	if math.random() < 0.02 then g:set_cost(p.x, p.y, 0.3 + math.random()) end
end)
ncs.system("drift", function()
	for y = 0, 19 do
		for x = 0, 19 do scent:set(x, y, 0.8 * scent:get(x, y) + 0.1 * scent:get(x - 1, y + 1)) end
	end
end)`

func TestCellsAndCostsSurviveLoadsRewindsReloadsAndAReplay(t *testing.T) {
	var recording bytes.Buffer
	straight := open(t, runtime.Options{FS: files(trails)})
	hopping := advance(t, open(t, runtime.Options{FS: files(trails)}), 0)
	rewinding := advance(t, open(t, runtime.Options{FS: files(trails), Record: &recording}), 0)
	for tick := 2; tick <= 12; tick += 2 {
		hopping = open(t, runtime.Options{FS: files(trails), Snapshot: saved(t, hopping)})
		before := saved(t, rewinding)
		must(t, advance(t, rewinding, 3).Restore(before))
		_, err := advance(t, rewinding, 1).Reload()
		must(t, err)
		want := advance(t, straight, 2).Hash()
		if hopped, rewound := advance(t, hopping, 2).Hash(), advance(t, rewinding, 1).Hash(); hopped != want || rewound != want {
			t.Fatalf("tick %d: hash %s after loading and %s after rewinding, want %s", tick, hopped, rewound, want)
		}
	}
	must(t, rewinding.EndRecording())
	again, err := replayed(t, recording.Bytes(), runtime.Options{})
	if must(t, err); again.Hash() != straight.Hash() {
		t.Error("the replay ends elsewhere")
	}
}

func TestSavingATiledMapOrItsTilesetReloads(t *testing.T) {
	folder := t.TempDir()
	save := func(name, text string) { must(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644)) }
	level := func(tiles string) string {
		return `{ "orientation": "orthogonal", "width": 2, "height": 1, "tilewidth": 8, "tileheight": 8,
			"tilesets": [{ "firstgid": 1, "source": "ground.tsx" }], "layers": [{ "type": "tilelayer", "data": [` + tiles + `] }] }`
	}
	tileset := func(cost float64) string {
		return fmt.Sprintf(`<tileset><tile id="0"><properties><property name="cost" type="float" value="%v"/></properties></tile></tileset>`, cost)
	}
	save("level.json", level("1, 0"))
	save("ground.tsx", tileset(3))
	save("main.lua", `local g = ncs.grid("g", { file = "level.json" })
		ncs.system("show", function() print(g:distance(0, 0, 1, 0)) end)`)
	var printed strings.Builder
	messages := 0
	game := open(t, runtime.Options{Script: filepath.Join(folder, "main.lua"), Watch: true, Stdout: &printed, Log: func(runtime.Message) { messages++ }})
	for i, edit := range []struct{ file, text, want string }{
		{"level.json", level("1, 1"), "3\n"},
		{"ground.tsx", tileset(0.25), "0.25\n"},
		{"level.json", level("1"), "0.25\n"}, // which is refused
		{"level.json", level("0, 0"), "1\n"},
	} {
		save(edit.file, edit.text)
		for deadline := time.Now().Add(time.Minute); messages <= i && time.Now().Before(deadline); time.Sleep(time.Millisecond) {
			must(t, game.Step())
		}
		printed.Reset()
		if must(t, game.Step()); printed.String() != edit.want {
			t.Errorf("after edit %d the distance is %q, want %q", i, &printed, edit.want)
		}
	}
}
