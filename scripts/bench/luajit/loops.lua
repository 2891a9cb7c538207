-- move.lua and steer.lua for LuaJIT, over FFI columns. cmd/ncsbench runs this:
-- it sends the columns, then a number of ticks for each timing that it wants.
local ffi = require "ffi"
local workload, n = arg[1], tonumber(arg[2])
local sqrt, DT, SPEED, TOP_SPEED = math.sqrt, 1 / 60, 5, 4

local function column()
  local cells = ffi.new("double[?]", n)
  ffi.copy(cells, io.read(8 * n), 8 * n)
  return cells
end

local loops = {}

function loops.move(px, py, vx, vy)
  for i = 0, n - 1 do
    px[i] = px[i] + vx[i] * DT
    py[i] = py[i] + vy[i] * DT
  end
end

function loops.steer(px, py, vx, vy, gx, gy)
  for i = 0, n - 1 do
    local dx, dy = gx[i] - px[i], gy[i] - py[i]
    local d = sqrt(dx * dx + dy * dy)
    if d < 1 then
      gx[i], gy[i] = -gx[i], -gy[i]
    else
      local x = vx[i] + (dx / d * SPEED - vx[i]) * 0.1
      local y = vy[i] + (dy / d * SPEED - vy[i]) * 0.1
      local speed = sqrt(x * x + y * y)
      if speed > TOP_SPEED then
        local scale = TOP_SPEED / speed
        x, y = x * scale, y * scale
      end
      vx[i], vy[i] = x, y
    end
    px[i] = px[i] + vx[i] * DT
    py[i] = py[i] + vy[i] * DT
  end
end

local columns = { column(), column(), column(), column(), column(), column() }
for ticks in io.lines() do
  local began = os.clock()
  for _ = 1, tonumber(ticks) do loops[workload](unpack(columns)) end
  print(("%.9f"):format(os.clock() - began))
  io.flush()
end
