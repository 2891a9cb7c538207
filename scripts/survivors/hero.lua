-- The keeper of the graveyard, and the camera that follows.

local world = require "world"
local controls = require "controls"
local Position, Sprite, game, map = world.Position, world.Sprite, world.game, world.map

local hero = {}

hero.Hero = ncs.component("Hero", {
  health = 100, max_health = 100, speed = 4.5, magnet = 3.5, might = 1,
  level = 1, experience = 0, shielded = 0,
})
local Hero = hero.Hero

function hero.stats()
  return ncs.get(game.hero, Hero)
end

---The experience that leads to the next level.
---@param level integer
function hero.needed(level)
  return 3 + level * (level + 1)
end

---@param amount number
function hero.hurt(amount)
  local stats = hero.stats()
  if stats.shielded > 0 then return end
  stats.health, stats.shielded = math.max(stats.health - amount, 0), 0.5
  ncs.sound("sounds/hurt.wav")
end

---@param amount number
function hero.heal(amount)
  local stats = hero.stats()
  stats.health = math.min(stats.health + amount, stats.max_health)
end

ncs.startup("arrive", function()
  game.hero = ncs.spawn(Position{ x = map.width / 2, y = map.height / 2 }, Sprite{ size = 1.5 }, Hero)
end)

ncs.system("walk", { Position, Sprite, Hero, when = world.playing }, function(_, pos, sprite, stats)
  local dx, dy = world.normalize(controls.heading())
  world.walk(pos, dx * stats.speed, dy * stats.speed)
  if dx ~= 0 then sprite.flip = dx < 0 end
  sprite.frame = (dx ~= 0 or dy ~= 0) and 1 + math.floor(game.seconds * 8) % 2 or 1

  stats.shielded = math.max(stats.shielded - ncs.dt, 0)
  sprite.tint = stats.shielded > 0.25 and "#f55" or "white"
end)

ncs.system("camera", function()
  local pos, camera = world.hero_position(), game.camera
  camera.x = world.clamp(pos.x, world.VIEW_WIDTH / 2, map.width - world.VIEW_WIDTH / 2)
  camera.y = world.clamp(pos.y, world.VIEW_HEIGHT / 2, map.height - world.VIEW_HEIGHT / 2)
  ncs.camera(camera.x, camera.y, world.VIEW_WIDTH)
end)

return hero
