-- A world of any size, with a fixed number of active entities spread across it.
local Position = ncs.component("Position", { x = 0, y = 0 })
local Velocity = ncs.component("Velocity", { x = 1, y = 0 })
local moving = ncs.arena("moving", {})
local units = ncs.param("units", 100)
local stride = units / ncs.param("active", 100)

ncs.startup("units", function()
  ncs.spawn_many(units, { Position, Velocity }, function(e, i, pos)
    pos.x = i
    if i % stride == 0 then moving:register_active(e) end
  end)
end)

ncs.system("move", { Position, Velocity, arena = moving }, function(e, pos, vel)
  pos.x = pos.x + vel.x * ncs.dt
end)
