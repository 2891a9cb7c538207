-- One path-following game, with six ways to know who is under way: a clustered
-- arena, a hot one, a sorted one, a bitset one, a marker component, or a scan of everyone's flag.
local units, active = ncs.param("units", 1000000), ncs.param("active", 10000)
local way = ncs.param("way", "hot")
local TRIP_TICKS, SPEED = 40, 6

local Position = ncs.component("Position", { x = 0, y = 0 })
local Velocity = ncs.component("Velocity", { x = 0, y = 0 })
local Path = ncs.component("Path", { active = false, x = 0, y = 0 })
local Moving = ncs.component("Moving")
local moving = ncs.arena("moving", {
  hot_capacity = way == "bitset" and 0 or 2 * active, sorted = way == "sorted", clustered = way == "clustered",
})
local in_arena, marked = way == "clustered" or way == "hot" or way == "sorted" or way == "bitset", way == "marker"

ncs.startup("spawn", function() ncs.spawn_many(units, { Position, Velocity, Path }) end)

ncs.system("request", { Position, Path, sample = math.ceil(active / TRIP_TICKS) }, function(e, pos, path)
  if path.active then return end
  local distance = (0.5 + math.random()) * TRIP_TICKS * SPEED * ncs.dt
  path.active, path.x, path.y = true, pos.x + 0.6 * distance, pos.y + 0.8 * distance
  if in_arena then moving:register_active(e) elseif marked then ncs.add(e, Moving) end
end)

ncs.system("follow", {
  Position, Velocity, Path, arena = in_arena and moving or nil, with = marked and Moving or nil,
}, function(e, pos, vel, path)
  if not path.active then return end
  local dx, dy = path.x - pos.x, path.y - pos.y
  local distance = math.sqrt(dx * dx + dy * dy)
  if distance <= SPEED * ncs.dt then
    path.active = false
    if in_arena then moving:mark_inactive(e) elseif marked then ncs.remove(e, Moving) end
    return
  end
  vel.x, vel.y = dx / distance * SPEED, dy / distance * SPEED
  pos.x, pos.y = pos.x + vel.x * ncs.dt, pos.y + vel.y * ncs.dt
end)
