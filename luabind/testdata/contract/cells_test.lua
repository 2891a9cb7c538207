local expect = require "expect"
local equal, fails = expect.equal, expect.fails

local P = ncs.component("P", { x = 0, y = 0 })
local heat = ncs.cells("heat", { width = 3, height = 2, default = 1.5 })
local ring = ncs.cells("ring", { width = 3, height = 2, wrap = true })
local count = ncs.cells("count", { grid = ncs.grid("g", { width = 4, height = 5 }), default = ncs.u8(0) })
local narrow = ncs.cells("narrow", { width = 1, height = 1, default = ncs.f32(0.1) })
local whole = ncs.cells("whole", { width = 1, height = 1, default = ncs.i32(-3) })
local seen = ncs.cells("seen", { width = 2, height = 2, default = false })
local kind = ncs.cells("kind", { width = 2, height = 2, default = ncs.enum("sand", "rock") })
local owner = ncs.cells("owner", { width = 2, height = 2, default = ncs.ref() })

for default, text in pairs{ [""] = "strings", [{}] = "tables", [ncs.ref{ cascade = true }] = "cascading" } do
  fails(text, ncs.cells, "bad", { width = 1, height = 1, default = default })
end
fails("give the size", ncs.cells, "bad", { width = 1 })
fails("too large", ncs.cells, "bad", { width = 30000, height = 30000 })
fails("declared twice", ncs.cells, "heat", { width = 1, height = 1 })
fails("top level", heat.get, heat, 0, 0)

ncs.test("cells start at their default, and have its type", function()
  equal({ heat.width, heat.height, count.width, count.height }, { 3, 2, 4, 5 })
  equal({ heat:get(2, 1), ring:get(0, 0), whole:get(0, 0), seen:get(1, 1), kind:get(0, 0) }, { 1.5, 0, -3, false, "sand" })
  assert(narrow:get(0, 0) ~= 0.1 and math.abs(narrow:get(0, 0) - 0.1) < 1e-8)
  fails("each cell of count holds a whole number from 0 to 255", count.set, count, 0, 0, 256)
  fails("not -1", count.add, count, 0, 0, -1)
  fails("did you mean", kind.fill, kind, "rocks")
  fails("true or false", seen.set, seen, 0, 0)
  fails("only numbers", seen.add, seen, 0, 0, 1)
end)

ncs.test("coordinates are floored, and outside there is nothing", function()
  heat:set(1.9, 0.2, 7)
  heat:add(1, 0, 0.5)
  equal({ heat:get(1, 0), heat:get(2, 0) }, { 7.5, 1.5 })
  for _, at in ipairs{ { -0.1, 0 }, { 3, 0 }, { 0, 2 }, { 0 / 0, 0 } } do
    equal(heat:get(at[1], at[2]), nil)
    fails("outside the cells heat", heat.set, heat, at[1], at[2], 1)
    fails("outside the cells heat", heat.add, heat, at[1], at[2], 1)
  end
end)

ncs.test("with wrap, nothing is outside", function()
  ring:set(-0.5, -1, 4)
  ring:add(5, 101, 1)
  equal({ ring:get(2, 1), ring:get(-4, 3), ring:get(3, 1) }, { 5, 5, 0 })
end)

ncs.test("a ref reads as nil once its entity is gone", function()
  local e = ncs.spawn(P)
  owner:fill(e)
  owner:set(0, 0, nil)
  equal({ owner:get(0, 0), owner:get(1, 1) }, { nil, e })
  ncs.despawn(e)
  equal(owner:get(1, 1), nil)
end)

ncs.test("in a pass, each entity sees the writes of those before it", function()
  ncs.spawn_many(200, { P }, function(e, i, p)
    count:add(i % 4, 0, 1)
    p.x = count:get(i % 4, 0)
  end)
  local sum = 0
  for _, p in ncs.query{ P }:iter() do sum = sum + p.x end
  equal({ count:get(0, 0), sum }, { 50, 4 * 50 * 51 / 2 })
end)

ncs.test("the hash follows the values", function()
  local before = ncs.hash()
  kind:set(1, 0, "rock")
  local changed = ncs.hash()
  kind:fill("sand")
  ring:set(0, 0, 0 * -1)
  assert(changed ~= before and ncs.hash() == before)
end)
