local expect = require "expect"
local equal, fails = expect.equal, expect.fails

local Position = ncs.component("Position", { x = 0, y = 0 })
local map = ncs.grid("map", { width = 2, height = 2 })
local near = ncs.space("near", { Position })
local all = ncs.query{ Position }
local R = ncs.resource("R", { beats = 0, list = { "default" } })
local list = R.list

local beat = ncs.task("beat", function()
  for n = 1, 100 do
    R.beats, list[#list + 1] = n, n
    ncs.spawn(Position)
    ncs.wait()
  end
end)
ncs.startup("begin", function() beat:start() end)
ncs.system("move", { Position }, function(_, pos) pos.x = pos.x + 1 end)

local function state() return { ncs.tick, R.beats, #list, all:count(), near:count(0, 0, 100), map:walkable(0, 0), ncs.hash() } end

ncs.test("a test saves and loads in slots of its own", function()
  ncs.start()
  ncs.save("b")
  ncs.save("a")
  equal(ncs.saves(), {})
  ncs.step()
  equal(ncs.saves(), { "a", "b" })
  ncs.step(300)
  ncs.load("a")
  map:set_walkable(0, 0, false)
  ncs.step()
  equal({ ncs.tick, R.beats, #list, all:count(), map:walkable(0, 0) }, { 1, 1, 2, 1, true })
  ncs.step(2)
  equal({ ncs.tick, R.beats, #list, ncs.get(all:first(), Position).x }, { 3, 3, 4, 3 })
end)

ncs.test("a restart runs the startups in an empty world", function()
  ncs.start()
  ncs.step(5)
  local first = state()
  map:set_walkable(0, 0, false)
  ncs.restart()
  ncs.step()
  equal({ ncs.tick, R.beats, list, all:count() }, { 0, 0, { "default" }, 0 })
  ncs.step(5)
  equal(state(), first)
end)

ncs.test("a slot is a plain name", function()
  for _, name in ipairs{ "", "../a", "a/b", "a\\b", ".a", "a.", "c:" } do fails("a plain name", ncs.save, name) end
end)
