-- The figures and bars over the game.

local world = require "world"
local hero = require "hero"
local monsters = require "monsters"
local waves = require "waves"
local weapons = require "weapons"
local game = world.game

local INK, GOLD, PALE = "#15121f", "#ffe066", "#c4c0d8"

local function bar(x, y, width, height, share, color)
  ncs.box(x, y, width, height, "#3d3f57")
  ncs.box(x, y, width * world.clamp(share, 0, 1), height, color)
end

-- A shadow keeps words readable over the crowd.
local function shout(y, text, size, color)
  ncs.text(0.502, y + 0.004, text, { size = size, color = INK, align = "center" })
  ncs.text(0.5, y, text, { size = size, color = color, align = "center" })
end

local function top()
  local stats, left = hero.stats(), math.max(math.ceil(waves.SECONDS - game.seconds), 0)
  ncs.box(0, 0, 1, 0.085, INK .. "e6")
  bar(0, 0, 1, 0.014, stats.experience / hero.needed(stats.level), "#5ab4f0")
  bar(0.015, 0.032, 0.2, 0.036, stats.health / stats.max_health, "#e8443c")
  ncs.text(0.115, 0.036, ("%d / %d"):format(stats.health, stats.max_health), { size = 0.028, align = "center" })
  ncs.text(0.23, 0.033, "Level " .. stats.level, { size = 0.034, color = "#5ab4f0" })
  ncs.text(0.5, 0.026, ("%d:%02d to dawn"):format(left / 60, left % 60), { size = 0.046, color = GOLD, align = "center" })
  ncs.text(0.985, 0.033, ("%d risen   %d banished"):format(monsters.all:count(), game.kills), { size = 0.034, align = "right" })
end

local function arsenal()
  for i, weapon in ipairs(weapons.carried) do
    local x = 0.015 + 0.105 * (i - 1)
    ncs.box(x, 0.925, 0.1, 0.055, INK .. "e6")
    ncs.text(x + 0.05, 0.934, weapon.name .. " " .. weapon.level, { size = 0.028, color = PALE, align = "center" })
    bar(x, 0.973, 0.1, 0.007, 1 - weapon.wait / weapon:cooldown(), GOLD)
  end
end

ncs.system("hud", { after = { "menus", "night" } }, function()
  top()
  arsenal()
  if game.menu then
    game.menu:draw()
  elseif game.banner and game.seconds < game.banner.ends then
    shout(0.2, game.banner.text, 0.07, GOLD)
  elseif game.seconds < 6 then
    shout(0.2, "Graveyard Shift", 0.11, GOLD)
    shout(0.7, "Last until dawn. Your weapons fire by themselves.", 0.036, "white")
    shout(0.76, "WASD or arrows to walk. Escape to pause, save or load.", 0.036, PALE)
  end
end)
