local values = { 2, "010", " 0x10 ", "1_0", "x", true, {}, print }
for _, operator in ipairs{ "+", "-", "*", "/", "%", "^", "..", "<", "<=", ">", "==" } do
  print(operator)
  each(loadstring("local a, b = ... return a " .. operator .. " b", "=operator"), values, values)
end
each(function(a) return -a end, values)
each(function(a) return #a end, values)

local logged = {}
for _, event in ipairs{ "add", "sub", "mul", "div", "mod", "pow", "unm", "concat" } do
  logged["__" .. event] = function(a, b) return event .. "(" .. (type(a) == "table" and "o" or a) .. "," .. (type(b) == "table" and "o" or b) .. ")" end
end
o = setmetatable({}, logged)
lines[[
return o + 1, 1 + o, "2" * o, o / "x", 0 - o, o - 0, -o, 2 ^ o, o ^ 2, 5 % o
return 1 .. 2 .. o .. 3 .. 4, o .. o .. o, (1 .. o) .. 2
local t = setmetatable({}, { __concat = function() error("here", 2) end }) return t .. 1
local t = setmetatable({}, { __unm = function() error("here", 2) end }) return -t
local m = { __eq = function() return 1 end, __lt = function() return nil end } local a, b = setmetatable({}, m), setmetatable({}, m) return a == b, a < b, a <= b
getmetatable("").__mod = function(s, v) return s:format(v) end return "%d!" % 3, 7 % "4"
return missing.x
local t = {} return t.a.b
local t = {} t.a.b = 1
local t = {} return t[1].b
local t = {} t:absent()
local t t:absent()
local f return (function() return f() end)()
missing()
local t = {} return t.x + 1
local t = { x = 1 } return t.x * t.y
local s = "a" return s .. missing .. s
local s = "a" return s .. {} .. nil
return #missing
return 1 < missing
for _ in 5 do end
for i = "a", 2 do end
for i = 1, {} do end
for i = 1, 2, missing do end
local s = "" for i = "1", "3", "2" do s = s .. type(i) end return s
local t = {} t[nil] = 1
local t = {} t[0 / 0] = 1
local t = {} return t[nil], t[0 / 0]
local t = {} setmetatable(t, { __index = t }) return t.x
("x").y = 1
return 5 % -3, -5 % 3, 5.5 % 2, 2 ^ -1, -2 ^ 2, 2 ^ 3 ^ 2, (-8) ^ (1 / 3), 1 / 0, 10 ^ 15
local function f(a, ...) return arg end local function g() return f(1, 2, 3) end return g()
local function none() end local a, b = (none()), none() return a, b, (none())
local function two() return 1, 2 end return true and two(), nil or two()
local function loop(n) if n == 0 then return "done" end return loop(n - 1) end return loop(100000)
local t = {} for k in pairs{ 1 } do break end while false do end repeat until true for _ in pairs{ 1 } do if false then end end return t
local fs = {} local i = 0 repeat local j = i fs[#fs + 1] = function() return j end i = i + 1 until j == 2 return fs[1](), fs[3]()
]]

-- Constructors of every awkward size, of constants and of variables.
for _, size in ipairs{ 49, 50, 51, 100, 255, 256, 25551, 25600 } do
  for _, item in ipairs{ "7,", "v," } do
    for _, ending in ipairs{ "", "k = 1", "f()", "k = f(), 8", "[0] = -1, { nil, 'n' }" } do
      local t = loadstring("v, f = 7, function() return 1, 2 end return ({ inner = {" .. item:rep(size) .. ending .. "} }).inner")()
      show(size, ending, #t, t[0], t[1], t[size], t[size + 1], t[size + 2], t.k)
    end
  end
end
