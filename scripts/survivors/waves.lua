-- The night, wave by wave.

local world = require "world"
local menus = require "menus"
local monsters = require "monsters"

-- -p crowd=10 sends ten times as many.
local CROWD = ncs.param("crowd", 1)
local OUT_OF_SIGHT = 19

local WAVES = {
  { seconds = 25, each_second = 2, kinds = { "zombie", "zombie", "bat" } },
  { seconds = 25, each_second = 5, kinds = { "zombie", "bat" }, swarm = "bat", size = 60, cry = "Wings in the dark" },
  { seconds = 30, each_second = 10, kinds = { "zombie", "zombie", "skeleton" }, ring = "zombie", size = 150, cry = "The graves open" },
  { seconds = 30, each_second = 16, kinds = { "zombie", "skeleton", "bat" }, swarm = "bat", size = 300 },
  { seconds = 30, each_second = 28, kinds = { "zombie", "zombie", "skeleton", "ghost" }, swarm = "reaper", size = 1, cry = "The reaper is here" },
  { seconds = 30, each_second = 50, kinds = { "zombie", "skeleton", "ghost", "bat" }, ring = "zombie", size = 800, cry = "Midnight" },
  { seconds = 35, each_second = 110, kinds = { "zombie", "zombie", "skeleton", "ghost", "pumpkin" }, ring = "pumpkin", size = 300, cry = "The harvest walks" },
  { seconds = 35, each_second = 240, kinds = { "zombie", "skeleton", "ghost", "pumpkin", "bat" }, swarm = "reaper", size = 3, cry = "The darkest hour" },
}

local function appear(kind, angle, distance)
  local pos = world.hero_position()
  monsters.spawn(kind, pos.x + distance * math.cos(angle), pos.y + distance * math.sin(angle))
end

local function ring(kind, count)
  for i = 1, count do appear(kind, 2 * math.pi * i / count, OUT_OF_SIGHT + 2 * math.random()) end
end

local function swarm(kind, count)
  local from = math.random() * 2 * math.pi
  for _ = 1, count do appear(kind, from + 0.6 * math.random(), OUT_OF_SIGHT + 8 * math.random()) end
end

local trickle = ncs.task("trickle", function(wave)
  for _ = 1, wave.seconds do
    for _ = 1, wave.each_second * CROWD do
      appear(wave.kinds[math.random(#wave.kinds)], math.random() * 2 * math.pi, OUT_OF_SIGHT + 2 * math.random())
    end
    ncs.wait(1, "next second")
  end
end)

local night = ncs.task("night", { when = world.playing }, function()
  ring("zombie", 12 * CROWD)
  for _, wave in ipairs(WAVES) do
    if wave.cry then world.announce(wave.cry) end
    if wave.ring then ring(wave.ring, wave.size * CROWD) end
    if wave.swarm then swarm(wave.swarm, wave.size * CROWD) end
    trickle:await(wave)
  end
  menus.dawn()
end)

ncs.startup("dusk", function() night:start() end)

local waves = { SECONDS = 0 }
for _, wave in ipairs(WAVES) do waves.SECONDS = waves.SECONDS + wave.seconds end

return waves
