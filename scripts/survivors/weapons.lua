-- Weapons fire by themselves. Each is an object in a resource, so an edit to
-- a method here changes the one that the hero is holding.

local world = require "world"
local hero = require "hero"
local monsters = require "monsters"
local Position, Velocity, Sprite, Lifetime = world.Position, world.Velocity, world.Sprite, world.Lifetime
local game, horde = world.game, monsters.horde

local BOLT_FRAME, SCYTHE_FRAME = 5, 6

-- A hazard hurts the monsters that it touches, until it has no hits left.
local Hazard = ncs.component("Hazard", { damage = 1, radius = 0.5, push = 4, hits = math.huge })
local Orbit = ncs.component("Orbit", { angle = 0, radius = 2 })
local Peal = ncs.component("Peal", { speed = 10 })
local Lightning = ncs.component("Lightning")

local carried = ncs.resource("weapons", {})

---@class Weapon
---@field name string
---@field icon integer a frame of art/icons.png
---@field text string what it does
---@field better string what another level does
---@field level integer
---@field wait number seconds until it fires
---@field cooldown fun(self: Weapon): number
---@field fire fun(self: Weapon, x: number, y: number)
local Weapon = { power = 10 }
Weapon.__index = Weapon

---@param class table
---@return Weapon
function Weapon:extend(class)
  class.__index = class
  return setmetatable(class, self)
end

function Weapon:new()
  return setmetatable({ level = 1, wait = 0 }, self)
end

function Weapon:damage()
  return self.power * (0.6 + 0.4 * self.level) * hero.stats().might
end

function Weapon:update()
  self.wait = self.wait - ncs.dt
  if self.wait > 0 then return end
  local pos = world.hero_position()
  self.wait = self:cooldown()
  self:fire(pos.x, pos.y)
end

local Wand = Weapon:extend{
  name = "Wand", icon = 1, power = 10,
  text = "Shoots at the\nnearest monster", better = "One more bolt, and\nthey pierce deeper",
}

function Wand:cooldown() return 0.75 - 0.05 * self.level end

function Wand:fire(x, y)
  local target = horde:nearest(x, y, 12)
  if not target then return end
  local there = ncs.get(target, Position)
  local aim = math.atan2(there.y - y, there.x - x)
  for bolt = 1, self.level do
    -- The first flies true, and the others fan out to either side.
    local angle = aim + 0.2 * math.floor(bolt / 2) * (bolt % 2 == 0 and 1 or -1)
    ncs.spawn(
      Position{ x = x, y = y }, Velocity{ x = 13 * math.cos(angle), y = 13 * math.sin(angle) },
      Sprite{ frame = BOLT_FRAME, angle = angle }, Hazard{ damage = self:damage(), hits = self.level + 1 }, Lifetime)
  end
  ncs.sound("sounds/bolt.wav", { volume = 0.5 })
end

local Scythes = Weapon:extend{
  name = "Scythes", icon = 2, power = 9,
  text = "Blades that\ncircle you", better = "One more blade,\nin a wider circle",
}

function Scythes:cooldown() return 4 end

function Scythes:fire(x, y)
  local blades = self.level + 1
  for blade = 1, blades do
    ncs.spawn(
      Position{ x = x, y = y }, Orbit{ angle = 2 * math.pi * blade / blades, radius = 1.8 + 0.2 * self.level },
      Sprite{ frame = SCYTHE_FRAME, size = 1.5 }, Hazard{ damage = self:damage(), radius = 0.9 }, Lifetime{ seconds = 3.5 })
  end
end

local Bell = Weapon:extend{
  name = "Bell", icon = 3, power = 6,
  text = "Its peal throws\nthe horde back", better = "Rings farther,\nand more often",
}

function Bell:cooldown() return 3.4 - 0.2 * self.level end

function Bell:fire(x, y)
  ncs.spawn(
    Position{ x = x, y = y }, Peal{ speed = 7 + 1.3 * self.level },
    Sprite, Hazard{ damage = self:damage(), push = 9 }, Lifetime{ seconds = 0.4 })
  ncs.sound("sounds/bell.wav", { volume = 0.6 })
end

local Storm = Weapon:extend{
  name = "Storm", icon = 4, power = 24,
  text = "Lightning strikes\nthe crowd", better = "One more strike",
}

function Storm:cooldown() return 1.8 end

function Storm:fire(x, y)
  for _ = 1, self.level + 1 do
    local target = horde:nearest(x + math.random(-9, 9), y + math.random(-6, 6), 5)
    if target then
      local there = ncs.get(target, Position)
      ncs.spawn(
        Position{ x = there.x, y = there.y }, Lightning, Sprite{ frame = math.random(2), flip = math.random() < 0.5 },
        Hazard{ damage = self:damage(), radius = 1.4 }, Lifetime{ seconds = 0.2 })
      ncs.sound("sounds/thunder.wav", { volume = 0.6 })
    end
  end
end

local weapons = {
  KINDS = { Wand, Scythes, Bell, Storm }, carried = carried,
  Hazard = Hazard, Peal = Peal, Lightning = Lightning,
}

---The hero's weapon of a kind, if there is one.
---@param kind Weapon
---@return Weapon?
function weapons.find(kind)
  for _, weapon in ipairs(carried) do
    if getmetatable(weapon) == kind then return weapon end
  end
end

ncs.startup("arm", function() table.insert(carried, Wand:new()) end)

ncs.system("fire", { when = world.playing }, function()
  for _, weapon in ipairs(carried) do weapon:update() end
end)

ncs.system("orbit", { Position, Orbit, Sprite, when = world.playing }, function(_, pos, orbit, sprite)
  local centre = world.hero_position()
  orbit.angle = orbit.angle + 3.5 * ncs.dt
  pos.x, pos.y = centre.x + orbit.radius * math.cos(orbit.angle), centre.y + orbit.radius * math.sin(orbit.angle)
  sprite.angle = orbit.angle - 12 * game.seconds
end)

ncs.system("ring_out", { Peal, Hazard, Sprite, when = world.playing }, function(_, peal, hazard, sprite)
  hazard.radius = hazard.radius + peal.speed * ncs.dt
  sprite.size = 2 * hazard.radius
end)

ncs.system("strike", { Position, Hazard, when = world.playing }, function(e, pos, hazard)
  for target, dx, dy, monster in horde:near(pos.x, pos.y, hazard.radius) do
    if monster.staggered == 0 then
      local x, y = world.normalize(dx, dy)
      monsters.Hit:emit{ target = target, damage = hazard.damage, push_x = x * hazard.push, push_y = y * hazard.push }
      hazard.hits = hazard.hits - 1
      if hazard.hits == 0 then
        ncs.despawn(e)
        break
      end
    end
  end
end)

return weapons
