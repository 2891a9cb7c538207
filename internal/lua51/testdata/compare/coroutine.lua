create, resume, yield, wrap, status = coroutine.create, coroutine.resume, coroutine.yield, coroutine.wrap, coroutine.status
for _, name in ipairs{ "create", "resume", "status", "wrap" } do each(coroutine[name], { 1, {}, print }) end
lines[[
return coroutine.running()
yield(1)
local co = create(function(...) return ... end) return { resume(co, 1, nil, 3) }, status(co), resume(co)
local co = create(function() end) return status(co), select("#", resume(co)), status(co)
local f = wrap(function() return select("#", yield()) end) f() return f(nil, nil)
local f = wrap(function() local a = yield() local b, c = yield() return a, b, c end) f() f(1, 2, 3) return f()
local f = wrap(function(...) return yield(...) end) return { f(1, 2) }, { f(3, 4) }, pcall(f)
local function inner(x) return yield(x) end local f = wrap(function() local a, b = inner(1) return "got", a, b end) return f(), f(2)
local f = wrap(function() return math.max(1, 2) end) return f()
local f = wrap(function() local t = { 1, yield() } return t end) f() return f(2, 3)
local co co = create(function() return status(co), coroutine.running() == co, resume(co) end) return resume(co)
local a a = create(function() return wrap(function() return status(a), resume(a) end)() end) return resume(a)
local co = create(function() error({ 1 }) end) return { resume(co) }, status(co)
local co = create(function() local t = nil return t.x end) return resume(co)
local co = create(function() error() end) return resume(co)
wrap(function() error("inside") end)()
wrap(function() error({}) end)()
return wrap(function() return pcall(yield, 1) end)()
return resume(create(function() return setmetatable({}, { __index = function() return yield() end }).x end))
return resume(create(function() for _ in function() yield() end do end end))
return resume(create(function() table.sort({ 1, 2 }, function() yield() end) end))
return wrap(function() return setmetatable({}, { __call = function() yield("ok") end })() end)()
return wrap(function() return pcall(wrap(function() yield("inner") end)) end)()
local f = wrap(function() for i = 1, 3 do pcall(error) yield(i) end end) return f(), f(), f()
local s = 0 for v in wrap(function() for i = 1, 1000 do yield(i) end end) do s = s + v end return s
local get local f = wrap(function() local n = 1 get = function() return n end yield() n = 2 error("x") end) f() pcall(f) return get()
local function deep(n) if n == 0 then return yield(0) end return 1 + deep(n - 1) end local f = wrap(deep) return f(3000), f(1)
local function deep(n) if n == 0 then return pcall(error, n) end return (deep(n - 1)) end for n = 0, 40 do assert(wrap(deep)(n) == false) end
local function nest(n) if n == 0 then return 0 end return 1 + wrap(nest)(n - 1) end return nest(90)
]]
