-- What monsters leave behind: gems for experience, and now and then a heart.

local world = require "world"
local hero = require "hero"
local Position, Sprite = world.Position, world.Sprite

local HEART_CHANCE, HEART_FRAME = 0.006, 4

local Loot = ncs.component("Loot", { experience = 0, health = 0, speed = 0 })

local loot = { Loot = Loot }

---@param x number
---@param y number
---@param experience number
function loot.drop(x, y, experience)
  local frame = experience >= 10 and 3 or experience > 1 and 2 or 1
  ncs.spawn(Position{ x = x, y = y }, Sprite{ frame = frame }, Loot{ experience = experience })
  if math.random() < HEART_CHANCE then
    ncs.spawn(Position{ x = x + 0.3, y = y }, Sprite{ frame = HEART_FRAME }, Loot{ health = 20 })
  end
end

ncs.system("collect", { Position, Loot, when = world.playing }, function(e, pos, item)
  local goal, stats = world.hero_position(), hero.stats()
  local dx, dy, distance = world.normalize(goal.x - pos.x, goal.y - pos.y)
  if distance < 0.5 then
    stats.experience = stats.experience + item.experience
    hero.heal(item.health)
    ncs.sound("sounds/gem.wav", { volume = 0.6 })
    ncs.despawn(e)
  elseif distance < stats.magnet or item.speed > 0 then
    item.speed = item.speed + 30 * ncs.dt
    pos.x, pos.y = pos.x + dx * item.speed * ncs.dt, pos.y + dy * item.speed * ncs.dt
  end
end)

return loot
