-- The checks outside the tests are of the top level itself, and fail the whole file.
local expect = require "expect"
local equal, fails = expect.equal, expect.fails

local P = ncs.component("P", { x = 0, y = 0, to = ncs.ref() })
local query, arena, event = ncs.query{ P }, ncs.arena("a"), ncs.event("E")
local grid, space = ncs.grid("g", { rows = { ".#" } }), ncs.space("s", { P })

for name in ("spawn spawn_many despawn add remove get has alive referrers count hash stats stop plot"):gmatch("%S+") do
  fails("ncs.startup", ncs[name])
end
for owner, methods in pairs{
  [query] = "each iter first count", [event] = "emit", [grid] = "set_walkable", [space] = "near nearest count",
  [arena] = "register_active mark_inactive register_active_batch mark_inactive_batch sweep_inactive clear contains count iter stats",
} do
  for name in methods:gmatch("%S+") do fails("ncs.startup", owner[name], owner) end
end
fails("ncs.startup", function() return ncs.time end)

local constants = { ncs.dt, grid:walkable(0, 0), grid:char(1, 0), #grid:path(0, 0, 0, 0), (grid:direction(0, 0, 0, 0)) }

local function nothing() end
for kind, second in pairs{
  component = {}, event = {}, resource = {}, profile = {}, arena = {}, grid = { rows = { "." } }, space = { P }, draw = { P },
  system = nothing, startup = nothing, shutdown = nothing,
} do
  ncs[kind]("one name for every kind", second)
  fails("declared twice", ncs[kind], "one name for every kind", second)
end

ncs.test("one name for every kind", function()
  equal(constants, { 1 / 60, true, "#", 1, 0 })
  equal({ ncs.count(), arena:count(), grid:walkable(0, 0) }, { 0, 0, true })
end)
fails("declared twice", ncs.test, "one name for every kind", nothing)
