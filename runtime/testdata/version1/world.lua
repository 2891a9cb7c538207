-- Keeps something in every part of a snapshot. The files beside it were made
-- from it by the first release, and must never be written again.
local Body = ncs.component("Body", {
  x = 0, mass = ncs.f32(1.5), hits = ncs.i32(0), level = ncs.u8(1), awake = true,
  mood = ncs.enum("calm", "cross"), name = "nobody", bag = { coins = 0 }, friend = ncs.ref(),
})
local Burning = ncs.component("Burning", { heat = 0 }, { storage = "sparse" })
local Pet = ncs.component("Pet", { owner = ncs.ref{ cascade = true } })
local Marked = ncs.component("Marked")
local Hit = ncs.event("Hit", { target = ncs.ref(), amount = 0, why = "", extra = {} })
local Bell = ncs.event("Bell", {})
local busy = ncs.arena("busy", { hot_capacity = 3, warm_capacity = 2, sweep = "manual", requires = Body })
local field = ncs.grid("field", { width = 4, height = 4 })
local log = ncs.resource("log", { changed = 0, removed = 0, damage = 0, order = 0, startups = 0 })
local LUCK = math.random(1000)
local BODIES = ncs.param("bodies", 12)

local function body(i)
  local e = ncs.spawn(Body{ x = math.random() + LUCK, name = "body " .. i, friend = log.last })
  log.last = e
  busy:register_active(e)
  if i % 3 == 0 then ncs.add(e, Burning{ heat = i }, Marked) end
  if i % 4 == 0 then ncs.spawn(Pet{ owner = e }) end
  return e
end

ncs.startup("people", function()
  log.startups = log.startups + 1
  for i = 1, BODIES do body(i) end
  log.loop = { log = log, list = { 1, "two", false, [100] = true } }
end)

ncs.system("churn", function()
  local members = {}
  for e in busy:iter() do
    members[#members + 1] = e
    log.order = (log.order * 31 + e) % 1000003
  end
  local victim, target = members[math.random(#members)], body(ncs.tick)
  Hit:emit{ target = target, amount = math.random(9), why = "now" }
  Hit:emit({ target = target, amount = LUCK, why = "later", extra = { ncs.tick } }, { delay = 4 })
  if ncs.tick % 2 == 0 then ncs.despawn(victim) else busy:mark_inactive(victim) end
  Bell:emit({}, { delay = 2 })
  if ncs.tick % 5 == 0 then busy:sweep_inactive() end
  field:set_walkable(ncs.tick % 4, 1, ncs.tick % 3 == 0)
end)

ncs.system("hits", { event = Hit, every = 3 }, function(hit)
  log.damage = log.damage + hit.amount + #hit.extra
  local hurt = ncs.get(hit.target, Body)
  if hurt then
    hurt.hits, hurt.mood = hurt.hits + 1, "cross"
    hurt.bag.coins = hurt.bag.coins + hit.amount
  end
end)

ncs.system("bells", { event = Bell, every = 3 }, function() log.damage = log.damage + 1 end)

ncs.system("changes", { Body, changed = Body, every = 4 }, function(e)
  log.changed = (log.changed * 7 + e) % 1000003
end)

ncs.system("losses", { removed = Body, every = 7 }, function(e, old)
  log.removed = log.removed + old.x + #old.name
end)

ncs.system("burn", { Burning, sample = 2 }, function(e, burning)
  burning.heat = burning.heat + math.random()
end)
