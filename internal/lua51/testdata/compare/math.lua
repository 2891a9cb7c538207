local numbers = { 0, 1, -1, 0.5, -0.5, 2.5, -2.5, 3, 100, 1000, 1e15, 1 / 0, -1 / 0, "4", "x", {} }
for _, name in ipairs{ "abs", "acos", "asin", "atan", "ceil", "cos", "cosh", "deg", "exp", "floor", "frexp", "log", "log10", "modf",
  "rad", "sin", "sinh", "sqrt", "tan", "tanh", "max", "min" } do
  print(name)
  try(math[name])
  each(math[name], numbers)
end
local few = { 0, 1, -1, 2, -7, 0.5, 5.25, 1 / 0, 0 / 0, "3" }
for _, name in ipairs{ "atan2", "fmod", "mod", "pow", "max", "min" } do
  print(name)
  each(math[name], few, few)
end
each(math.ldexp, { 0, 1, -0.75 }, { 0, 3, -2, 1.9, 1024, -1075 })
lines[[
return math.pi, math.huge, -math.huge, math.max(1, 5, 3), math.min(4, 2, 8)
return math.random(1), math.random(4, 4), math.random(1.9), math.random(-2.5, -2.1)
local seen = {} for _ = 1, 300 do seen[math.random(-1, 2)] = true end return seen
for _ = 1, 300 do local r = math.random() assert(r >= 0 and r < 1) end
math.random(0)
math.random(3, 2)
math.random(1, 2, 3)
math.random("x")
math.randomseed()
]]
