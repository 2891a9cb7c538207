package luabind

import (
	"bytes"
	"encoding/json"
	"fmt"
	"testing"
)

func TestCellsMigrateAsFieldsDo(t *testing.T) {
	script := func(spec, value string) string {
		return `local c = ncs.cells("c", { ` + spec + ` })
			ncs.startup("set", function() c:set(1, 0, ` + value + `) end)
			ncs.system("show", function() print(c:get(0, 0), c:get(1, 0), c:get(2, 0), c:get(1, 1)) end)`
	}
	const size = "width = 2, height = 1, "
	for name, c := range map[string]struct{ before, value, after, want string }{
		"another default": {size + `default = 1`, `5`, size + `default = 2`, `1 5 nil nil`},
		"wrap":            {size + `default = true`, `false`, size + `default = true, wrap = true`, `true false true false`},
		"larger":          {size + `default = 1`, `5`, `width = 3, height = 2, default = ncs.u8(2)`, `1 5 2 2`},
		"smaller":         {size + `default = 1`, `0.5`, `width = 1, height = 1, default = ncs.i32(2)`, `1 nil nil nil`},
		"f32 rounds":      {size + `default = ncs.i32(-1)`, `2^24 + 1`, size + `default = ncs.f32(0)`, `-1 16777216 nil nil`},
		"reordered enum":  {size + `default = ncs.enum("x", "y")`, `"y"`, size + `default = ncs.enum("z", "y", "x")`, `x y nil nil`},
		"ref":             {size + `default = ncs.ref()`, `ncs.spawn()`, `width = 3, height = 1, default = ncs.ref()`, `nil 134217728 nil nil`},
	} {
		t.Run(name, func(t *testing.T) {
			bothWays(t, func(t *testing.T, edit func(*game, string) *game) {
				edit(play(t, script(c.before, c.value)), script(c.after, "nil")).step(1).printed(c.want)
			})
		})
	}
	for _, c := range []struct{ before, value, after, want string }{
		{`0`, `0.5`, `ncs.u8(0)`, "cell 1, 0 holds 0.5"},
		{`0`, `1e300`, `ncs.f32(0)`, "cannot become float32"},
		{`false`, `false`, `ncs.ref()`, "cell 0, 0 holds false"},
		{`ncs.enum("x", "y")`, `"y"`, `ncs.enum("x")`, `holds "y"`},
	} {
		g := play(t, script(size+"default = "+c.before, c.value))
		before := g.world.Hash()
		if wantError(t, g.commit(script(size+"default = "+c.after, "nil")), c.want); g.world.Hash() != before {
			t.Errorf("refusing %s changed the world", c.after)
		}
	}
}

func TestCellsLieDormantAndComeBack(t *testing.T) {
	const script = `local c = ncs.cells("c", { width = 2, height = 2 })
		ncs.startup("set", function() c:set(1, 1, 0 / 0) c:set(0, 1, 7) end)
		ncs.system("show", function() print(c:get(0, 1)) end)`
	bothWays(t, func(t *testing.T, edit func(*game, string) *game) {
		g := edit(play(t, script), "")
		if g.world.Hash() != play(t, "").world.Hash() {
			t.Error("dormant cells are hashed")
		}
		var text bytes.Buffer
		var dump struct{ Cells map[string]any }
		g.must(g.world.world.WriteJSON(&text))
		g.must(json.Unmarshal(text.Bytes(), &dump))
		wantText(t, fmt.Sprint(dump.Cells), "c:map[dormant:true rows:[[0 0] [7 nan]] type:float64]")
		edit(g, script).step(1).printed("7")
	})
}

func TestGridEditsOutliveAChangeOfCosts(t *testing.T) {
	script := func(swamp string) string {
		return `local g = ncs.grid("g", { rows = { "~..." }, costs = { ["~"] = ` + swamp + ` } })
			ncs.startup("edit", function() g:set_cost(1, 0, 3) g:set_walkable(3, 0, false) end)
			ncs.system("show", function() print(g:distance(0, 0, 2, 0), g:walkable(3, 0)) end)`
	}
	bothWays(t, func(t *testing.T, edit func(*game, string) *game) {
		g := play(t, script("4"))
		before := g.world.Hash()
		if g = edit(g, script("4")); g.world.Hash() != before {
			t.Error("the hash changed")
		}
		edit(g, script("2")).step(1).printed("4.5 false")
	})
}
