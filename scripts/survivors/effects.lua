-- Things that fly, and are soon gone.

local world = require "world"
local Position, Velocity, Sprite, Lifetime = world.Position, world.Velocity, world.Sprite, world.Lifetime

local BONE_FRAME = 7

local effects = {}

effects.Debris = ncs.component("Debris")
effects.Number = ncs.component("Number", { value = 0 })

---@param x number
---@param y number
function effects.bones(x, y)
  for _ = 1, 3 do
    local angle, speed = math.random() * 2 * math.pi, 2 + 2 * math.random()
    ncs.spawn(
      Position{ x = x, y = y }, Velocity{ x = speed * math.cos(angle), y = speed * math.sin(angle) },
      Sprite{ frame = BONE_FRAME, angle = angle }, Lifetime{ seconds = 0.25 }, effects.Debris)
  end
end

---@param x number
---@param y number
---@param value number
function effects.number(x, y, value)
  ncs.spawn(
    Position{ x = x, y = y - 0.5 }, Velocity{ y = -1.5 }, Lifetime{ seconds = 0.5 },
    effects.Number{ value = math.floor(value) })
end

ncs.system("fly", { Position, Velocity, with = Lifetime, when = world.playing }, function(_, pos, vel)
  pos.x, pos.y = pos.x + vel.x * ncs.dt, pos.y + vel.y * ncs.dt
end)

ncs.system("expire", { Lifetime, when = world.playing }, function(e, life)
  life.seconds = life.seconds - ncs.dt
  if life.seconds <= 0 then ncs.despawn(e) end
end)

return effects
