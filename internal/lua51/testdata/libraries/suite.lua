local runner, json, Object = require "runner", require "json", require "class"
local test, equal = runner.test, runner.equal
require "serialise"

test("a failure is located", function() equal(1, 2) end)

test("JSON round trip", function()
  local text = '{"a":[1,-2.5,1e+100,true,false,null],"b":{"c":"q\\"\\n\\u0001"},"d":[]}'
  equal(json.encode(json.decode(text)), text)
end)
test("JSON numbers and escapes", function()
  local list = json.decode(' [ 1e3, 0.10, "\\u00e9\\u20ac" ] ')
  equal(list[1] + list[2] .. list[3], "1000.1é€")
end)
test("JSON errors", function()
  equal(select(2, pcall(json.decode, "[1,]")).position, 4)
  equal(pcall(json.encode, { 0 / 0 }), false)
end)
test("a long JSON list", function()
  local list = {}
  for i = 1, 6000 do list[i] = i / 4 end
  equal(json.decode(json.encode(list))[6000], 1500)
end)

local Vector = Object:extend("Vector")
function Vector:init(x, y) self.x, self.y = x, y end
function Vector:turn() self.x, self.y = -self.y, self.x return self end
function Vector.__add(a, b) return Vector(a.x + b.x, a.y + b.y) end
function Vector.__mul(k, v) return Vector(k * v.x, k * v.y) end
function Vector.__unm(v) return -1 * v end
function Vector.__eq(a, b) return a.x == b.x and a.y == b.y end
local Unit = Vector:extend("Unit")
function Unit:init(...) Unit.super.init(self, ...) self.alive = true end

test("inheritance", function()
  local unit = Unit(1, 2)
  equal(unit:is(Vector) and unit:is(Object) and not Vector(0, 0):is(Unit), true)
  equal(tostring(unit), "instance of Unit")
end)
test("operators", function() equal(-(Unit(1, 2):turn() + 2 * Vector(3, 4)), Vector(-4, -9)) end)

test("cycles and sharing", function()
  local shared = { 0.1 }
  local root = { shared, shared, [shared] = -math.huge }
  root.self = root
  local _, copy = serialise.restore(serialise.dump(root))
  equal(copy.self == copy and copy[1] == copy[2] and copy[copy[1]] .. copy[1][1], "-inf0.1")
end)
test("every byte", function()
  local bytes = ""
  for i = 0, 255 do bytes = bytes .. string.char(i) end
  equal(select(2, serialise.restore(serialise.dump(bytes))), bytes)
end)
test("saved text has no globals", function()
  equal(select(2, serialise.restore("print(1)")), "saved:1: attempt to call global 'print' (a nil value)")
end)

runner.finish()
