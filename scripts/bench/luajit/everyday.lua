-- Runs a program of ../everyday in LuaJIT, with just enough of `ncs` made from plain tables.
-- The work is the same but the random numbers are not, and nothing is checked, queued or hashed.
-- luajit everyday.lua PROGRAM.lua --ticks N [-p NAME=true]
local ticks, params = 0, {}
for i = 2, #arg - 1 do
  if arg[i] == "--ticks" then ticks = tonumber(arg[i + 1]) end
  if arg[i] == "-p" then params[arg[i + 1]:match("^[^=]+")] = true end
end

local function copy(value)
  if type(value) ~= "table" then return value end
  local made = {}
  for key, inner in pairs(value) do made[key] = copy(inner) end
  return made
end

local startups, systems, shutdowns, components, free = {}, {}, {}, {}, {}
local last_entity = 0
local function same(value) return value end
ncs = { tick = 0, dt = 1 / 60, u8 = same, enum = same, ref = same, hash = function() return "" end }
function ncs.param(name, default) return params[name] or default end
function ncs.resource(_, defaults) return defaults end
function ncs.startup(_, run) startups[#startups + 1] = run end
function ncs.shutdown(_, run) shutdowns[#shutdowns + 1] = run end
function ncs.get(e, component) return component.rows[e] end

-- A component holds a table for each entity, or false. Calling it gives a value to spawn.
local Component = { __call = function(component, fields) return { of = component, fields = fields } end }
function ncs.component(_, defaults)
  components[#components + 1] = setmetatable({ defaults = defaults, rows = {} }, Component)
  return components[#components]
end

function ncs.despawn(e)
  for _, component in ipairs(components) do component.rows[e] = false end
  free[#free + 1] = e
end

function ncs.spawn(...)
  local e = table.remove(free)
  if not e then
    last_entity = last_entity + 1
    e = last_entity
    for _, component in ipairs(components) do component.rows[e] = false end
  end
  for i = 1, select("#", ...) do
    local value = select(i, ...)
    local component, row = value.of or value, value.fields or {}
    for name, default in pairs(component.defaults) do
      if row[name] == nil then row[name] = copy(default) end
    end
    component.rows[e] = row
  end
  return e
end

function ncs.spawn_many(count, list, fill)
  for i = 1, count do
    local e = ncs.spawn(unpack(list))
    if fill then fill(e, i, list[1].rows[e], list[2] and list[2].rows[e], list[3] and list[3].rows[e]) end
  end
end

function ncs.event()
  return { waiting = {}, emit = function(event, fields) event.waiting[#event.waiting + 1] = fields end }
end

-- An arena's members are those registered since its last pass, as fire.lua has it.
function ncs.arena()
  return { waiting = {}, register_active = ncs.event().emit, mark_inactive = same }
end

local function drain(holder)
  local waiting = holder.waiting
  holder.waiting = {}
  return ipairs(waiting)
end

function ncs.query(spec)
  local a, b, c = spec[1].rows, (spec[2] or spec[1]).rows, (spec[3] or spec[1]).rows
  local function step(_, after)
    for e = after + 1, last_entity do
      if a[e] and b[e] and c[e] then return e, a[e], b[e], c[e] end
    end
  end
  local query = { iter = function() return step, nil, 0 end }
  -- LuaJIT compiles by function, so each query gets a loop of its own.
  local each = loadstring([[local visit, a, b, c, last = ...
    for e = 1, last do if a[e] and b[e] and c[e] then visit(e, a[e], b[e], c[e]) end end]])
  function query.each(_, visit)
    if not spec.arena then return each(visit, a, b, c, last_entity) end
    for _, e in drain(spec.arena) do visit(e, a[e], b[e], c[e]) end
  end
  return query
end

function ncs.system(_, spec, visit)
  if not visit then spec, visit = {}, spec end
  local query = spec[1] and ncs.query(spec)
  systems[#systems + 1] = function()
    if ncs.tick % (spec.every or 1) ~= 0 then return end
    if query then return query:each(visit) end
    if not spec.event then return visit() end
    for _, event in drain(spec.event) do visit(event) end
  end
end

local function run_all(list)
  for _, run in ipairs(list) do run() end
end
dofile(arg[1])
run_all(startups)
for tick = 1, ticks do
  ncs.tick = tick
  run_all(systems)
end
run_all(shutdowns)
