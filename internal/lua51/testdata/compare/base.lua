local values = { false, true, 0, 1, -1, 2.5, "", "x", "10", {}, { 1, 2 }, print }
for _, name in ipairs{ "assert", "ipairs", "pairs", "next", "rawequal", "rawget", "rawset", "select",
  "setmetatable", "tonumber", "type", "unpack", "error", "pcall", "loadstring", "newproxy" } do
  print(name)
  try(_G[name])
  try(_G[name], nil)
  if name ~= "pcall" then each(_G[name], values) end
  if name ~= "pcall" and name ~= "next" then each(_G[name], { false, 1, "x", { 1, 2 } }, { false, 1, 2, "x", {} }) end
end
each(getmetatable, { false, 1, {}, print, setmetatable({}, { 1 }) })
each(tonumber, { "1e3", " 5 ", "5\r\n", "0x1p4", "0XfF", "-0x10", "+1", "1e", "e1", ".", "1.", ".5", "1_0", "0b1", "0o7", "010",
  "1 2", "1e999", "-1e999", "inf", "nan", "1e-999", "0x", "--1", "99999999999999999999", "0x1.8", "1f" })
each(tonumber, { "ff", "Z", "z", " 11 ", "8", "", "1.5", "0x1f", "-1", "+7", 11, "ffffffffffffffffff" }, { 2, 8, 16, 36, 1, 37 })
each(tostring, { 1e14, 1e15, 123456789012345, 0.1, 1e-5, 1e100, 2 ^ 53, 1 / 3, -1.5e-7, 100000, 1e14 - 0.5, 1 / 0, true, "s" })
each(function(n) return select(n, "a", "b", "c") end, { 1, 2, 3, 4, 9, -1, -3, -4, 0, "#", "2", 1.9 })
each(unpack, { { [-1] = "m", [0] = "z", "a", "b" } }, { -1, 0, 1, 3 }, { -2, 0, 2, 4 })
lines[[
return tostring(setmetatable({}, { __tostring = function() return "mine" end }))
return tostring({}):match("^table: 0x%x+$") ~= nil, tostring(print) == tostring(print), tostring({}) == tostring(print)
return getmetatable(setmetatable({}, { __metatable = "locked" }))
setmetatable(setmetatable({}, { __metatable = 1 }), {})
return getmetatable("").__index == string, getmetatable(1)
return next({}, "absent")
local t = { 1, 2, 3, a = 1, b = 2 } for k in pairs(t) do t[k] = nil end return next(t)
local t = { [0] = 1, [-1] = 1, [1.5] = 1, [2 ^ 40] = 1, 1, x = 1 } local n = 0 for _ in pairs(t) do n = n + 1 end return n
local n = 0 for _ in ipairs{ 1, false, nil, 4 } do n = n + 1 end return n
rawset({}, nil, 1)
return pcall(pcall, error, "x")
return pcall(nil)
return pcall(setmetatable({}, { __call = function(_, a) return a end }), 7)
return xpcall(function() error({ 1 }) end, function(e) return e[1] + 1, "dropped" end)
return xpcall(function(...) return select("#", ...), 2 end, print, "ignored")
return (xpcall(error, error))
local function f() error("deep", 2) end local function g() f() end g()
local function f() error("tail", 2) end local function g() return f() end g()
error("far", 50)
error("bare", 0)
error(12)
error("100%s")
local f = function() return x end setfenv(f, { x = 3 }) return f(), getfenv(f).x, getfenv() == _G, getfenv(0) == _G, getfenv(print) == _G
local function f() setfenv(2, { y = 4 }) end f() return y
local f = loadstring("return a .. 1, #a, -b, b ^ 2") return setfenv(f, { a = "s", b = 3 })()
setfenv(print, {})
getfenv(99)
getfenv(-1)
local parts, i = { "return ", "1 +", " 2" }, 0 return load(function() i = i + 1 return parts[i] end)()
return load(function() return {} end)
return load(function() error("no", 0) end)
return pcall(loadstring("error('x')"))
return pcall(loadstring("error('x')\n", "@a.lua"))
return pcall(loadstring("\nerror('x')", "name"))
return loadstring("return ...")(1, 2)
return type(collectgarbage("count")), collectgarbage(), type(gcinfo()), _VERSION
collectgarbage("nonsense")
local p = newproxy(true) getmetatable(p).__len = function() return 5 end return #p, #newproxy(p), type(p)
package.preload.m = function(name) return { name } end return require "m", require "m" == package.loaded.m
package.preload.quiet = function() end return require "quiet", require "string" == string
package.preload.loop = function() require "loop" end require "loop"
package.preload["a.b"] = loadstring("module(..., package.seeall) v = type(1)") require "a.b" return a.b.v, a.b._NAME, a.b._PACKAGE
io.write(1 / 3, " ", "x", "\n") io.write({})
]]
