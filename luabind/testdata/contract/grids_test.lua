local expect = require "expect"
local equal, fails = expect.equal, expect.fails

local g = ncs.grid("rows", { rows = { "..#.", "..#.", "...." } })
local file = ncs.grid("file", { file = "small.map" })
local open = ncs.grid("open", { width = 5, height = 3 })
local long = ncs.grid("long", { rows = [[
.#
..
]] })
local at_top = g:distance(0, 0, 3, 0)

ncs.test("a grid comes from rows, a file or a size", function()
  equal({ g.width, g.height, file.width, file.height, open.width, open.height }, { 4, 3, 3, 2, 5, 3 })
  equal({ long.width, long.height, long:char(1, 0), long:char(1, 1) }, { 2, 2, "#", "." })
  equal({ file:char(1, 0), file:walkable(1, 0), file:walkable(0, 1), file:walkable(2, 1) }, { "T", false, true, true })
end)

ncs.test("coordinates are floored, and outside is not walkable", function()
  equal({ g:walkable(1.9, 0.5), g:walkable(2.1, 0), g:walkable(-0.1, 0), g:walkable(4, 0), g:walkable(0 / 0, 0) }, { true, false, false, false, false })
  equal(g:char(-1, 0), nil)
  fails("outside the grid", g.set_walkable, g, 4, 0, true)
  fails("true or false", g.set_walkable, g, 0, 0)
end)

ncs.test("a diagonal costs the root of 2, and corners are never cut", function()
  equal({ open:distance(0, 0, 4, 2), at_top }, { 2 + 2 * math.sqrt(2), 5 + math.sqrt(2) })
end)

ncs.test("path, direction and distance agree", function()
  local path, distance = g:path(0, 0, 3, 0)
  equal({ path[1], path[#path], distance }, { { x = 0, y = 0 }, { x = 3, y = 0 }, at_top })
  for i, cell in ipairs(path) do
    local following = path[i + 1] or cell
    equal({ g:direction(cell.x, cell.y, 3, 0) }, { following.x - cell.x, following.y - cell.y })
  end
end)

ncs.test("no way is nil", function()
  g:set_walkable(2, 2, false)
  for _, method in ipairs{ "distance", "path", "direction" } do
    equal({ g[method](g, 0, 0, 3, 0) }, {})
    equal({ g[method](g, 2, 0, 2, 0) }, {})
  end
end)

ncs.test("set_walkable is queued in a pass", function()
  ncs.spawn_many(1, {}, function()
    g:set_walkable(2, 0, true)
    equal(g:walkable(2, 0), false)
  end)
  equal({ g:distance(0, 0, 3, 0), g:char(2, 0) }, { 3, "#" })
end)
