local expect = require "expect"
local equal, fails = expect.equal, expect.fails

local Hit = ncs.event("Hit", { target = ncs.ref(), amount = 1, kind = ncs.enum("cut", "burn"), path = {} })
local Ping = ncs.event("Ping")
local Health = ncs.component("Health", { hp = 10, log = {} })
local Shield = ncs.component("Shield", { hp = 1 }, { storage = "sparse" })
local Shooter = ncs.component("Shooter")

local early, late, slow, gated, kept, lost = {}, {}, {}, {}, {}, {}
local open, on_hit, on_lost, pings = true, nil, nil, 0
local function amounts(list) return function(hit) list[#list + 1] = hit.amount end end

ncs.system("early", { event = Hit }, amounts(early))
ncs.system("shoot", { Shooter }, function()
  equal(select("#", Hit:emit{ amount = ncs.tick }), 0)
  Ping:emit(nil, { delay = 2 })
end)
ncs.system("late", { event = Hit }, amounts(late))
ncs.system("slow", { event = Hit, every = 3 }, amounts(slow))
ncs.system("gated", { event = Hit, every = 2, when = function() return open end }, amounts(gated))
ncs.system("keep", { event = Hit }, function(hit)
  kept[#kept + 1] = hit
  if on_hit then on_hit(hit) end
end)
ncs.system("pings", { event = { Ping } }, function() pings = pings + 1 end)
ncs.system("lost", { removed = Health }, function(e, old, despawned)
  lost[#lost + 1] = { e, old, despawned }
  if on_lost then on_lost(e, old) end
end)
local shields = {}
ncs.system("shields", { removed = Shield, when = function() return open end }, function(_, old) shields[#shields + 1] = old.hp end)

ncs.test("each system sees each event once, in order, wherever it stands", function()
  ncs.spawn(Shooter)
  ncs.step(4)
  equal({ early, late, slow }, { { 1, 2, 3 }, { 1, 2, 3, 4 }, { 1, 2, 3 } })
end)

ncs.test("an event has its defaults, is read-only, and can be kept", function()
  local e, path = ncs.spawn(), { 1 }
  Hit:emit{ target = e, kind = "burn", path = path }
  Hit:emit()
  path[1] = 2
  ncs.step(3)
  equal({ ncs.fields(kept[1]), ncs.fields(kept[2]) }, {
    { target = e, amount = 1, kind = "burn", path = { 1 } }, { amount = 1, kind = "cut", path = {} },
  })
  fails("read-only", function() kept[1].amount = 2 end)
  ncs.despawn(e)
  equal(kept[1].target, nil)
end)

ncs.test("emit checks its fields and options", function()
  fails('did you mean "amount"', Hit.emit, Hit, { amont = 1 })
  fails("holds a number", Hit.emit, Hit, { amount = "1" })
  fails('did you mean "delay"', Hit.emit, Hit, {}, { dealy = 1 })
  fails("whole number", Hit.emit, Hit, {}, { delay = -1 })
  fails("too many arguments", Hit.emit, Hit, {}, {}, { delay = 1 })
  fails("colon", Hit.emit, {})
  ncs.step()
  equal(early, {})
end)

ncs.test("in an event system changes happen at once, and its own events wait", function()
  on_hit = function(hit)
    assert(ncs.despawn(ncs.spawn()))
    Hit:emit{ amount = hit.amount + 1 }
  end
  Hit:emit()
  ncs.step(3)
  equal({ #kept, kept[3].amount }, { 3, 3 })
end)

ncs.test("a delayed event comes at the start of its tick", function()
  ncs.step()
  Hit:emit({ amount = 3 }, { delay = 2 })
  Hit:emit({ amount = 2 }, { delay = 1 })
  Hit:emit({ amount = 1 }, { delay = 0 })
  ncs.step()
  equal(early, { 1, 2 })
  ncs.spawn(Shooter)
  ncs.step(3)
  equal({ early[3], pings }, { 3, 1 })
end)

ncs.test("a system that is due but held back passes over its backlog", function()
  open = false
  Hit:emit{ amount = 1 }
  ncs.despawn(ncs.spawn(Shield{ hp = 1 }))
  ncs.step(2)
  Hit:emit{ amount = 2 }
  ncs.step()
  open = true
  ncs.despawn(ncs.spawn(Shield{ hp = 2 }))
  ncs.step()
  equal({ gated, shields }, { { 2 }, { 2 } })
end)

ncs.test("removed gives the entity, a read-only copy and whether it was despawned", function()
  local a, b = ncs.spawn(Health{ hp = 1 }), ncs.spawn(Health{ hp = 2 })
  ncs.get(b, Health).log[1] = "ouch"
  ncs.remove(b, Health)
  ncs.add(b, Health)
  ncs.despawn(a)
  ncs.step(2)
  equal({ #lost, lost[1][1], ncs.fields(lost[1][2]), lost[1][3] }, { 2, b, { hp = 2, log = { "ouch" } }, false })
  equal({ lost[2][1], ncs.fields(lost[2][2]), lost[2][3] }, { a, { hp = 1, log = {} }, true })
  fails("read-only", function() lost[1][2].hp = 0 end)
end)

ncs.test("removals that a system causes wait for its next run", function()
  on_lost = function() assert(ncs.despawn(ncs.spawn(Health))) end
  ncs.despawn(ncs.spawn(Health))
  ncs.step(3)
  equal(#lost, 3)
end)

ncs.test("an event that fails is not seen again, and later ones are not lost", function()
  on_hit = function(hit) assert(hit.amount ~= 2, "boom") end
  for i = 1, 3 do Hit:emit{ amount = i } end
  fails("boom", ncs.step)
  equal(#kept, 2)
  ncs.step()
  equal({ #kept, kept[3].amount }, { 3, 3 })
end)
