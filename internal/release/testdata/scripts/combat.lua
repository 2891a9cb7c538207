-- Red against blue, for ever: fighters close in, wind up a blow, and cool down.
-- The fallen come back after a while. Each mage has a wisp that dies with it.
--
-- Four arenas hold who is doing what, so each system visits only those concerned.
--
--   ncsrun scripts/combat.lua -p fighters=5K --ticks 600
require "profiles"

local FIGHTERS = ncs.param("fighters", 1000) -- above 10K, raise the cooldowns profile too
local SIZE = 4 * math.sqrt(FIGHTERS)
local SIGHT, RESPAWN_TICKS, FLINCH_TICKS, BURN_DAMAGE = 15, 120, 10, 3

local Position = ncs.component("Position", { x = 0, y = 0 })
local Health = ncs.component("Health", { points = 0, last_hit_by = ncs.ref() })
local HealthBar = ncs.component("HealthBar", { fill = 1, flinch = 0 })
local Fighter = ncs.component("Fighter", {
  team = ncs.enum("red", "blue"), class = ncs.enum("knight", "archer", "mage"),
  target = ncs.ref(), timer = 0, kills = 0,
})
local Wisp = ncs.component("Wisp", { owner = ncs.ref{ cascade = true } })
local Burning = ncs.component("Burning", { ticks = 90, source = ncs.ref() }, { storage = "sparse" })
local Stunned = ncs.component("Stunned", { ticks = 20 }, { storage = "sparse" })

local Hit = ncs.event("Hit", { target = ncs.ref(), source = ncs.ref(), amount = 0 })
local Respawn = ncs.event("Respawn", { team = "red", class = "knight" })

local winding_up = ncs.arena("winding_up", { profile = "abilities", requires = Fighter })
local cooling = ncs.arena("cooling", { profile = "cooldowns", requires = Fighter })
local stale_bars = ncs.arena("stale_bars", { profile = "dirty_flags", requires = HealthBar })
local flinching = ncs.arena("flinching", { profile = "animation", requires = HealthBar })

local field = ncs.space("field", { Position, Fighter, cell = SIGHT })
local score = ncs.resource("score", { red = 0, blue = 0, hits = 0 })

local ENEMY = { red = "blue", blue = "red" }
local ROSTER = { "knight", "knight", "archer", "archer", "mage" }
local CLASSES = { -- wind_up and cooldown are in ticks
  knight = { health = 140, speed = 9, range = 2, damage = 22, wind_up = 10, cooldown = 30 },
  archer = { health = 70, speed = 7, range = 12, damage = 12, wind_up = 20, cooldown = 25 },
  mage = { health = 60, speed = 6, range = 9, damage = 8, wind_up = 30, cooldown = 60 },
}

local function enlist(team, class, x, y)
  local e = ncs.spawn(Position{ x = x, y = y }, Fighter{ team = team, class = class },
    Health{ points = CLASSES[class].health }, HealthBar)
  if class == "mage" then ncs.spawn(Position{ x = x, y = y }, Wisp{ owner = e }) end
  return e
end

-- Fighters drop in anywhere, so skirmishes break out all over the field.
local function reinforce(team, class)
  enlist(team, class, math.random() * SIZE, math.random() * SIZE)
end

ncs.startup("armies", function()
  for i = 1, FIGHTERS do reinforce(i % 2 == 0 and "red" or "blue", ROSTER[i % #ROSTER + 1]) end
end)

ncs.system("pick_target", { Position, Fighter, every = 10 }, function(_, pos, fighter)
  if fighter.target then return end
  local closest = math.huge
  for other, dx, dy, them in field:near(pos.x, pos.y, SIGHT) do
    local distance = dx * dx + dy * dy
    if them.team ~= fighter.team and distance < closest then fighter.target, closest = other, distance end
  end
end)

ncs.system("advance", { Position, Fighter, without = Stunned }, function(e, pos, fighter)
  if winding_up:contains(e) then return end
  local class, goal = CLASSES[fighter.class], ncs.get(fighter.target, Position)
  if not goal then -- with nobody in sight, red patrols east and blue south, so their paths cross
    local axis = fighter.team == "red" and "x" or "y"
    pos[axis] = (pos[axis] + class.speed * ncs.dt) % SIZE
    return
  end

  local dx, dy = goal.x - pos.x, goal.y - pos.y
  local distance = math.sqrt(dx * dx + dy * dy)
  if distance > class.range then
    local step = class.speed * ncs.dt / distance
    pos.x, pos.y = pos.x + dx * step, pos.y + dy * step
  elseif not cooling:contains(e) then
    fighter.timer = class.wind_up
    winding_up:register_active(e)
  end
end)

ncs.system("cool_down", { Fighter, arena = cooling }, function(e, fighter)
  fighter.timer = fighter.timer - 1
  if fighter.timer <= 0 then cooling:mark_inactive(e) end
end)

ncs.system("strike", { Fighter, arena = winding_up, without = Stunned }, function(e, fighter)
  fighter.timer = fighter.timer - 1
  if fighter.timer > 0 then return end
  local class, target = CLASSES[fighter.class], fighter.target
  if target then
    Hit:emit{ target = target, source = e, amount = class.damage }
    if fighter.class == "mage" then ncs.add(target, Burning{ ticks = 90, source = e }) end
    if fighter.class == "knight" and math.random() < 0.25 then ncs.add(target, Stunned) end
  end
  fighter.timer = class.cooldown
  winding_up:mark_inactive(e)
  cooling:register_active(e)
end)

ncs.system("burn", { Burning }, function(e, burning)
  burning.ticks = burning.ticks - 1
  if burning.ticks % 15 == 0 then Hit:emit{ target = e, source = burning.source, amount = BURN_DAMAGE } end
  if burning.ticks <= 0 then ncs.remove(e, Burning) end
end)

ncs.system("come_round", { Stunned }, function(e, stunned)
  stunned.ticks = stunned.ticks - 1
  if stunned.ticks <= 0 then ncs.remove(e, Stunned) end
end)

ncs.system("take_hits", { event = Hit }, function(hit)
  local health = ncs.get(hit.target, Health)
  if not health then return end
  health.points, health.last_hit_by = health.points - hit.amount, hit.source
  score.hits = score.hits + 1
  ncs.get(hit.target, HealthBar).flinch = FLINCH_TICKS
  flinching:register_active(hit.target)
end)

-- Only those whose Health was touched are looked at.
ncs.system("check_wounds", { Health, changed = Health }, function(e, health)
  if health.points > 0 then return stale_bars:register_active(e) end
  local killer = ncs.get(health.last_hit_by, Fighter)
  if killer then killer.kills = killer.kills + 1 end
  ncs.despawn(e)
end)

ncs.system("mourn", { removed = Fighter }, function(_, fallen)
  local winner = ENEMY[fallen.team]
  score[winner] = score[winner] + 1
  Respawn:emit({ team = fallen.team, class = fallen.class }, { delay = RESPAWN_TICKS })
end)

ncs.system("respawn", { event = Respawn }, function(order) reinforce(order.team, order.class) end)

ncs.system("refill_bars", { HealthBar, Health, Fighter, arena = stale_bars }, function(e, bar, health, fighter)
  bar.fill = health.points / CLASSES[fighter.class].health
  stale_bars:mark_inactive(e)
end)

ncs.system("flinch", { HealthBar, arena = flinching }, function(e, bar)
  bar.flinch = bar.flinch - 1
  if bar.flinch <= 0 then flinching:mark_inactive(e) end
end)

-- A wisp never outlives its owner, so there is no need to check for one.
ncs.system("circle_owner", { Position, Wisp }, function(_, pos, wisp)
  local owner = ncs.get(wisp.owner, Position)
  pos.x, pos.y = owner.x + math.cos(ncs.time * 4), owner.y + math.sin(ncs.time * 4)
end)

ncs.shutdown("summary", function()
  print(("red %d, blue %d, after %d hits"):format(score.red, score.blue, score.hits))
end)

ncs.draw("fighters", { Position, with = Fighter, color = { Fighter, "team" }, size = 1.2 })
ncs.draw("flinching", { Position, arena = flinching, color = "#fff", shape = "ring", size = 1.8 })
ncs.draw("burning", { Position, with = Burning, color = "#fb3", shape = "triangle", size = 0.8 })
ncs.draw("wisps", { Position, with = Wisp, color = "#cff", shape = "diamond", size = 0.6 })

ncs.system("chart", function()
  ncs.plot("red lead", score.red - score.blue)
  ncs.plot("cooling", cooling:count())
end)

-- Sets two fighters on each other, well away from the battle.
local function duel(red_class, blue_class)
  ncs.start()
  local red, blue = enlist("red", red_class, -100, -100), enlist("blue", blue_class, -91, -100)
  ncs.get(red, Fighter).target, ncs.get(blue, Fighter).target = blue, red
  return red, blue
end

ncs.test("a mage sets its target on fire, then cools down", function()
  local mage, knight = duel("mage", "knight")
  ncs.step(45)
  assert(ncs.get(knight, Burning).source == mage and cooling:contains(mage))
  assert(ncs.get(knight, HealthBar).fill < 1)
end)

ncs.test("a fallen mage takes its wisp along, and scores for the enemy", function()
  local mage, archer = duel("mage", "archer")
  local wisp = ncs.referrers(mage, Wisp, "owner")[1]
  Hit:emit{ target = mage, source = archer, amount = 1000 }
  ncs.step()
  assert(wisp and not ncs.alive(wisp) and not ncs.alive(mage))
  assert(score.blue == 1 and ncs.get(archer, Fighter).kills == 1)
end)

ncs.test("the fallen return after the delay, and no cooldown is refused", function()
  ncs.start()
  ncs.step(100)
  local fallen = score.red + score.blue
  ncs.step(RESPAWN_TICKS)
  local waiting = score.red + score.blue - fallen
  assert(fallen > 0 and ncs.query{ Fighter }:count() == FIGHTERS - waiting)
  assert(cooling:stats().peak > 0 and cooling:stats().rejected == 0)
end)
