-- A sky full of birds. Each follows three rules (keep apart, fly alike, stay
-- together), and flocks form, merge and split with nobody in charge.
--
-- All birds decide from the same moment: "steer" only looks and writes Steering,
-- and "fly" moves them afterwards.
--
--   ncsrun scripts/boids.lua -p birds=50K --ticks 600

local BIRDS = ncs.param("birds", 5000)

local SIGHT, PERSONAL_SPACE = 10, 5
local MIN_SPEED, MAX_SPEED = 12, 24
local SEPARATION, ALIGNMENT, COHESION = 120, 4, 6   -- the weight of each rule
local WHIM = 40                                     -- random steering, so that no flock settles

-- The sky grows with the birds. Spread evenly, each would see this many others.
local CROWDING = 10
local SIZE = math.sqrt(BIRDS * math.pi * SIGHT ^ 2 / CROWDING)

local Position = ncs.component("Position", { x = 0, y = 0 })
local Velocity = ncs.component("Velocity", { x = 0, y = 0 })
local Steering = ncs.component("Steering", { x = 0, y = 0, neighbours = 0 })

local sky = ncs.space("sky", { Position, Velocity, cell = SIGHT })
local birds = ncs.query{ Velocity, Steering }

local function length(x, y)
  return math.sqrt(x * x + y * y)
end

local function clamp(value, low, high)
  return math.max(low, math.min(high, value))
end

ncs.startup("hatch", function()
  ncs.spawn_many(BIRDS, { Position, Velocity, Steering }, function(_, _, pos, vel)
    local heading = math.random() * 2 * math.pi
    pos.x, pos.y = math.random() * SIZE, math.random() * SIZE
    vel.x, vel.y = math.cos(heading) * MIN_SPEED, math.sin(heading) * MIN_SPEED
  end)
end)

ncs.system("steer", { Position, Velocity, Steering }, function(e, pos, vel, steering)
  local seen = 0
  local centre_x, centre_y, heading_x, heading_y, away_x, away_y = 0, 0, 0, 0, 0, 0

  for other, dx, dy, other_vel in sky:near(pos.x, pos.y, SIGHT) do
    if other ~= e then
      seen = seen + 1
      centre_x, centre_y = centre_x + dx, centre_y + dy
      heading_x, heading_y = heading_x + other_vel.x, heading_y + other_vel.y

      local distance = length(dx, dy)
      if distance > 0 and distance < PERSONAL_SPACE then
        local push = (1 - distance / PERSONAL_SPACE) / distance
        away_x, away_y = away_x - dx * push, away_y - dy * push
      end
    end
  end

  local x, y = (math.random() * 2 - 1) * WHIM, (math.random() * 2 - 1) * WHIM
  if seen > 0 then
    x = x + away_x * SEPARATION + (heading_x / seen - vel.x) * ALIGNMENT + centre_x / seen * COHESION
    y = y + away_y * SEPARATION + (heading_y / seen - vel.y) * ALIGNMENT + centre_y / seen * COHESION
  end
  steering.x, steering.y, steering.neighbours = x, y, seen
end)

ncs.system("fly", { Position, Velocity, Steering, after = "steer" }, function(_, pos, vel, steering)
  vel.x, vel.y = vel.x + steering.x * ncs.dt, vel.y + steering.y * ncs.dt

  local speed = length(vel.x, vel.y)
  if speed > 0 then
    local scale = clamp(speed, MIN_SPEED, MAX_SPEED) / speed
    vel.x, vel.y = vel.x * scale, vel.y * scale
  end

  -- A bird that leaves by one edge comes back by the other.
  pos.x, pos.y = (pos.x + vel.x * ncs.dt) % SIZE, (pos.y + vel.y * ncs.dt) % SIZE
end)

-- Returns how many neighbours the average bird sees, and its speed.
local function survey()
  local count, neighbours, speed = math.max(birds:count(), 1), 0, 0
  birds:each(function(_, vel, steering)
    neighbours, speed = neighbours + steering.neighbours, speed + length(vel.x, vel.y)
  end)
  return neighbours / count, speed / count
end

ncs.shutdown("summary", function()
  print(("%d birds: on average %.1f neighbours and a speed of %.1f"):format(birds:count(), survey()))
end)

ncs.draw("birds", { Position, color = { Steering, "neighbours" }, size = 3 })

ncs.system("chart", { every = 30 }, function()
  local neighbours, speed = survey()
  ncs.plot("neighbours", neighbours)
  ncs.plot("speed", speed)
end)

-- Empties the sky, so that a test can place its own birds.
local function clear_sky()
  ncs.start()
  birds:each(function(e) ncs.despawn(e) end)
end

local function bird(x, y, vx, vy)
  local e = ncs.spawn(Position{ x = x, y = y }, Velocity{ x = vx, y = vy }, Steering)
  return ncs.get(e, Position), ncs.get(e, Velocity)
end

ncs.test("birds that are too close move apart", function()
  clear_sky()
  local left, right = bird(20, 20, 0, MIN_SPEED), bird(21, 20, 0, MIN_SPEED)
  ncs.step(20)
  assert(right.x - left.x > PERSONAL_SPACE / 2)
end)

ncs.test("a stray bird turns to fly with the flock", function()
  clear_sky()
  local _, stray = bird(30, 30, 0, MIN_SPEED)
  bird(24, 36, MAX_SPEED, 0)
  bird(24, 28, MAX_SPEED, 0)
  bird(36, 36, MAX_SPEED, 0)
  ncs.step(40)
  assert(stray.x > math.abs(stray.y))
end)

ncs.test("every bird stays in the sky, in company and within its speed limits", function()
  ncs.start()
  ncs.step(30)
  ncs.query{ Position, Velocity }:each(function(_, pos, vel)
    local speed = length(vel.x, vel.y)
    assert(pos.x >= 0 and pos.x <= SIZE and pos.y >= 0 and pos.y <= SIZE)
    assert(speed > MIN_SPEED - 0.001 and speed < MAX_SPEED + 0.001)
  end)
  local neighbours = survey()
  assert(neighbours > 8 and neighbours < 20)
end)
