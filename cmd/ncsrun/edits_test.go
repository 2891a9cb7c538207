package main

import (
	"strings"
	"testing"
)

// editable prints a line at each tick from its task, and keeps an instance of a module's class.
const editable = `local weapons = require "weapons"
local hero = ncs.resource("hero", { starts = 0 })
local waves = ncs.task("waves", function(first)
  hero.starts = hero.starts + 1
  local born = ncs.tick
  for wave = first, math.huge do
    ncs.wait(0, "rest")
    local kept = wave - first + 1 == ncs.tick - born
    print(kept and ("start %d size %d hits %s"):format(hero.starts, 10, hero.weapon.hit and hero.weapon:hit() or "nothing") or "lost")
  end
end)
ncs.startup("begin", function()
  hero.weapon = setmetatable({ level = 2 }, weapons.Wand)
  waves:start(1)
end)
`

const weapons = `local Wand = {}
Wand.__index = Wand
function Wand:hit() return self.level * 3 end
return { Wand = Wand }
`

func TestTasksAndObjectsFollowEditsToARunningGame(t *testing.T) {
	for name, c := range map[string]struct{ file, old, new, warning, shown string }{
		"a number in a waiting task":     {"game.lua", "starts, 10", "starts, 25", "", "start 1 size 25 hits 6"},
		"a wait before a labelled one":   {"game.lua", "  local born", "  ncs.wait(100)\n  local born", "", "start 1 size 10 hits 6"},
		"a renamed local":                {"game.lua", "born", "began", "needs the local began", "start 2 size 10 hits 6"},
		"a method under a live instance": {"weapons.lua", "* 3", "* 4", "", "start 1 size 10 hits 8"},
		"a class moved away":             {"weapons.lua", "Wand", "Staff", "hero.weapon has a metatable that is no longer at weapons.lua:Wand", "start 1 size 10 hits nothing"},
	} {
		t.Run(name, func(t *testing.T) {
			s := startLive(t, editable, "weapons.lua", weapons)
			s.shows("start 1 size 10 hits 6")
			s.write(c.file, strings.ReplaceAll(s.read(c.file), c.old, c.new))
			if c.warning != "" {
				s.next("warning", c.warning)
			}
			s.next("reloaded " + c.file)
			s.stillShows(c.shown)
		})
	}
}
