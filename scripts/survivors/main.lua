-- Graveyard Shift: last four minutes against a horde that grows to thousands.
--
--   ncsplay scripts/survivors/main.lua
--   ncsrun scripts/survivors/main.lua -p autopilot=true --ticks 12000 --png night.png
--   ncsrun test scripts/survivors
--
-- Save any file while you play, the pictures and monsters.csv too, and the
-- night goes on with the change. The art and the sounds were made for this game.

local world = require "world"
local monsters = require "monsters"
require "hero"
require "weapons"
require "waves"
require "menus"
require "hud"
require "layers"
if ncs.param("autopilot", false) then require "autopilot" end

ncs.startup("music", function()
  ncs.sound("sounds/night.ogg", { loop = true, volume = 0.5 })
end)

ncs.system("clock", { when = world.playing }, function()
  world.game.seconds = world.game.seconds + ncs.dt
  ncs.plot("monsters", monsters.all:count())
  ncs.plot("banished", world.game.kills)
end)
