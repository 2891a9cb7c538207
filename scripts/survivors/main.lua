-- Graveyard Shift: last four minutes against a horde that grows to thousands.
--
--   ncsplay scripts/survivors/main.lua
--   ncsrun scripts/survivors/main.lua -p autopilot=true --ticks 13257 --png night.png
--   ncsrun test scripts/survivors/main.lua
--
-- Save any file while you play, the pictures and monsters.csv too, and the
-- night goes on with the change. The art and the sounds were made for this game.

local world = require "world"
local hero = require "hero"
local loot = require "loot"
local monsters = require "monsters"
local weapons = require "weapons"
local waves = require "waves"
require "menus"
require "hud"
require "layers"
if ncs.param("autopilot", false) then require "autopilot" end

local game = world.game

ncs.startup("music", function()
  ncs.sound("sounds/night.ogg", { loop = true, volume = 0.5 })
end)

ncs.system("clock", { when = world.playing }, function()
  game.seconds = game.seconds + ncs.dt
  ncs.plot("monsters", monsters.all:count())
  ncs.plot("banished", game.kills)
end)

-- The tests play the game through its keys and its mouse.

local function tap(key)
  ncs.input.hold(key)
  ncs.step()
  ncs.input.release(key)
  ncs.step()
end

local function pick(name)
  for _ = 1, #game.menu.choices do
    if game.menu.choices[game.menu.chosen].name == name then return tap("enter") end
    tap("down")
  end
  error("the menu has no " .. name)
end

local function play_until(done, seconds)
  for _ = 1, seconds / ncs.dt do
    if done() then return end
    ncs.step()
  end
  error("it did not happen within " .. seconds .. " seconds")
end

local function weapon_levels()
  local sum = 0
  for _, weapon in ipairs(weapons.carried) do sum = sum + weapon.level end
  return sum
end

-- Walks from gem to gem, as a player would, until a menu opens.
local function earn_a_level()
  local gems = ncs.query{ world.Position, with = loot.Loot }
  local function steer(key, wanted)
    if wanted then ncs.input.hold(key) else ncs.input.release(key) end
  end
  play_until(function()
    local pos, _, gem = world.hero_position(), gems:first()
    local dx, dy = 0, 0
    if gem and not game.menu then dx, dy = gem.x - pos.x, gem.y - pos.y end
    steer("a", dx < -1)
    steer("d", dx > 1)
    steer("w", dy < -1)
    steer("s", dy > 1)
    return game.menu
  end, 60)
end

ncs.test("gems earn a level, and the game waits until a card is chosen", function()
  ncs.start()
  earn_a_level()
  assert(game.menu.title == "Level 2" and game.kills >= hero.needed(1))
  local seconds, risen = game.seconds, monsters.all:count()
  ncs.step(200)
  assert(game.seconds == seconds and monsters.all:count() == risen)
  tap("1")
  assert(not game.menu and weapon_levels() == 2 and game.seconds > seconds)
end)

ncs.test("a card can be clicked", function()
  ncs.start()
  hero.stats().experience = hero.needed(1)
  ncs.step()
  tap("mouse1")
  assert(game.menu, "a click beside the cards chose one")
  ncs.input.point(game.camera.x - 8, game.camera.y + 1)
  tap("mouse1")
  assert(not game.menu and weapon_levels() == 2)
end)

ncs.test("a saved night goes on just as it did the first time", function()
  ncs.start()
  earn_a_level()
  tap("1")
  tap("escape")
  pick("Save")
  ncs.step(240)
  local hash, kills = ncs.hash(), game.kills

  ncs.step(60)
  while game.menu do tap("1") end
  tap("escape")
  pick("Load")
  assert(game.kills < kills and hero.stats().level == 2 and weapon_levels() == 2)
  ncs.step(240)
  assert(game.kills == kills and ncs.hash() == hash)
end)

ncs.test("each weapon kills", function()
  ncs.start()
  for _, kind in ipairs(weapons.KINDS) do
    weapons.carried[1] = kind:new()
    local pos = world.hero_position()
    local bat = monsters.spawn("bat", pos.x + 2.5, pos.y)
    play_until(function() return not ncs.alive(bat) end, 4)
  end
end)

ncs.test("the game is over when the hero falls, and can be begun again", function()
  ncs.start()
  local pos = world.hero_position()
  monsters.spawn("reaper", pos.x + 1, pos.y)
  play_until(function() return game.menu end, 5)
  assert(game.menu.title == "The night took you" and hero.stats().health == 0)
  pick("Another night")
  assert(not game.menu and hero.stats().health == 100 and game.seconds < 1)
end)

ncs.test("thousands rise before dawn", function()
  ncs.start()
  local risen = 0
  play_until(function()
    risen = risen + monsters.all:count()
    monsters.all:each(function(e) ncs.despawn(e) end)
    return game.menu
  end, waves.SECONDS + 1)
  assert(game.menu.title == "Dawn!" and risen > 5000)
end)
