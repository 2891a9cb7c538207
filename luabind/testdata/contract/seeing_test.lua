local expect = require "expect"
local equal, fails = expect.equal, expect.fails

local Position = ncs.component("Position", { x = 0, y = 0 })
local Unit = ncs.component("Unit", { name = "", health = 1, bag = {} })
local map = ncs.grid("map", { width = 2, height = 2 })
local seen = ncs.resource("seen", { edits = 0 })

ncs.draw("map", { grid = map, color = "slategray" })
ncs.draw("bare", Position)
ncs.draw("units", { Position, with = Unit, changed = Unit, sample = 3, color = { Unit, "name" }, size = { Unit, "health" }, shape = "ring" })

fails("declared twice", ncs.draw, "map", { Position })
fails('did you mean "color"', ncs.draw, "bad", { Position, colour = "#fff" })
fails('did you mean "grid"', ncs.draw, "bad", { gird = map })
fails('did you mean "health"', ncs.draw, "bad", { Position, size = { Unit, "helth" } })
fails('did you mean "square"', ncs.draw, "bad", { Position, shape = "sqare" })
fails("must be a colour", ncs.draw, "bad", { Position, color = "#12345" })
fails('{ Component, "field" }', ncs.draw, "bad", { Position, color = { 1, 0, 0 } })
fails("holds a table", ncs.draw, "bad", { Position, color = { Unit, "bag" } })
fails("does not hold a number", ncs.draw, "bad", { Position, size = { Unit, "name" } })
fails("at least 0", ncs.draw, "bad", { Position, size = -1 })
fails("x and y", ncs.draw, "bad", { Unit })
fails("either a grid or entities", ncs.draw, "bad", { Position, grid = map })
fails("top level", ncs.plot, "early", 1)
fails("top level", ncs.input.down, "a")
fails("top level", ncs.input.mouse)

ncs.system("walk", { Position }, function(_, pos)
  if ncs.input.down("right") then pos.x = pos.x + 1 end
  if ncs.input.pressed("right") then pos.y = pos.y + 1 end
end)
ncs.system("notice", { changed = Unit }, function() seen.edits = seen.edits + 1 end)
ncs.system("cheat", { when = function() return seen.cheat end }, function() ncs.input.hold("a") end)

ncs.test("without a player nothing is down", function()
  equal({ ncs.input.down("a"), ncs.input.pressed("mouse1"), ncs.input.mouse() }, { false, false, 0, 0 })
end)

ncs.test("a key is down while held, and pressed for one tick", function()
  local pos = ncs.get(ncs.spawn(Position), Position)
  ncs.input.hold("right")
  equal(ncs.input.down("right"), false)
  ncs.step(2)
  ncs.input.hold("right")
  ncs.step()
  ncs.input.release("right")
  ncs.step(2)
  equal({ pos.x, pos.y }, { 3, 1 })
end)

ncs.test("the mouse moves between ticks", function()
  ncs.input.point(3, -4.5)
  equal({ ncs.input.mouse() }, { 0, 0 })
  ncs.step()
  equal({ ncs.input.mouse() }, { 3, -4.5 })
end)

ncs.test("keys have other spellings, and a wrong one is an error", function()
  ncs.input.hold("Return")
  ncs.step()
  equal(ncs.input.down("enter"), true)
  fails('did you mean "space"', ncs.input.down, "spcae")
  fails("must be a string", ncs.input.pressed)
  fails('did you mean "pressed"', function() return ncs.input.presed end)
end)

ncs.test("only a test may stand in for the player", function()
  seen.cheat = true
  fails("only the function of an ncs.test", ncs.step)
end)

ncs.test("a layer's change filter takes nothing from a system's", function()
  local unit = ncs.get(ncs.spawn(Position, Unit), Unit)
  ncs.step(2)
  unit.health = 2
  ncs.step(2)
  equal(seen.edits, 2)
end)

ncs.test("plotting leaves the hash alone, and layers are declared at the top level", function()
  local before = ncs.hash()
  ncs.plot("health", 3)
  ncs.plot("health", 0 / 0)
  equal(ncs.hash(), before)
  fails("must be a number", ncs.plot, "health", "3")
  fails("top level", ncs.draw, "late", { Position })
end)
