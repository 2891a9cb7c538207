local expect = require "expect"
local equal, fails = expect.equal, expect.fails

local P = ncs.component("P", { x = 0, y = 0 })
local g = ncs.grid("g", { rows = { ".~~.", "====", "#é.#" }, costs = { ["~"] = 4, ["="] = 0.5, ["é"] = 2 } })
local level = ncs.grid("level", { file = "level.tmx", walls = { "Walls" } })
local torus = ncs.space("torus", { P, cell = 4, wrap = { 20, 10 } })

fails("above 0", ncs.grid, "bad", { width = 1, height = 1, costs = { ["."] = 0 } })
fails("one character", ncs.grid, "bad", { width = 1, height = 1, costs = { swamp = 2 } })
fails('did you mean "Walls"', ncs.grid, "bad", { file = "level.tmx", walls = "walls" })
fails("holds objects", ncs.grid, "bad", { file = "level.tmx", walls = "Things" })
fails("size of the world", ncs.space, "bad", { P, wrap = true })
fails("above 0", ncs.space, "bad", { P, wrap = { 0, 1 } })

ncs.test("the cheapest way takes the road", function()
  equal({ g:cost(0, 0), g:cost(1.5, 0), g:cost(1, 2), g:cost(0, 2), g:cost(9, 9) }, { 1, 4, 2 })
  equal(g:distance(0, 0, 3, 0), 0.5 + 1.5 * math.sqrt(2))
  equal({ g:direction(0, 0, 3, 0) }, { 1, 1 })
  equal(#g:path(0, 0, 3, 0), 4)
end)

ncs.test("set_cost is queued in a pass", function()
  local before = ncs.hash()
  g:set_cost(1, 0, 9)
  assert(g:cost(1, 0) == 9 and ncs.hash() ~= before)
  g:set_cost(1, 0, 4)
  equal(ncs.hash(), before)
  ncs.spawn_many(2, { P }, function(e, i)
    g:set_cost(i, 0, 0.1 * i)
    equal(g:cost(1, 0), 4)
  end)
  equal({ g:cost(1, 0), g:cost(2, 0) }, { 0.1, 0.2 })
  fails("above 0", g.set_cost, g, 0, 0, -1)
  fails("outside the grid", g.set_cost, g, 4, 0, 1)
end)

ncs.test("sight and the nearest walkable cell", function()
  equal({ g:sees(0, 0, 3, 2), g:sees(0, 0, 4, 0), level:sees(0, 0, 2, 0), level:sees(0, 0, 1, 0) }, { true, false, false, true })
  equal({ { g:nearest_walkable(0.9, 2.9) }, { g:nearest_walkable(-5, 0) }, { g:nearest_walkable(1, 1) } }, { { 0, 1 }, { 0, 0 }, { 1, 1 } })
end)

ncs.test("a Tiled map gives walls, costs and plain data", function()
  equal({ level.width, level:cost(0, 1), level:walkable(1, 0), level:char(1, 0) }, { 3, 4, false, "#" })
  local map = ncs.tiled("level.tmx")
  equal({ map.width, map.height, map.tile_width, map.tile_height }, { 3, 2, 16, 8 })
  equal(map.layers.Ground.tiles, { 1, 1, 1, 2, 1, 0 })
  equal(map.tiles, { { class = "", properties = {} }, { class = "swamp", properties = { cost = 4 } } })
  equal(map.layers.Things.objects, {
    { id = 1, name = "den", class = "swamp", gid = 2, properties = { cost = 4, deep = true }, x = 1, y = 1, width = 1, height = 1, rotation = 0 },
  })
end)

ncs.test("a wrapped space goes the shortest way round, and finds each member once", function()
  local corner, far = ncs.spawn(P{ x = 19, y = -1 }), ncs.spawn(P{ x = 10, y = 5 })
  local found = {}
  for e, dx, dy in torus:near(1, 1, 3) do found[#found + 1] = { e, dx, dy } end
  equal(found, { { corner, -2, -2 } })
  equal({ torus:count(1, 1, 1000), torus:nearest(39, 2, 100) }, { 2, corner, 3 })
  equal((torus:nearest(0, 0, 100, corner)), far)
end)
