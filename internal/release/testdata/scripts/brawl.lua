-- A tavern brawl, all against all, about status effects: poison stacks, fire
-- spreads, ice puts fire out, and fists shatter ice for double damage. Those
-- who are knocked out get up again, shielded for a moment.
--
-- Each effect is a sparse component, so it is cheap to add and remove, and its
-- system costs only those who have it.
--
--   ncsrun scripts/brawl.lua -p brawlers=50K --ticks 600

local BRAWLERS = ncs.param("brawlers", 2000)
local SIZE = 3 * math.sqrt(BRAWLERS)
local HEALTH, SPEED, SIGHT, REACH = 100, 4, 6, 1.5
local SWING_SECONDS, MAX_STACKS = 0.8, 5
local POISON_DAMAGE, FIRE_DAMAGE = 2, 8 -- each second; poison's is for each stack
local FIRE_REACH, FIRE_CHANCE = 1.5, 0.1

local Position = ncs.component("Position", { x = 0, y = 0 })
local Brawler = ncs.component("Brawler", {
  weapon = ncs.enum("fists", "dagger", "torch", "icicle"), health = HEALTH, swing = 0, heading = 0,
})

-- Declares an effect, and the system that makes it wear off.
local function effect(name, fields)
  local Effect = ncs.component(name, fields, { storage = "sparse" })
  ncs.system("expire_" .. name:lower(), { Effect }, function(e, status)
    status.seconds = status.seconds - ncs.dt
    if status.seconds <= 0 then ncs.remove(e, Effect) end
  end)
  return Effect
end

local Poisoned = effect("Poisoned", { seconds = 4, stacks = 1 })
local Burning = effect("Burning", { seconds = 2 })
local Frozen = effect("Frozen", { seconds = 1.5 })
local Enraged = effect("Enraged", { seconds = 3 })
local Shielded = effect("Shielded", { seconds = 2 })
local KnockedOut = effect("KnockedOut", { seconds = 3 })

local Blow = ncs.event("Blow", { target = ncs.ref(), weapon = "fists", power = 1 })
local standing = ncs.space("standing", { Position, with = Brawler, without = KnockedOut, cell = SIGHT })
local tally = ncs.resource("tally", { blows = 0, shattered = 0, knockouts = 0 })

local function poison(e)
  local old = ncs.get(e, Poisoned)
  ncs.add(e, Poisoned{ seconds = 4, stacks = old and math.min(old.stacks + 1, MAX_STACKS) or 1 })
end

-- Fire and ice cancel each other.
local function ignite(e)
  if ncs.has(e, Frozen) then ncs.remove(e, Frozen) else ncs.add(e, Burning) end
end

local function freeze(e)
  if ncs.has(e, Burning) then ncs.remove(e, Burning) else ncs.add(e, Frozen) end
end

local WEAPONS = {
  fists = { damage = 14 },
  dagger = { damage = 6, inflict = poison },
  torch = { damage = 5, inflict = ignite },
  icicle = { damage = 7, inflict = freeze },
}
local WEAPON_RACK = { "fists", "dagger", "torch", "icicle" }

ncs.startup("crowd", function()
  ncs.spawn_many(BRAWLERS, { Position, Brawler }, function(_, i, pos, brawler)
    pos.x, pos.y = math.random() * SIZE, math.random() * SIZE
    brawler.weapon, brawler.swing = WEAPON_RACK[i % #WEAPON_RACK + 1], math.random() * SWING_SECONDS
  end)
end)

ncs.system("fight", {
  Position, Brawler, ncs.optional(Enraged), without = { Frozen, KnockedOut },
}, function(e, pos, brawler, enraged)
  local fury = enraged and 1.5 or 1
  brawler.swing = math.max(brawler.swing - fury * ncs.dt, 0)

  -- Between swings a brawler staggers about; when ready, it goes for whoever is nearest.
  if brawler.swing == 0 then
    local foe, distance = standing:nearest(pos.x, pos.y, SIGHT, e)
    if foe and distance <= REACH then
      Blow:emit{ target = foe, weapon = brawler.weapon, power = fury }
      brawler.swing, brawler.heading = SWING_SECONDS, math.random() * 2 * math.pi
    elseif foe then
      local there = ncs.get(foe, Position)
      brawler.heading = math.atan2(there.y - pos.y, there.x - pos.x)
    end
  end
  pos.x = (pos.x + math.cos(brawler.heading) * SPEED * fury * ncs.dt) % SIZE
  pos.y = (pos.y + math.sin(brawler.heading) * SPEED * fury * ncs.dt) % SIZE
end)

ncs.system("land_blows", { event = Blow }, function(blow)
  local target, weapon = blow.target, WEAPONS[blow.weapon]
  if ncs.has(target, Shielded) then return end
  local brawler, damage = ncs.get(target, Brawler), weapon.damage * blow.power
  if blow.weapon == "fists" and ncs.remove(target, Frozen) then
    damage, tally.shattered = damage * 2, tally.shattered + 1
  end
  brawler.health, tally.blows = brawler.health - damage, tally.blows + 1
  if weapon.inflict then weapon.inflict(target) end
  if brawler.health < HEALTH / 3 then ncs.add(target, Enraged) end
end)

ncs.system("sicken", { Brawler, Poisoned }, function(_, brawler, poisoned)
  brawler.health = brawler.health - POISON_DAMAGE * poisoned.stacks * ncs.dt
end)

ncs.system("burn", { Brawler, with = Burning }, function(_, brawler)
  brawler.health = brawler.health - FIRE_DAMAGE * ncs.dt
end)

ncs.system("spread_fire", { Position, with = Burning, every = 20 }, function(e, pos)
  for other in standing:near(pos.x, pos.y, FIRE_REACH) do
    if other ~= e and not ncs.has(other, Shielded) and math.random() < FIRE_CHANCE then ignite(other) end
  end
end)

ncs.system("get_up", { removed = KnockedOut }, function(e)
  ncs.add(e, Brawler{ health = HEALTH }, Shielded)
end)

ncs.system("knock_out", { Brawler, changed = Brawler, without = KnockedOut }, function(e, brawler)
  if brawler.health > 0 then return end
  ncs.remove(e, Poisoned, Burning, Frozen, Enraged)
  ncs.add(e, KnockedOut)
  tally.knockouts = tally.knockouts + 1
end)

local function count(Effect)
  return ncs.query{ Effect }:count()
end

ncs.shutdown("summary", function()
  print(("%d blows, %d shattered, %d knockouts; now %d poisoned, %d burning, %d frozen, %d down"):format(
    tally.blows, tally.shattered, tally.knockouts, count(Poisoned), count(Burning), count(Frozen), count(KnockedOut)))
end)

ncs.draw("down", { Position, with = KnockedOut, color = "#667", shape = "cross", size = 1.2 })
ncs.draw("standing", { Position, without = KnockedOut, color = "#dcb" })
ncs.draw("poisoned", { Position, with = Poisoned, color = "#6d3" })
ncs.draw("burning", { Position, with = Burning, color = "#f70", shape = "triangle", size = 1.5 })
ncs.draw("frozen", { Position, with = Frozen, color = "#8df", shape = "diamond", size = 1.6 })
ncs.draw("shielded", { Position, with = Shielded, color = "#fd6", shape = "ring", size = 2 })

ncs.system("chart", function()
  ncs.plot("burning", count(Burning))
  ncs.plot("down", count(KnockedOut))
end)

-- Empties the tavern but for one brawler, and hits it with each weapon in turn.
local function dummy(...)
  ncs.start()
  ncs.query{ Brawler }:each(function(e) ncs.despawn(e) end)
  local e = ncs.spawn(Position, Brawler)
  for _, weapon in ipairs{ ... } do Blow:emit{ target = e, weapon = weapon } end
  ncs.step()
  return e, ncs.get(e, Brawler)
end

ncs.test("poison stacks up to a limit, hurts and wears off", function()
  local e, brawler = dummy("dagger", "dagger", "dagger", "dagger", "dagger", "dagger")
  local health = brawler.health
  assert(ncs.get(e, Poisoned).stacks == MAX_STACKS)
  ncs.step(math.ceil(4.1 / ncs.dt))
  assert(not ncs.has(e, Poisoned) and math.abs(health - brawler.health - 4 * MAX_STACKS * POISON_DAMAGE) < 1)
end)

ncs.test("ice puts out fire", function()
  local e = dummy("torch", "icicle")
  assert(not ncs.has(e, Burning) and not ncs.has(e, Frozen))
end)

ncs.test("fists shatter ice for double damage", function()
  local e, brawler = dummy("icicle", "fists")
  assert(not ncs.has(e, Frozen) and brawler.health == HEALTH - WEAPONS.icicle.damage - 2 * WEAPONS.fists.damage)
end)

ncs.test("a knockout clears every effect, and ends in full health and a shield", function()
  local e, brawler = dummy("torch")
  brawler.health = 0
  ncs.step()
  assert(ncs.has(e, KnockedOut) and not ncs.has(e, Burning))
  ncs.step(math.ceil(3.1 / ncs.dt))
  Blow:emit{ target = e }
  ncs.step()
  assert(not ncs.has(e, KnockedOut) and ncs.has(e, Shielded) and brawler.health == HEALTH)
end)
