local expect = require "expect"
local equal, fails = expect.equal, expect.fails

local Position = ncs.component("Position", { x = 0, y = 0, angle = 0 })
local Cell = ncs.component("Cell", { x = ncs.i32(0), y = ncs.f32(0) }, { storage = "sparse" })
local Team = ncs.component("Team", { id = 0 })
local Hidden = ncs.component("Hidden", nil, { storage = "sparse" })
local s = ncs.space("units", { Position, Team, cell = 4, without = Hidden })
local cells = ncs.space("cells", { Cell })
local teamed = ncs.space("teamed", { Position, with = Team })

local function unit(x, y, team) return ncs.spawn(Position{ x = x, y = y }, Team{ id = team }) end

ncs.test("near gives offsets and further views, the edge included", function()
  local a, b = unit(1, 1, 7), unit(4, 5, 8)
  unit(4, 5.001)
  ncs.spawn(Position)
  local found = {}
  for other, dx, dy, team in s:near(1, 1, 5) do found[other] = { dx, dy, team.id } end
  equal({ found, s:count(1, 1, 5) }, { { [a] = { 0, 0, 7 }, [b] = { 3, 4, 8 } }, 2 })
end)

ncs.test("the lower entity wins a tie for nearest", function()
  local a, b = unit(2, 0), unit(-2, 0)
  equal({ { s:nearest(0, 0, 9) }, { s:nearest(0, 0, 9, a) }, { s:nearest(0, 0, 1) } }, { { a, 2 }, { b, 2 }, {} })
end)

ncs.test("loops nest, and pass over those that the body despawns", function()
  unit(0, 0); unit(1, 0); unit(2, 0)
  local visits = 0
  for _ in s:near(0, 0, 9) do for _ in s:near(0, 0, 9) do visits = visits + 1 end end
  equal(visits, 9)
  for _, _, _, team in s:near(0, 0, 9) do
    visits = team.id
    for other in s:near(0, 0, 9) do ncs.despawn(other) end
  end
  equal(ncs.count(), 0)
end)

ncs.test("a pass sees positions as they stood, however late it first asks", function()
  for _, count in ipairs{ 3, 3000 } do
    ncs.query{}:each(ncs.despawn)
    ncs.spawn_many(count, { Position, Team, Cell })
    local visits = 0
    ncs.query{ Position, Cell }:each(function(_, pos, cell)
      pos.x, cell.x, cell.y = 50, 50, 0.5
      pos.x = 100
      visits = visits + 1
      if visits >= count - 1 then equal({ s:count(0, 0, 1), cells:count(0, 0, 1), pos.x, cell.x }, { count, count, 100, 50 }) end
    end)
    equal({ s:count(0, 0, 1), s:count(100, 0, 1), cells:count(50, 0.5, 0) }, { 0, count, count })
  end
end)

ncs.test("any mix of changes agrees with brute force", function()
  local members, all, random = ncs.query{ Position, with = Team, without = Hidden }, {}, math.random
  local function brute(x, y)
    local list = {}
    for e, pos in members:iter() do
      if (pos.x - x) ^ 2 + (pos.y - y) ^ 2 <= 36 then list[#list + 1] = e end
    end
    table.sort(list)
    return list
  end
  local changes = {
    function() all[#all + 1] = unit(random(20), random(20)) end,
    function() ncs.spawn_many(2, { Position{ x = random(20) }, Team }) end,
    function(e) ncs.despawn(e) end,
    function(e) ncs.add(e, Hidden) end,
    function(e) ncs.remove(e, Hidden, Team) end,
    function(e) ncs.add(e, Team, Position{ x = random(20) }) end,
    function(e) local pos = ncs.get(e, Position); if pos then pos.y, pos.angle = random(20), 1 end end,
  }
  local function change() changes[random(#changes)](all[random(#all)]) end
  all[1] = unit(0, 0)
  for round = 1, 400 do
    local x, y = random(20), random(20)
    change()
    if round % 3 == 0 then
      local before = brute(x, y)
      ncs.query{ sample = 3 }:each(function()
        change()
        if random(3) == 1 then equal(expect.sorted(s:near(x, y, 6)), before) end
      end)
    end
    if random(2) == 1 then equal(expect.sorted(s:near(x, y, 6)), brute(x, y)) end
  end
end)

ncs.test("with selects members, and a nested pass sees what the outermost did", function()
  unit(0, 0)
  ncs.spawn(Position)
  local all, counts = ncs.query{ Position }, {}
  ncs.query{ Team }:each(function()
    all:each(function(_, pos) pos.x = 50 end)
    all:each(function() counts[#counts + 1] = teamed:count(0, 0, 1) end)
  end)
  equal({ counts, teamed:count(0, 0, 1), teamed:count(50, 0, 1) }, { { 1, 1 }, 0, 1 })
end)
