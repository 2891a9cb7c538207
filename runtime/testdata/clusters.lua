-- Two arenas over the same tables, whose members move, die and are watched.
-- With ordered = true, the order of every visit reaches the hash. Without, none does.
local ordered = ncs.param("ordered", true)
local Unit = ncs.component("Unit", { hp = 0, name = "", friend = ncs.ref(), bag = { 0 } })
local Heat = ncs.component("Heat", { level = ncs.f32(0) })
local Fast = ncs.component("Fast")
local Burning = ncs.component("Burning", { turns = ncs.u8(0) }, { storage = "sparse" })
local Pet = ncs.component("Pet", { owner = ncs.ref{ cascade = true } })
local busy = ncs.arena("busy", { hot_capacity = 40, requires = Unit })
local hot = ncs.arena("hot", { requires = Heat, sweep = "manual" })
local score = ncs.resource("score", { trace = 0 })
local everyone, burning = ncs.query{ Unit }, ncs.query{ Burning, arena = busy }
local random = math.random

local function trace(n) score.trace = (score.trace * (ordered and 31 or 1) + n) % 1000003 end

ncs.startup("people", function()
  local last
  for i = 1, 600 do
    last = ncs.spawn(Unit{ hp = random(5, 60), name = "u" .. i, friend = last }, Heat)
    if i % 3 == 0 then ncs.remove(last, Heat) end
    if i % 7 == 0 then ncs.spawn(Pet{ owner = last }, Heat) end
  end
end)

ncs.system("wake", { Unit, sample = ordered and 200 or false }, function(e)
  if random(4) == 1 then busy:register_active(e) end
  if random(9) == 1 then hot:register_active(e) end
end)

ncs.system("work", { Unit, ncs.optional(Heat), arena = busy }, function(e, unit, heat)
  unit.hp = unit.hp - random(3)
  if heat then heat.level = heat.level + 1 end
  local luck = random(12)
  if unit.hp <= 0 then ncs.despawn(e)
  elseif luck <= 3 then busy:mark_inactive(e)
  elseif luck == 4 then ncs.add(e, Fast)
  elseif luck == 5 then ncs.remove(e, Fast)
  elseif luck == 6 then ncs.add(e, Burning)
  elseif luck == 7 then unit.name = unit.name:reverse() end
end)

ncs.system("chat", { Unit, arena = busy, without = Fast, every = 2 }, function(e, unit)
  table.insert(unit.bag, ncs.tick)
  trace(e + #unit.name + (unit.friend and ncs.get(unit.friend, Unit).hp or 0))
  if e % 11 == 0 then trace(burning:count()) end
end)

ncs.system("cool", { Heat, arena = hot, every = 3 }, function(e, heat)
  heat.level = heat.level / 2
  trace(e)
  if heat.level < 0.5 then hot:mark_inactive(e) end
end)

ncs.system("notice", { Unit, changed = Heat, every = 2 }, function(e, unit) trace(e + unit.hp) end)
ncs.system("burn", { Burning, arena = busy, added = Burning }, function(e, fire) fire.turns = 3 trace(e) end)

ncs.system("douse", { every = 4 }, function()
  for e in busy:iter() do trace(e) end
  everyone:each(trace)
  while burning:first() do
    trace((burning:first()))
    ncs.remove((burning:first()), Burning)
  end
  if ordered then ncs.spawn_many(30, { Unit{ hp = 20 }, Heat }) end
  hot:sweep_inactive()
end)
