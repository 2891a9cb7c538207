-- A vector class with operators: ropes of linked knots swing under gravity.
-- ncsrun ropes.lua --ticks 40
local Vector = {}
Vector.__index = Vector
local function vector(x, y) return setmetatable({ x = x, y = y }, Vector) end
function Vector.__add(a, b) return vector(a.x + b.x, a.y + b.y) end
function Vector.__sub(a, b) return vector(a.x - b.x, a.y - b.y) end
function Vector.__mul(a, k) return vector(a.x * k, a.y * k) end
function Vector:length() return math.sqrt(self.x * self.x + self.y * self.y) end
function Vector:normalised()
  local length = self:length()
  return length > 0 and self * (1 / length) or vector(0, 0)
end

local GRAVITY, LINK, STIFFNESS = vector(0, 9.8), 1, 40
local Position = ncs.component("Position", { x = 0, y = 0 })
local Knot = ncs.component("Knot", { vx = 0, vy = 0, above = ncs.ref() })

ncs.startup("hang", function()
  for rope = 1, 100 do
    local above = ncs.spawn(Position{ x = rope * 3, y = 0 })
    for i = 1, 20 do above = ncs.spawn(Position{ x = rope * 3 + i, y = 0 }, Knot{ above = above }) end
  end
end)

ncs.system("swing", { Position, Knot }, function(e, pos, knot)
  local anchor = ncs.get(knot.above, Position)
  local here, velocity = vector(pos.x, pos.y), vector(knot.vx, knot.vy)
  local stretch = vector(anchor.x, anchor.y) - here
  local pull = stretch:normalised() * ((stretch:length() - LINK) * STIFFNESS)
  velocity = (velocity + (pull + GRAVITY) * ncs.dt) * 0.99
  here = here + velocity * ncs.dt
  pos.x, pos.y, knot.vx, knot.vy = here.x, here.y, velocity.x, velocity.y
end)

-- A system without a query, on objects of its own.
local sparks = {}
for i = 1, 2000 do sparks[i] = { at = vector(i, 0), velocity = vector(math.sin(i), -5) } end
ncs.system("sparks", function()
  for _, spark in ipairs(sparks) do
    spark.velocity = spark.velocity + GRAVITY * ncs.dt
    spark.at = spark.at + spark.velocity * ncs.dt
  end
end)

ncs.shutdown("summary", function() print(sparks[7].at:length(), ncs.hash()) end)
