local function here(level, what)
  local info = debug.getinfo(level, what)
  return info
end
local object = { field = here }
function object:method() return (debug.getinfo(1, "n")) end
function global() return (debug.getinfo(1, "nS")) end
local function viaTail(level) return here(level, "Sl") end

each(here, { 0, 1, 2, 99, "x" }, { "S", "l", "n", "u", "f", "?" })
show(object.field(1, "n"), object:method(), global(), here(1, "n"), here(2, "Sl"))
show(viaTail(1), viaTail(2), viaTail(3))
show(debug.getinfo(here), debug.getinfo(print), debug.getinfo(global, "L"))
show(loadstring("local i = debug.getinfo(1, 'S') return i")())

-- The last line of a traceback is the interpreter's own.
local function trimmed(text) return (text:gsub("\n\t%[C%]: %?$", "")) end
local function inner(...) return trimmed(debug.traceback(...)) end
local function tail() return inner("through a tail call") end
print(inner())
print(inner("message", 2))
print((tail()))
show(debug.traceback({}), debug.traceback(nil))
print(trimmed(select(2, xpcall(function() object.missing() end, debug.traceback))))
print(trimmed(select(2, xpcall(function() error("thrown") end, debug.traceback))))

local failed = coroutine.create(function() here(nil + 1) end)
coroutine.resume(failed)
print(debug.traceback(failed, "failed"))
local waiting = coroutine.create(function() coroutine.yield() end)
coroutine.resume(waiting)
show(debug.getinfo(waiting, 1, "l"))

local hidden = { __metatable = "locked" }
local locked, proxy = setmetatable({}, hidden), newproxy(true)
show(debug.getmetatable(locked) == hidden, debug.getmetatable("").__index == string, debug.getmetatable(proxy))
each(debug.getmetatable, { {}, 1, true, print })
try(debug.getmetatable)
show(debug.setmetatable(locked, nil), getmetatable(locked), debug.setmetatable(proxy, { __index = { a = 1 } }), proxy.a)
each(debug.setmetatable, { {} }, { 1, {} })
show(debug.setmetatable(nil, nil), debug.gethook())
local function reader() return hidden, secret end
show(debug.getfenv(reader) == _G, debug.setfenv(reader, { secret = 7 }) == reader, select(2, reader()), debug.getfenv(1))
each(debug.setfenv, { 1 }, { {}, 1 })
each(debug.getupvalue, { reader, print, 1 }, { 0, 1, 2 })
