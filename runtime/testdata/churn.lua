-- A world of steady size in which everything that can be made is made, and dropped again.
local Unit = ncs.component("Unit", { life = 20, name = "", bag = {} })
local Pet = ncs.component("Pet", { owner = ncs.ref{ cascade = true } })
local Old = ncs.component("Old")
local Burning = ncs.component("Burning", { heat = 1 }, { storage = "sparse" })
local Born = ncs.event("Born", { unit = ncs.ref(), name = "" })
local Unread = ncs.event("Unread", { tick = 0 })
local tally = ncs.resource("tally", { births = 0, deaths = 0 })
local arenas = {
  ncs.arena("tiers", { hot_capacity = 8, warm_capacity = 8 }),
  ncs.arena("sorted", { sorted = true, sweep = 0.25, requires = Unit }),
  ncs.arena("never_swept", { hot_capacity = 64, sweep = "manual" }),
  ncs.arena("bits", { hot_capacity = 0 }),
}

ncs.system("spawn", function()
  for i = 1, 2 do
    local name = "unit " .. ncs.tick .. "." .. i
    local unit = ncs.spawn(Unit{ name = name, bag = { ncs.tick } })
    ncs.spawn(Pet{ owner = unit })
    Born:emit({ unit = unit, name = name }, { delay = i })
    for _, arena in ipairs(arenas) do arena:register_active(unit) end
  end
  Unread:emit{ tick = ncs.tick }
  ncs.plot("pets", ncs.query{ Pet }:count())
end)

ncs.system("greet", { event = Born }, function(born)
  tally.births = tally.births + 1
  ncs.add(born.unit, Burning)
end)

local tiers = arenas[1]
ncs.system("age", { Unit }, function(e, unit)
  unit.life = unit.life - 1
  if unit.life == 10 then
    ncs.add(e, Old)
    ncs.remove(e, Burning)
    tiers:mark_inactive(e)
  elseif unit.life == 0 then
    ncs.despawn(e)
  end
end)

ncs.system("burn", { Burning, changed = Unit }, function(e, burning) burning.heat = burning.heat + 1 end)
ncs.system("mourn", { removed = Unit, every = 3 }, function() tally.deaths = tally.deaths + 1 end)
ncs.system("held_back", { event = Born, when = function() return false end }, function() end)
