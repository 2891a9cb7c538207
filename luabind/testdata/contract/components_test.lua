local expect = require "expect"
local equal, fails = expect.equal, expect.fails

local Tag = ncs.component("Tag")
local Position = ncs.component("Position", { x = 0, y = 5 })
local All = ncs.component("All", {
  number = 1.5, flag = true, text = "hi", single = ncs.f32(0.5), whole = ncs.i32(-7), byte = ncs.u8(200),
  state = ncs.enum("idle", "walking"), target = ncs.ref(), items = { "sword", nested = { 1 } },
})
local Sparse = ncs.component("Sparse", { n = 3 }, { storage = "sparse" })
local Soldier = ncs.prefab(Position{ x = 1, y = 2 }, Tag)

local function all() return ncs.get(ncs.spawn(All), All) end

ncs.test("require gives the global", function() assert(require "ncs" == ncs) end)

ncs.test("a new component takes its defaults", function()
  equal(ncs.fields(all()), {
    number = 1.5, flag = true, text = "hi", single = 0.5, whole = -7, byte = 200, state = "idle",
    items = { "sword", nested = { 1 } },
  })
  equal(ncs.get(ncs.spawn(Sparse), Sparse).n, 3)
end)

ncs.test("each field holds what is written", function()
  local view, other = all(), ncs.spawn()
  view.number, view.flag, view.text, view.whole, view.byte = 1e300, false, "a\0b", -2^31, 255
  view.state, view.target, view.items = "walking", other, { 9 }
  equal(ncs.fields(view), {
    number = 1e300, flag = false, text = "a\0b", single = 0.5, whole = -2^31, byte = 255, state = "walking",
    target = other, items = { 9 },
  })
end)

ncs.test("f32 rounds to nearest on each write", function()
  local view = all()
  view.single = 0.1
  equal(view.single, 13421773 / 2^27)
  view.single = 2^24 + 1
  equal(view.single, 2^24)
end)

ncs.test("a value that does not fit is an error and changes nothing", function()
  local view = all()
  local before = ncs.fields(view)
  for _, case in ipairs{
    { "whole", 1.5 }, { "whole", 2^31 }, { "whole", 0 / 0 }, { "byte", 256 }, { "byte", -1 }, { "number", "1" }, { "number" },
    { "flag", 1 }, { "flag" }, { "text", 1 }, { "state", 1 }, { "target", 12 }, { "target", true }, { "items", 1 }, { "items" },
  } do
    fails("All." .. case[1] .. " holds", function() view[case[1]] = case[2] end)
  end
  fails('did you mean "walking"', function() view.state = "walkign" end)
  equal(ncs.fields(view), before)
end)

ncs.test("an unknown field gets the nearest spelling", function()
  local view = all()
  fails('All has no field "numbr" (did you mean "number"?)', function() return view.numbr end)
  fails('did you mean "text"', function() view.txet = "" end)
  fails('did you mean "flag"', All, { flga = true })
  fails("go by name", Position, { 1, 2 })
  fails('did you mean "spawn"', function() return ncs.spwan end)
  fails('did you mean "tick"', function() return ncs.tik end)
  fails("from a view", function() return Position.x end)
end)

ncs.test("there is one zero and one NaN", function()
  local view = all()
  view.single = -1e-60
  equal(1 / view.single, math.huge)
  equal(tostring(view.single), "0")
  view.number = 0 / 0
  local hash, text = ncs.hash(), tostring(view)
  view.number, view.single = -(0 / 0), 0
  equal(ncs.hash(), hash)
  equal(tostring(view), text)
end)

ncs.test("tables are deep-copied, and can be edited in place", function()
  local a, b = all(), all()
  a.items.nested[1] = 2
  equal({ a.items.nested[1], b.items.nested[1], all().items.nested[1] }, { 2, 1, 1 })
  local given = { deep = { 1 } }
  a.items = given
  local value = All{ items = given }
  given.deep[1] = 0
  local c, d = ncs.get(ncs.spawn(value), All), ncs.get(ncs.spawn(value), All)
  c.items.deep[1] = 7
  equal({ a.items.deep[1], c.items.deep[1], d.items.deep[1] }, { 1, 7, 1 })
end)

ncs.test("each entity of spawn_many has its own table", function()
  ncs.spawn_many(3, { All{ items = {} } }, function(_, i, view) table.insert(view.items, i) end)
  for _, view in ncs.query{ All }:iter() do equal(#view.items, 1) end
end)

ncs.test("a table field refuses what is not plain", function()
  local view = all()
  fails("All.items.on.hit is a function", function() view.items = { on = { hit = function() end } } end)
  fails("is a view of All", function() view.items = { view } end)
  fails("has a metatable", function() view.items = setmetatable({}, {}) end)
end)

ncs.test("a later value overrides an earlier one field by field", function()
  local e = ncs.spawn(ncs.prefab(Soldier, Position{ y = 9 }), Position, Sparse{ n = 1 }, Sparse)
  equal(ncs.fields(ncs.get(e, Position)), { x = 1, y = 9 })
  equal(ncs.get(e, Sparse).n, 1)
  assert(ncs.has(e, Tag))
end)

ncs.test("a kept view still means its entity", function()
  local first, second = ncs.spawn(Position{ x = 1 }), ncs.spawn(Position{ x = 2 })
  local view = ncs.get(second, Position)
  ncs.despawn(first)
  ncs.add(second, Tag)
  ncs.spawn_many(1000, { Position, Tag })
  view.y = 3
  equal(ncs.fields(ncs.get(second, Position)), { x = 2, y = 3 })
  assert(view == ncs.get(second, Position) and view ~= ncs.get(ncs.spawn(Position), Position))
end)

ncs.test("a view kept from a pass still means its entity, however it was kept", function()
  ncs.spawn_many(3, { Position }, function(_, i, pos) pos.x = i end)
  local kept, last
  local function keep(view) kept[#kept + 1] = view end
  local catcher = setmetatable({}, { __index = function(_, v) keep(v) end, __add = function(_, v) keep(v) end })
  for _, body in ipairs{
    function(_, pos) kept[#kept + 1] = pos end,
    function(_, pos) keep(pos) end,
    function(_, pos) return keep(pos) end,
    function(_, pos) keep(({ pos })[1]) end,
    function(_, pos) keep(next{ [pos] = true }) end,
    function(_, pos) keep(pos or false) end,
    function(_, pos) last = pos; keep(last) end,
    function(_, pos) Kept = pos; keep(Kept) end,
    function(_, pos) (function() keep(pos) end)() end,
    function(_, pos) return catcher[pos] end,
    function(_, pos) return catcher + pos end,
    function(e, pos) e, pos = pos, e; keep(e) end,
    function(...) keep(select(2, ...)) end,
  } do
    kept = {}
    ncs.query{ Position }:each(body)
    equal(kept[1].x + kept[2].x * 10 + kept[3].x * 100, 321)
  end
end)

ncs.test("using a view once the component is gone is an error", function()
  local e = ncs.spawn(Position, Sparse)
  local pos, sparse = ncs.get(e, Position), ncs.get(e, Sparse)
  ncs.remove(e, Sparse)
  fails("no longer has Sparse", function() return sparse.n end)
  ncs.despawn(e)
  ncs.spawn(Position)
  fails("despawned", function() pos.x = 1 end)
  fails("despawned", ncs.fields, pos)
end)

ncs.test("fields is a copy, and tostring prints the fields", function()
  local view = all()
  ncs.fields(view).items[1] = "axe"
  equal(view.items[1], "sword")
  equal(tostring(ncs.get(ncs.spawn(Soldier), Position)), "Position{ x = 1, y = 2 }")
  assert(tostring(view):find('state = "idle", target = nil, items = { "sword", nested = { 1 } }', 1, true))
end)

ncs.test("declaring in a function is an error, but for queries and prefabs", function()
  for _, name in ipairs{ "component", "event", "system", "startup", "shutdown", "test", "resource", "param", "profile", "arena", "grid", "space" } do
    fails("top level", ncs[name], "late", print)
  end
  equal(ncs.query{ Tag }:first(), nil)
  equal(ncs.spawn(ncs.prefab(Tag)), (ncs.query{ Tag }:first()))
end)
