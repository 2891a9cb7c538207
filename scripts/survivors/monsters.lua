-- The horde: how it comes for the hero, and how it dies. The kinds are in monsters.csv.

local world = require "world"
local effects = require "effects"
local hero = require "hero"
local loot = require "loot"
local Position, Velocity, Sprite, game, map = world.Position, world.Velocity, world.Sprite, world.game, world.map

local ELBOW_ROOM, STAGGER_SECONDS = 0.7, 0.25

local KINDS = {}
for _, kind in ipairs(ncs.data("monsters.csv")) do KINDS[kind.name] = kind end

local Monster = ncs.component("Monster", { kind = "zombie", health = 1, staggered = 0, stride = 0 })
local Hit = ncs.event("Hit", { target = ncs.ref(), damage = 0, push_x = 0, push_y = 0 })
local horde = ncs.space("horde", { Position, Monster, cell = 1 })

local monsters = { Monster = Monster, Hit = Hit, horde = horde, all = ncs.query{ Monster } }

---@param name string a kind in monsters.csv
---@param x number
---@param y number
function monsters.spawn(name, x, y)
  local kind = KINDS[name]
  if not kind.flies and not map:walkable(x, y) then
    x, y = map:nearest_walkable(x, y)
    x, y = x + math.random(), y + math.random()
  end
  return ncs.spawn(
    Position{ x = x, y = y }, Velocity, Sprite{ frame = kind.frame, size = kind.size },
    Monster{ kind = name, health = kind.health, stride = math.random() * 2 })
end

-- Walkers find a way round the graves when they cannot see the hero.
local function way_to(goal, pos, kind)
  if not kind.flies and not map:sees(pos.x, pos.y, goal.x, goal.y) then
    local dx, dy = map:direction(pos.x, pos.y, goal.x, goal.y)
    if dx then return world.normalize(dx, dy) end
  end
  return world.normalize(goal.x - pos.x, goal.y - pos.y)
end

ncs.system("chase", { Position, Velocity, Monster, when = world.playing }, function(e, pos, vel, monster)
  local kind = KINDS[monster.kind]
  local dx, dy = way_to(world.hero_position(), pos, kind)
  local vx, vy = dx * kind.speed, dy * kind.speed
  if not kind.boss then
    for other, x, y in horde:near(pos.x, pos.y, ELBOW_ROOM) do
      if other ~= e then
        local toward_x, toward_y, distance = world.normalize(x, y)
        local shove = 14 * (1 - distance / ELBOW_ROOM)
        vx, vy = vx - toward_x * shove, vy - toward_y * shove
      end
    end
  end
  local grip = math.min(10 * ncs.dt, 1)
  vel.x, vel.y = vel.x + (vx - vel.x) * grip, vel.y + (vy - vel.y) * grip
end)

ncs.system("shamble", { Position, Velocity, Monster, Sprite, when = world.playing }, function(_, pos, vel, monster, sprite)
  local kind = KINDS[monster.kind]
  if kind.flies then
    pos.x, pos.y = pos.x + vel.x * ncs.dt, pos.y + vel.y * ncs.dt
  else
    world.walk(pos, vel.x, vel.y)
  end
  monster.stride = (monster.stride + 3 * kind.speed * ncs.dt) % 2
  monster.staggered = math.max(monster.staggered - ncs.dt, 0)

  -- Each kind has two frames of walking, and then a white one for when it is hit.
  local flashing = monster.staggered > STAGGER_SECONDS - 0.08
  sprite.frame = kind.frame + (flashing and 2 or math.floor(monster.stride))
  sprite.flip = world.hero_position().x < pos.x
end)

ncs.system("bite", { when = world.playing }, function()
  local pos, worst = world.hero_position(), 0
  for _, dx, dy, monster in horde:near(pos.x, pos.y, 2) do
    local kind = KINDS[monster.kind]
    if math.sqrt(dx * dx + dy * dy) < 0.2 + 0.35 * kind.size then worst = math.max(worst, kind.damage) end
  end
  if worst > 0 then hero.hurt(worst) end
end)

ncs.system("take_hits", { event = Hit, after = "strike" }, function(hit)
  local e = hit.target
  if not e then return end -- An earlier hit has killed it.
  local pos, vel, monster = ncs.get(e, Position), ncs.get(e, Velocity), ncs.get(e, Monster)
  local kind, damage = KINDS[monster.kind], hit.damage
  if math.random() < 0.08 then
    damage = damage * 2
    effects.number(pos.x, pos.y, damage)
  end
  monster.health, monster.staggered = monster.health - damage, STAGGER_SECONDS
  if not kind.boss then vel.x, vel.y = vel.x + hit.push_x, vel.y + hit.push_y end
  ncs.sound("sounds/hit.wav", { volume = 0.4 })

  if monster.health <= 0 then
    game.kills = game.kills + 1
    loot.drop(pos.x, pos.y, kind.experience)
    effects.bones(pos.x, pos.y)
    ncs.despawn(e)
  end
end)

return monsters
