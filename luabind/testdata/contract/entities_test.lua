local expect = require "expect"
local equal, fails = expect.equal, expect.fails

local Position = ncs.component("Position", { x = 0, y = 0 })
local Burning = ncs.component("Burning", { left = 3 }, { storage = "sparse" })
local Tag = ncs.component("Tag")
local Target = ncs.component("Target", { who = ncs.ref(), note = 0 })
local Child = ncs.component("Child", { of = ncs.ref{ cascade = true } })

ncs.test("an entity is a whole number below 1e14, never issued twice", function()
  local seen = {}
  for _ = 1, 20000 do
    local e = ncs.spawn()
    assert(e % 1 == 0 and e < 1e14 and tonumber(tostring(e)) == e and not seen[e])
    seen[e] = true
    ncs.despawn(e)
  end
  equal(ncs.count(), 0)
end)

ncs.test("spawn_many passes i from 1, and a view for each value that is not a prefab", function()
  local seen = {}
  equal(select("#", ncs.spawn_many(2, { Tag, ncs.prefab(Target), Position{ y = 4 }, Burning }, function(e, i, tag, pos, burning, more)
    assert(ncs.has(e, Target) and tag and more == nil)
    seen[i] = pos.y + burning.left
  end)), 0)
  equal(seen, { 7, 7 })
  ncs.spawn_many(0, { Tag }, error)
  equal(ncs.count(), 2)
end)

ncs.test("spawn_many checks its arguments", function()
  fails("whole number", ncs.spawn_many, -1, { Tag })
  fails("whole number", ncs.spawn_many, 1.5, { Tag })
  fails("not nil", ncs.spawn_many, 1, { Tag, nil, Position })
  equal(ncs.count(), 0)
end)

ncs.test("add overwrites only the given fields", function()
  local e = ncs.spawn(Position{ x = 1, y = 2 }, Burning{ left = 9 })
  equal(ncs.add(e, Position{ y = 3 }, Burning, Tag), true)
  equal({ ncs.fields(ncs.get(e, Position)), ncs.get(e, Burning).left, ncs.has(e, Tag) }, { { x = 1, y = 3 }, 9, true })
end)

ncs.test("remove and despawn say whether they did anything", function()
  local e = ncs.spawn(Position, Burning)
  equal({ ncs.remove(e, Tag), ncs.remove(e, Tag, Burning), ncs.has(e, Burning), ncs.get(e, Burning) == nil }, { false, true, false, true })
  equal({ ncs.despawn(e), ncs.despawn(e), ncs.add(e, Tag), ncs.remove(e, Position) }, { true, false, false, false })
end)

ncs.test("get, has and alive accept nil and the dead", function()
  local e = ncs.spawn(Position)
  ncs.despawn(e)
  ncs.spawn(Position)
  equal({ ncs.get(e, Position) == nil, ncs.has(e, Position), ncs.alive(e) }, { true, false, false })
  equal({ ncs.get(nil, Position) == nil, ncs.has(nil, Position), ncs.alive(nil) }, { true, false, false })
end)

ncs.test("a value that was never an entity is an error", function()
  local e = ncs.spawn(Position)
  for _, bad in ipairs{ 0, 1, -e, e + 0.5, e + 1, e + 2^20, 0 / 0, math.huge, "x", {}, true } do
    for _, name in ipairs{ "alive", "despawn" } do fails("entity", ncs[name], bad) end
    for _, name in ipairs{ "get", "has", "add", "remove" } do fails("entity", ncs[name], bad, Position) end
  end
  fails("entity", ncs.despawn, nil)
  fails("one entity at a time", ncs.despawn, e, e)
end)

ncs.test("sparse components never move an entity between archetypes", function()
  local e = ncs.spawn(Position)
  ncs.add(e, Burning)
  ncs.remove(e, Burning)
  equal(ncs.stats().archetype_moves, 0)
  ncs.add(e, Tag)
  equal(ncs.stats().archetype_moves, 1)
end)

ncs.test("a ref reads as nil once its target is despawned", function()
  local target = ncs.spawn()
  local view = ncs.get(ncs.spawn(Target{ who = target }), Target)
  equal(view.who, target)
  ncs.despawn(target)
  view.who = view.who or ncs.spawn()
  assert(view.who ~= target)
  view.who = false
  equal(view.who, nil)
end)

ncs.test("referrers ascend, and follow every change", function()
  local target, holders = ncs.spawn(), {}
  for i = 1, 4 do holders[i] = ncs.spawn(Target) end
  for i = 4, 1, -1 do ncs.get(holders[i], Target).who = target end
  equal(ncs.referrers(target, Target, "who"), holders)
  ncs.despawn(holders[1])
  ncs.remove(holders[2], Target)
  ncs.get(holders[3], Target).who = nil
  equal(ncs.referrers(target, Target, "who"), { holders[4] })
  ncs.despawn(target)
  equal(ncs.referrers(target, Target, "who"), {})
  fails("ncs.ref", ncs.referrers, target, Target, "note")
end)

ncs.test("cascades run down chains and round cycles", function()
  local root = ncs.spawn(Child)
  local last = root
  for _ = 1, 5000 do last = ncs.spawn(Child{ of = last }) end
  ncs.get(root, Child).of = last
  ncs.despawn(last)
  equal(ncs.count(), 0)
end)

ncs.test("a cascading ref given a dead target despawns its holder", function()
  local dead = ncs.spawn()
  ncs.despawn(dead)
  ncs.spawn(Child{ of = dead })
  ncs.add(ncs.spawn(), Child{ of = dead })
  ncs.get(ncs.spawn(Child), Child).of = dead
  equal(ncs.count(), 0)
  ncs.spawn_many(3, { Child }, function(e, _, child)
    child.of = dead
    assert(ncs.alive(e))
  end)
  equal(ncs.count(), 0)
end)
