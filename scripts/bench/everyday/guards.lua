-- State machines: a table of states with enter and update functions drives each guard.
-- ncsrun guards.lua --ticks 150
local Position = ncs.component("Position", { x = 0, y = 0 })
local Guard = ncs.component("Guard", { state = "rest", timer = 0, post = 1, catches = 0 })
local thief = ncs.resource("thief", { x = 0, y = 0 })
local POSTS = { { x = 10, y = 10 }, { x = 90, y = 10 }, { x = 90, y = 90 }, { x = 10, y = 90 } }

local function distance(a, b) return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2) end

local function approach(pos, target, speed)
  local left = distance(pos, target)
  if left < 1 then return true end
  pos.x, pos.y = pos.x + (target.x - pos.x) / left * speed, pos.y + (target.y - pos.y) / left * speed
  return false
end

local STATES = {
  rest = {
    enter = function(guard) guard.timer = math.random(5, 20) end,
    update = function(guard) if guard.timer <= 0 then return "patrol" end end,
  },
  patrol = {
    enter = function(guard) guard.post = guard.post % #POSTS + 1 end,
    update = function(guard, pos)
      if distance(pos, thief) < 15 then return "chase" end
      if approach(pos, POSTS[guard.post], 0.8) then return "rest" end
    end,
  },
  chase = {
    enter = function(guard) guard.timer = 30 end,
    update = function(guard, pos)
      if approach(pos, thief, 1.5) then
        guard.catches = guard.catches + 1
        return "rest"
      end
      if guard.timer <= 0 then return "patrol" end
    end,
  },
}

ncs.startup("barracks", function()
  ncs.spawn_many(10000, { Position, Guard }, function(e, i, pos, guard)
    pos.x, pos.y, guard.post = math.random(100), math.random(100), math.random(#POSTS)
  end)
end)

ncs.system("sneak", function()
  thief.x, thief.y = 50 + 40 * math.cos(ncs.tick / 40), 50 + 40 * math.sin(ncs.tick / 40)
end)

ncs.system("think", { Position, Guard }, function(e, pos, guard)
  guard.timer = guard.timer - 1
  local wanted = STATES[guard.state].update(guard, pos)
  if wanted then
    guard.state = wanted
    STATES[wanted].enter(guard)
  end
end)

ncs.shutdown("summary", function() print(ncs.hash()) end)
