local expect = require "expect"
local equal, fails = expect.equal, expect.fails

local Position = ncs.component("Position", { x = 0, y = 0 })
local Bag = ncs.component("Bag", { items = { 1 } })
local Owned = ncs.component("Owned", { by = ncs.ref{ cascade = true } })
local Ping = ncs.event("Ping", { n = 0 })
local placed = ncs.arena("placed", { requires = Position })
local two = ncs.arena("two", { hot_capacity = 2, enable_fallback = false })
local near = ncs.space("near", { Position, without = Bag })
local rows = ncs.grid("rows", { rows = { "..#", " GS", "T" } })

local order, pings = {}, {}
for _, system in ipairs{ { "a", after = "c" }, { "b" }, { "c" }, { "d", before = { "b" } } } do
  ncs.system(system[1], { before = system.before, after = system.after }, function() order[#order + 1] = system[1] end)
end
ncs.system("pings", { event = Ping }, function(ping) pings[#pings + 1] = ping.n end)

ncs.test("the next system is the first declared that waits for no other", function()
  ncs.step()
  equal(table.concat(order), "cadb")
end)

ncs.test("a delayed event comes after those emitted before its tick", function()
  Ping:emit{ n = 1 }
  Ping:emit({ n = 3 }, { delay = 1 })
  Ping:emit({ n = 2 }, { delay = 0 })
  ncs.step()
  equal(pings, { 1, 2, 3 })
end)

ncs.test("adding a bare component that is there does nothing", function()
  local e, changed = ncs.spawn(Position{ x = 1 }), ncs.query{ changed = Position }
  changed:each(function() end)
  equal({ ncs.add(e, Position), changed:count() }, { false, 0 })
  equal({ ncs.add(e, Position{ x = 1 }), changed:count() }, { true, 1 })
end)

ncs.test("a value keeps its table as it was given, cycles included", function()
  local items = { 1 }
  items.self = items
  local value = Bag{ items = items }
  items[1] = 2
  local kept = ncs.get(ncs.spawn(value), Bag).items
  assert(kept[1] == 1 and kept.self == kept)
end)

ncs.test("a kept view works again once the component is back", function()
  local e = ncs.spawn(Position)
  local view = ncs.get(e, Position)
  ncs.remove(e, Position)
  fails("no longer has", function() return view.x end)
  ncs.add(e, Position{ x = 4 })
  equal(view.x, 4)
end)

ncs.test("a cascade follows a target that is spawned and despawned in one pass", function()
  ncs.spawn(Position)
  ncs.query{ Position }:each(function()
    local target = ncs.spawn()
    ncs.spawn(Owned{ by = target })
    ncs.despawn(target)
    ncs.spawn_many(3, { Owned{ by = target } })
  end)
  equal(ncs.count(), 1)
end)

ncs.test("requires is judged when a queued change applies", function()
  ncs.spawn(Position)
  ncs.query{ Position }:each(function(e) ncs.remove(e, Position); placed:register_active(e); ncs.add(e, Position) end)
  equal(placed:count(), 0)
  ncs.query{ Position }:each(function() placed:register_active(ncs.spawn(Position)) end)
  equal(placed:count(), 1)
end)

ncs.test("only a want of room counts as a refusal", function()
  for i = 1, 4 do equal(two:register_active(ncs.spawn()), i <= 2) end
  equal({ placed:register_active(ncs.spawn()), placed:stats().rejected, two:stats().rejected }, { false, 0, 2 })
end)

ncs.test("a query with nothing required matches every entity", function()
  ncs.spawn()
  ncs.spawn(Position)
  equal(ncs.query{}:count(), 2)
  equal(ncs.query{ ncs.optional(Position) }:count(), 2)
  equal(ncs.query{ without = Position }:count(), 1)
  equal(ncs.query{ sample = math.huge }:count(), 2)
end)

ncs.test("a radius may be zero or endless, and nothing is near NaN", function()
  ncs.spawn(Position)
  ncs.spawn(Position{ x = -1e100 })
  ncs.spawn(Position, Bag)
  equal({ near:count(0, 0, 0), near:count(0, 0, math.huge), near:count(0 / 0, 0, 1) }, { 1, 2, 0 })
end)

ncs.test("G, S and space are walkable, and a short row ends in wall", function()
  equal({ rows:walkable(0, 1), rows:walkable(1, 1), rows:walkable(2, 1) }, { true, true, true })
  equal({ rows:walkable(0, 2), rows:walkable(2, 2), rows:walkable(0 / 0, 0), rows:walkable(-0.5, 0) }, { false, false, false, false })
end)

local notes = ncs.resource("notes", {})

ncs.test("the hash forgets the order of keys, the sign of zero and undone edits", function()
  notes.a, notes.b, notes[2], notes[1] = 0, { x = 1, y = 2 }, "two", "one"
  local e = ncs.spawn(Position)
  local before, view = ncs.hash(), ncs.get(e, Position)
  notes.a, notes.b = nil, nil
  notes.b, notes.a, view.x = { y = 2, x = 1 }, -view.x, -view.x
  rows:set_walkable(0, 0, false)
  placed:register_active(e)
  ncs.add(e, Bag)
  assert(ncs.hash() ~= before)
  rows:set_walkable(0, 0, true)
  placed:mark_inactive(e)
  ncs.remove(e, Bag)
  equal(ncs.hash(), before)
end)

ncs.test("scripts get the listed libraries and no more", function()
  assert(string and table and math and coroutine and io.write and os.clock and debug.traceback and debug.getinfo)
  equal({ io.open, io.read, os.execute, os.remove, os.time, debug.sethook }, {})
end)
