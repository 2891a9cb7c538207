-- A stand-in for the player: it keeps away from monsters, goes for gems, and takes the first card.

local world = require "world"
local controls = require "controls"
local loot = require "loot"
local monsters = require "monsters"
local game, map = world.game, world.map

local gems = ncs.space("gems", { world.Position, with = loot.Loot, cell = 4 })

function controls.heading()
  local pos = world.hero_position()
  local goal_x, goal_y = map.width / 2, map.height / 2
  local gem = gems:nearest(pos.x, pos.y, 12)
  if gem then
    local there = ncs.get(gem, world.Position)
    goal_x, goal_y = there.x, there.y
  end
  local x, y = map:direction(pos.x, pos.y, map:nearest_walkable(goal_x, goal_y))
  x, y = x or 0, y or 0
  for _, dx, dy in monsters.horde:near(pos.x, pos.y, 2.5) do
    local toward_x, toward_y, distance = world.normalize(dx, dy)
    x, y = x - toward_x * (2.5 - distance), y - toward_y * (2.5 - distance)
  end
  return x, y
end

ncs.system("autopilot", { before = "menus" }, function()
  if game.menu and game.menu.choices[1].icon then game.menu:choose(1) end
end)
