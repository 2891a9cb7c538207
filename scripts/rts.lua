-- An army of millions, of which only a few are on the march at any time.
--
-- Every unit has a Path from birth, so giving or ending an order never moves it
-- between archetypes. The arena holds those under way, and a tick costs only them.
-- Its profile is clustered: their rows lie side by side, and follow_path runs in place.
--
--   ncsrun scripts/rts.lua -p units=10M -p active=1M --ticks 600
require "profiles"

local UNITS = ncs.param("units", 1000000)
local ACTIVE = ncs.param("active", 100000) -- about how many are under way
local SPEED, AGILITY = 30, 30              -- cells a second; how fast velocity follows
local WALL_TICK = 300

local Position = ncs.component("Position", { x = 0, y = 0 })
local Velocity = ncs.component("Velocity", { x = 0, y = 0 })
local Acceleration = ncs.component("Acceleration", { x = ncs.f32(0), y = ncs.f32(0) })
local Path = ncs.component("Path", {
  state = ncs.enum("inactive", "active", "arrived", "blocked"),
  goal_x = ncs.u8(0), goal_y = ncs.u8(0),
})

local paths = ncs.arena("active_paths", { profile = "rts", requires = Path })
local finished = ncs.arena("finished_paths", { requires = Path })
local map = ncs.grid("valley", { file = "maps/valley.map" })
local orders = ncs.resource("orders", { given = 0, arrived = 0, blocked = 0 })

-- Units that share a goal share one flow field. The first is inside the fort.
local RALLY_POINTS = {
  { x = 38, y = 4 }, { x = 7, y = 4 }, { x = 15, y = 9 }, { x = 26, y = 6 },
  { x = 45, y = 12 }, { x = 2, y = 20 }, { x = 14, y = 27 }, { x = 23, y = 20 },
  { x = 33, y = 20 }, { x = 41, y = 24 }, { x = 24, y = 16 }, { x = 12, y = 16 },
}

-- Closes the fort's gate, which strands those bound for it, and the western
-- pass, which sends others the long way round.
local NEW_WALL = { { x = 38, y = 6 }, { x = 39, y = 6 }, { x = 9, y = 13 }, { x = 10, y = 13 } }

local floor, random = math.floor, math.random

ncs.startup("muster", function()
  ncs.spawn_many(UNITS, { Position, Velocity, Acceleration, Path }, function(_, _, pos)
    repeat
      pos.x, pos.y = random() * map.width, random() * map.height
    until map:walkable(pos.x, pos.y)
  end)
end)

ncs.system("raise_wall", { when = function() return ncs.tick == WALL_TICK end }, function()
  for _, cell in ipairs(NEW_WALL) do map:set_walkable(cell.x, cell.y, false) end
end)

ncs.system("process_path_requests", {
  Path, sample = math.ceil(ACTIVE / 40),
  when = function() return paths:count() < ACTIVE end,
}, function(e, path)
  if path.state == "active" then return end
  local goal = RALLY_POINTS[random(#RALLY_POINTS)]
  path.state, path.goal_x, path.goal_y = "active", goal.x, goal.y
  paths:register_active(e)
  orders.given = orders.given + 1
end)

ncs.system("follow_path", {
  Position, Velocity, Acceleration, Path, arena = paths, after = "process_path_requests",
}, function(e, pos, vel, acc, path)
  local dx, dy = map:direction(pos.x, pos.y, path.goal_x, path.goal_y)
  if not dx or (dx == 0 and dy == 0) then -- there is no way, or it has arrived
    vel.x, vel.y, acc.x, acc.y = 0, 0, 0, 0
    finished:register_active(e)
    return
  end

  -- Head for the middle of the next cell.
  local to_x, to_y = floor(pos.x) + dx + 0.5 - pos.x, floor(pos.y) + dy + 0.5 - pos.y
  local scale = SPEED / math.sqrt(to_x * to_x + to_y * to_y)
  acc.x, acc.y = (to_x * scale - vel.x) * AGILITY, (to_y * scale - vel.y) * AGILITY
  vel.x, vel.y = vel.x + acc.x * ncs.dt, vel.y + acc.y * ncs.dt

  local x, y = pos.x + vel.x * ncs.dt, pos.y + vel.y * ncs.dt
  if map:walkable(x, y) then
    pos.x, pos.y = x, y
  else
    vel.x, vel.y = 0, 0 -- it took the corner too fast
  end
end)

-- A unit that leaves is out at once. The next to set off takes its place in the cluster.
ncs.system("sweep_inactive_paths", { Position, Path, arena = finished, after = "follow_path" }, function(e, pos, path)
  path.state = floor(pos.x) == path.goal_x and floor(pos.y) == path.goal_y and "arrived" or "blocked"
  orders[path.state] = orders[path.state] + 1
  paths:mark_inactive(e)
  finished:mark_inactive(e)
end)

ncs.shutdown("summary", function()
  print(("%d orders: %d arrived, %d blocked, %d under way"):format(orders.given, orders.arrived, orders.blocked, paths:count()))
end)

ncs.draw("map", { grid = map })
ncs.draw("army", { Position, color = "#283550", size = 0.05 })
ncs.draw("marching", { Position, arena = paths, color = { Path, "goal_x" }, size = 0.05 })

ncs.system("chart", { every = 5 }, function()
  ncs.plot("under way", paths:count())
  ncs.plot("blocked", orders.blocked)
end)

-- Sends one unit from x, y to a rally point, and returns its Path.
local function march(x, y, goal)
  local e = ncs.spawn(Position{ x = x, y = y }, Velocity, Acceleration, Path{ state = "active", goal_x = goal.x, goal_y = goal.y })
  paths:register_active(e)
  return ncs.get(e, Path), ncs.get(e, Position)
end

ncs.test("the army keeps marching without changing archetype", function()
  ncs.start()
  ncs.step(120)
  assert(orders.arrived > 0 and orders.blocked == 0)
  assert(orders.given == orders.arrived + paths:count())
  assert(ncs.stats().archetype_moves == 0)
end)

ncs.test("a unit walks round the walls to its goal", function()
  ncs.start()
  local path, pos = march(0.5, 29.5, RALLY_POINTS[1])
  for _ = 1, 200 do
    ncs.step()
    assert(map:walkable(pos.x, pos.y))
    if path.state ~= "active" then break end
  end
  assert(path.state == "arrived" and floor(pos.x) == 38 and floor(pos.y) == 4)
end)

ncs.test("the new wall strands some units and reroutes others", function()
  ncs.start()
  local stranded, rerouted = march(24.5, 16.5, RALLY_POINTS[1]), march(9.5, 16.5, RALLY_POINTS[2])
  local direct = map:distance(9, 16, 7, 4)
  for _, cell in ipairs(NEW_WALL) do map:set_walkable(cell.x, cell.y, false) end
  ncs.step()
  assert(stranded.state == "blocked" and map:distance(9, 16, 7, 4) > 2 * direct)
  while rerouted.state == "active" do ncs.step() end
  assert(rerouted.state == "arrived")
end)
