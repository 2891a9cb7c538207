-- Waves of creeps march from the gates (S on the map) to the keep (G). The game
-- plays itself: it spends its bounty on towers, which also block the way, so
-- the creeps' route keeps changing. When the keep falls, a new siege begins.
--
--   ncsrun scripts/tower_defence.lua -p creeps=500 --ticks 6000

local CREEPS = ncs.param("creeps", 60) -- in each wave
local MARCH_TICKS, REST_SECONDS = 300, 3 -- a wave leaves the gates, and then there is a pause
local START_GOLD, LIVES, MAX_TOWERS = 5 * CREEPS, CREEPS, 80
local TOUGHENING = 1.25 -- each wave has this many times the health of the last

local BREEDS = {
  grunt = { health = 30, speed = 5, bounty = 2 },
  runner = { health = 16, speed = 9, bounty = 2 },
  ogre = { health = 120, speed = 3.5, bounty = 6 },
}
local MARCHING_ORDER = { "grunt", "grunt", "runner", "grunt", "runner", "ogre" }
local TOWERS = {} -- by kind; reload and chill are in ticks
for _, row in ipairs(ncs.data("data/towers.csv")) do TOWERS[row.kind] = row end
local BUILD_ORDER = { "arrow", "arrow", "cannon", "arrow", "frost" }

local Position = ncs.component("Position", { x = 0, y = 0 })
local Creep = ncs.component("Creep", { breed = ncs.enum("grunt", "runner", "ogre"), health = 0 })
local Tower = ncs.component("Tower", { kind = ncs.enum("arrow", "cannon", "frost"), reload = 0 })
local Chilled = ncs.component("Chilled", { ticks = 0 }, { storage = "sparse" })
local Blast = ncs.event("Blast", { x = 0, y = 0, kind = "arrow" })

local map = ncs.grid("keep", { file = "maps/keep.map" })
local creeps = ncs.space("creeps", { Position, Creep, cell = 4 })
local towers = ncs.query{ Position, Tower }
local game = ncs.resource("game", {
  siege = 1, wave = 1, gold = START_GOLD, lives = LIVES, kills = 0, best_wave = 1,
})

local GATES, KEEP = {}, nil
for y = 0, map.height - 1 do
  for x = 0, map.width - 1 do
    if map:char(x, y) == "S" then GATES[#GATES + 1] = { x = x, y = y } end
    if map:char(x, y) == "G" then KEEP = { x = x, y = y } end
  end
end

local function send(breed, x, y)
  local health = BREEDS[breed].health * TOUGHENING ^ (game.wave - 1)
  return ncs.spawn(Position{ x = x + math.random(), y = y + math.random() }, Creep{ breed = breed, health = health })
end

-- Raises a tower, unless it would crush a creep or seal off a gate.
local function build(kind, x, y)
  if map:char(x, y) ~= "." or not map:walkable(x, y) or creeps:count(x + 0.5, y + 0.5, 1) > 0 then return false end
  map:set_walkable(x, y, false)
  for _, gate in ipairs(GATES) do
    if not map:distance(gate.x, gate.y, KEEP.x, KEEP.y) then
      map:set_walkable(x, y, true)
      return false
    end
  end
  ncs.spawn(Position{ x = x + 0.5, y = y + 0.5 }, Tower{ kind = kind })
  game.gold = game.gold - TOWERS[kind].cost
  return true
end

-- A task keeps its place through a reload or a load, so edit this in mid-wave.
local waves = ncs.task("send_waves", function()
  for wave = 1, math.huge do
    game.wave, game.best_wave = wave, math.max(game.best_wave, wave)
    local sent = 0
    for tick = 1, MARCH_TICKS do
      while sent < CREEPS * tick / MARCH_TICKS do
        local gate = GATES[math.random(#GATES)]
        send(MARCHING_ORDER[sent % #MARCHING_ORDER + 1], gate.x, gate.y)
        sent = sent + 1
      end
      ncs.wait(ncs.dt, "march")
    end
    ncs.wait(REST_SECONDS, "rest")
  end
end)
ncs.startup("first_siege", function() waves:start() end)

-- The builder picks a spot on or beside the route that the creeps take now.
ncs.system("build_towers", { every = 10 }, function()
  local built = towers:count()
  local kind = BUILD_ORDER[built % #BUILD_ORDER + 1]
  if built >= MAX_TOWERS or game.gold < TOWERS[kind].cost then return end
  local gate = GATES[math.random(#GATES)]
  local route = map:path(gate.x, gate.y, KEEP.x, KEEP.y)
  local spot = route[math.random(#route)]
  build(kind, spot.x + math.random(-1, 1), spot.y + math.random(-1, 1))
end)

ncs.system("march", { Position, Creep, ncs.optional(Chilled) }, function(e, pos, creep, chilled)
  local dx, dy = map:direction(pos.x, pos.y, KEEP.x, KEEP.y)
  if not dx then return ncs.despawn(e) end -- walled in by new towers, it deserts
  if dx == 0 and dy == 0 then
    game.lives = game.lives - 1
    return ncs.despawn(e)
  end

  -- Head for the middle of the next cell.
  local to_x, to_y = math.floor(pos.x) + dx + 0.5 - pos.x, math.floor(pos.y) + dy + 0.5 - pos.y
  local speed = BREEDS[creep.breed].speed * (chilled and 0.5 or 1)
  local step = speed * ncs.dt / math.sqrt(to_x * to_x + to_y * to_y)
  pos.x, pos.y = pos.x + to_x * step, pos.y + to_y * step
end)

ncs.system("fire", { Position, Tower }, function(_, pos, tower)
  tower.reload = math.max(tower.reload - 1, 0)
  if tower.reload > 0 then return end
  local stats = TOWERS[tower.kind]
  local target = ncs.get(creeps:nearest(pos.x, pos.y, stats.range), Position)
  if target then
    Blast:emit{ x = target.x, y = target.y, kind = tower.kind }
    tower.reload = stats.reload
  end
end)

ncs.system("explode", { event = Blast }, function(blast)
  local stats = TOWERS[blast.kind]
  for e, _, _, creep in creeps:near(blast.x, blast.y, stats.splash) do
    creep.health = creep.health - stats.damage
    if stats.chill then ncs.add(e, Chilled{ ticks = stats.chill }) end
  end
end)

ncs.system("thaw", { Chilled }, function(e, chilled)
  chilled.ticks = chilled.ticks - 1
  if chilled.ticks <= 0 then ncs.remove(e, Chilled) end
end)

ncs.system("collect_bounty", { Creep, changed = Creep }, function(e, creep)
  if creep.health > 0 then return end
  game.gold, game.kills = game.gold + BREEDS[creep.breed].bounty, game.kills + 1
  ncs.despawn(e)
end)

ncs.system("new_siege", { when = function() return game.lives <= 0 end }, function()
  for _, pos in towers:iter() do map:set_walkable(pos.x, pos.y, true) end
  ncs.query{ Position }:each(function(e) ncs.despawn(e) end)
  game.siege, game.gold, game.lives = game.siege + 1, START_GOLD, LIVES
  waves:stop()
  waves:start()
end)

ncs.shutdown("summary", function()
  print(("siege %d, wave %d (best %d): %d towers, %d kills, %d lives left"):format(
    game.siege, game.wave, game.best_wave, towers:count(), game.kills, game.lives))
end)

ncs.draw("map", { grid = map })
ncs.draw("towers", { Position, with = Tower, color = { Tower, "kind" }, shape = "diamond", size = 0.9 })
ncs.draw("creeps", { Position, with = Creep, color = "#f57", size = 0.4 })
ncs.draw("chilled", { Position, with = Chilled, color = "#8df", shape = "ring", size = 0.65 })

-- With --ui, the keys 1, 2 and 3 raise a tower under the mouse, as a gift.
ncs.system("player_builds", function()
  for key, kind in ipairs{ "arrow", "cannon", "frost" } do
    if ncs.input.pressed(tostring(key)) then
      local x, y = ncs.input.mouse()
      if build(kind, math.floor(x), math.floor(y)) then game.gold = game.gold + TOWERS[kind].cost end
    end
  end
end)

ncs.system("chart", function()
  ncs.plot("lives", game.lives)
  ncs.plot("gold", game.gold)
end)

ncs.test("a tower may lengthen the route but never seal it", function()
  local gate = GATES[1]
  local before = map:distance(gate.x, gate.y, KEEP.x, KEEP.y)
  assert(build("arrow", gate.x + 2, gate.y + 1) and build("arrow", gate.x + 2, gate.y))
  assert(map:distance(gate.x, gate.y, KEEP.x, KEEP.y) > before)
  assert(not build("arrow", KEEP.x - 1, KEEP.y) and map:walkable(KEEP.x - 1, KEEP.y))
end)

ncs.test("a frost tower chills the creeps in range, and no others", function()
  build("frost", 22, 10)
  local near, far = send("ogre", 23, 11), send("ogre", 33, 17)
  ncs.step()
  assert(ncs.has(near, Chilled) and not ncs.has(far, Chilled))
end)

ncs.test("bounty pays for more towers", function()
  ncs.start()
  ncs.step(2 * MARCH_TICKS + math.floor(REST_SECONDS / ncs.dt))
  local spent = 0
  for _, _, tower in towers:iter() do spent = spent + TOWERS[tower.kind].cost end
  assert(game.wave == 2 and game.kills > 0 and spent > START_GOLD)
end)

ncs.test("losing the last life clears the field for a new siege", function()
  build("arrow", 22, 10)
  game.lives = 1
  send("runner", KEEP.x - 1, KEEP.y)
  repeat ncs.step() until game.siege == 2 or ncs.tick == 60
  assert(game.siege == 2 and game.lives == LIVES and ncs.count() == 0 and map:walkable(22, 10))
end)
