-- Collect the coins, and keep away from the ghosts: they wake when you come near.
--
--   ncsplay main.lua        play in a window, with the arrows or WASD
--   ncsrun main.lua --ui    or in the inspector, at the address that it prints
--   ncsrun test main.lua    run the tests at the end of this file
--
-- Change a number or a system and save. The game goes on with your change.

local SPEED = ncs.param("speed", 22)
local COINS, GHOSTS = ncs.param("coins", 40), ncs.param("ghosts", 12)
local WIDTH, HEIGHT = 80, 50
local REACH, HEARING, GHOST_SPEED = 1.8, 12, 9

local Position = ncs.component("Position", { x = 0, y = 0 })
local Player = ncs.component("Player")
local Coin = ncs.component("Coin")
local Ghost = ncs.component("Ghost", { patience = 0 })

local floor = ncs.grid("floor", { width = WIDTH, height = HEIGHT })
local coins = ncs.space("coins", { Position, with = Coin })
local ghosts = ncs.space("ghosts", { Position, Ghost })
local players = ncs.query{ Position, with = Player }
local score = ncs.resource("score", { coins = 0, best = 0 })

-- An arena holds the few that are busy, so the sleepers cost nothing.
local chasing = ncs.arena("chasing", { hot_capacity = 1000, requires = Ghost })

ncs.draw("floor", { grid = floor })
ncs.draw("coins", { Position, with = Coin, color = "gold", shape = "diamond", size = 1.2 })
ncs.draw("ghosts", { Position, with = Ghost, color = "#76c", shape = "triangle", size = 1.8 })
ncs.draw("awake", { Position, arena = chasing, color = "#f57", shape = "triangle", size = 2.2 })
ncs.draw("you", { Position, with = Player, color = "#4af", size = 2.2 })

local function scatter(pos)
  pos.x, pos.y = math.random() * WIDTH, math.random() * HEIGHT
end

ncs.startup("level", function()
  ncs.spawn(Position{ x = WIDTH / 2, y = HEIGHT / 2 }, Player)
  ncs.spawn_many(COINS, { Position, Coin }, function(_, _, pos) scatter(pos) end)
  ncs.spawn_many(GHOSTS, { Position, Ghost }, function(_, _, pos) scatter(pos) end)
end)

local function held(arrow, letter)
  return (ncs.input.down(arrow) or ncs.input.down(letter)) and 1 or 0
end

ncs.system("walk", { Position, with = Player }, function(_, pos)
  local dx, dy = held("right", "d") - held("left", "a"), held("down", "s") - held("up", "w")
  pos.x = math.max(0, math.min(WIDTH, pos.x + dx * SPEED * ncs.dt))
  pos.y = math.max(0, math.min(HEIGHT, pos.y + dy * SPEED * ncs.dt))
end)

ncs.system("collect", { Position, with = Player }, function(_, pos)
  for coin in coins:near(pos.x, pos.y, REACH) do
    scatter(ncs.get(coin, Position))
    score.coins = score.coins + 1
    score.best = math.max(score.best, score.coins)
  end
end)

ncs.system("wake", { Position, with = Player }, function(_, pos)
  for e, _, _, ghost in ghosts:near(pos.x, pos.y, HEARING) do
    ghost.patience = 1.5
    chasing:register_active(e)
  end
end)

ncs.system("chase", { Position, Ghost, arena = chasing }, function(e, pos, ghost)
  local _, prey = players:first()
  if not prey then return end
  local dx, dy = prey.x - pos.x, prey.y - pos.y
  local distance = math.sqrt(dx * dx + dy * dy)
  if distance < REACH then
    score.coins, ghost.patience = 0, 0
    scatter(pos)
  else
    pos.x = pos.x + dx / distance * GHOST_SPEED * ncs.dt
    pos.y = pos.y + dy / distance * GHOST_SPEED * ncs.dt
  end
  ghost.patience = ghost.patience - ncs.dt
  if ghost.patience <= 0 then chasing:mark_inactive(e) end
end)

ncs.camera(WIDTH / 2, HEIGHT / 2 - 2, 102)

ncs.system("score", function()
  ncs.text(0.11, 0.02, "coins " .. score.coins, { color = "gold" })
  ncs.text(0.89, 0.02, "best " .. score.best, { align = "right" })
end)

ncs.system("chart", function()
  ncs.plot("coins", score.coins)
  ncs.plot("ghosts awake", chasing:count())
end)

ncs.test("walking onto a coin collects it", function()
  ncs.spawn(Position{ x = 10, y = 10 }, Player)
  ncs.spawn(Position{ x = 15, y = 10 }, Coin)
  ncs.input.hold("right")
  ncs.step(60)
  assert(score.coins >= 1)
end)

ncs.test("a ghost that catches you takes your coins", function()
  ncs.spawn(Position{ x = 10, y = 10 }, Player)
  ncs.spawn(Position{ x = 15, y = 10 }, Ghost)
  score.coins = 5
  ncs.step(60)
  assert(score.coins == 0)
end)
