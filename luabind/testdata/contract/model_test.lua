-- Random calls, in and out of passes, against a model that is the reference written out in plain Lua.
local expect = require "expect"
local equal, random = expect.equal, math.random

local kinds, components = {}, {}
for i, storage in ipairs{ "table", "table", "sparse", "sparse" } do
  local cascade = i % 2 == 0
  components[i] = ncs.component("C" .. i, { n = 0, to = ncs.ref{ cascade = cascade } }, { storage = storage })
  kinds[i] = { cascade = cascade, lost = {} }
end
local arenas = {
  ncs.arena("packed", {}),
  ncs.arena("tiers", { hot_capacity = 2, warm_capacity = 2, sweep = "manual", requires = components[1] }),
  ncs.arena("sorted", { hot_capacity = 3, sorted = true, enable_reverse_lookup = false, requires = components[3] }),
}
local required = { false, 1, 3 }
local Note = ncs.event("Note", { n = 0 })

-- The model. An entity is { [kind] = { n, to, added, changed } }.
local entities, reserved, issued, members = {}, {}, {}, { {}, {}, {} }
local clock, queue, notes, delayed = 0, nil, {}, {}

local function now()
  clock = clock + 1
  return clock
end
local function resolve(e) return (entities[e] or reserved[e]) and e or nil end
local function change(work) if queue then queue[#queue + 1] = work else work() end end

local function lose(e, kind, despawned)
  if not (entities[e] and entities[e][kind]) then return end
  table.insert(kinds[kind].lost, ("%d %d %s"):format(e, entities[e][kind].n, tostring(despawned)))
  entities[e][kind] = nil
  for i, set in ipairs(members) do if required[i] == kind then set[e] = nil end end
end

local function holders(target, kind)
  local list = {}
  for e, held in pairs(entities) do if held[kind] and held[kind].to == target then list[#list + 1] = e end end
  table.sort(list)
  return list
end

local function despawn(e)
  if not entities[e] then return end
  for kind in ipairs(kinds) do lose(e, kind, true) end
  entities[e] = nil
  for _, set in ipairs(members) do set[e] = nil end
  for kind = 2, 4, 2 do for _, holder in ipairs(holders(e, kind)) do despawn(holder) end end
end

local function orphans(kind, target) return kinds[kind].cascade and target and not resolve(target) end

local function add(e, kind, fields)
  if not entities[e] then return end
  local held = entities[e][kind] or { n = 0, added = now(), changed = now() }
  entities[e][kind] = held
  for name, value in pairs(fields) do held[name], held.changed = value, now() end
  if orphans(kind, fields.to) then despawn(e) end
end

local function anyone() return issued[random(math.max(1, #issued - 25), #issued)] end
local function some_fields() return { n = random(2) == 1 and random(99) or nil, to = #issued > 0 and random(4) == 1 and anyone() or nil } end

local function spawn(_, kind)
  local fields = some_fields()
  local e = ncs.spawn(components[kind](fields))
  issued[#issued + 1], reserved[e] = e, true
  change(function()
    entities[e], reserved[e] = {}, nil
    add(e, kind, fields)
  end)
end

local function add_some(e, kind)
  local fields = some_fields()
  ncs.add(e, components[kind](fields))
  change(function() add(e, kind, fields) end)
end

local function register(e)
  local i = random(#arenas)
  arenas[i]:register_active(e)
  change(function() members[i][e] = entities[e] and (not required[i] or entities[e][required[i]]) and true or nil end)
end

local calls = {
  spawn, spawn, add_some, add_some, add_some, register, register, register,
  function(e) ncs.despawn(e); change(function() despawn(e) end) end,
  function(e, kind) ncs.remove(e, components[kind]); change(function() lose(e, kind, false) end) end,
  function(e)
    local i = random(#arenas)
    arenas[i]:mark_inactive(e)
    change(function() members[i][e] = nil end)
  end,
  function(e, kind)
    local view, held, target = ncs.get(e, components[kind]), entities[e] and entities[e][kind], anyone()
    equal(view and { view.n, view.to }, held and { held.n, resolve(held.to) })
    if not view then return end
    view.to, held.to, held.changed = target, target, now()
    if orphans(kind, target) then change(function() despawn(e) end) end
  end,
  function(e, kind) equal(ncs.referrers(e, components[kind], "to"), resolve(e) and holders(e, kind) or {}) end,
  function()
    local n, delay = now(), random(0, 2)
    Note:emit({ n = n }, { delay = delay })
    change(function()
      local due = ncs.tick + delay
      delayed[due] = delayed[due] or {}
      table.insert(delay == 0 and notes or delayed[due], n)
    end)
  end,
}
local function act() calls[random(#calls)](anyone(), random(#kinds)) end

-- Each key of a query, as a test of one entity.
local function after(held, stamp, since) return held and held[stamp] > since end
local terms = {
  with = function(held, a) return held[a] end,
  without = function(held, a) return not held[a] end,
  any = function(held, a, b) return held[a] or held[b] end,
  added = function(held, a, _, since) return after(held[a], "added", since) end,
  changed = function(held, a, _, since) return after(held[a], "changed", since) end,
  changed_any = function(held, a, b, since) return after(held[a], "changed", since) or after(held[b], "changed", since) end,
}

local function some_reader()
  local reader, spec = { since = 0, keys = {}, arena = random(6) }, {}
  for _, key in ipairs{ "with", "without", "any", "added", "changed", "changed_any" } do
    if random(4) == 1 then
      local a, b = random(#kinds), random(#kinds)
      reader.keys[key], spec[key] = { a, b }, { components[a], key:find("any") and components[b] or nil }
    end
  end
  spec.arena = arenas[reader.arena]
  reader.query = ncs.query(spec)
  return reader
end

local function matches(reader, e, since)
  local fits = entities[e] and (not members[reader.arena] or members[reader.arena][e])
  for key, pair in pairs(reader.keys) do fits = fits and terms[key](entities[e], pair[1], pair[2], since) end
  return fits
end

local function all_matches(reader)
  local set, count = {}, 0
  for e in pairs(entities) do if matches(reader, e, reader.since) then set[e], count = true, count + 1 end end
  equal({ reader.query:count(), set[reader.query:first() or 0] }, { count, count > 0 or nil })
  return set
end

local readers, depth = {}, 0
local function pass(reader, body)
  local unseen, outermost = all_matches(reader), not queue
  queue = queue or {}
  local ok, message = pcall(reader.query.each, reader.query, function(e)
    assert(unseen[e], "a visit too many")
    unseen[e] = nil
    body()
    if random(60) == 1 then error("planned", 0) end
  end)
  if ok then
    equal(unseen, {})
    reader.since = now()
  else
    equal(message, "planned")
  end
  if outermost then
    local waiting = queue
    queue = nil
    for _, work in ipairs(waiting) do work() end
  end
end

local function loop(reader, body)
  local unseen, since = all_matches(reader), reader.since
  reader.since = now()
  for e in reader.query:iter() do
    assert(unseen[e] and matches(reader, e, since), "a visit too many")
    unseen[e] = nil
    body()
    if random(8) == 1 then return end
    for other in pairs(unseen) do if not matches(reader, other, since) then unseen[other] = "lapsed" end end
  end
  for _, state in pairs(unseen) do equal(state, "lapsed") end
end

local function anything()
  if depth == 2 or random(depth == 0 and 3 or 12) > 1 then return depth > 0 and random(3) > 1 or act() end
  depth = depth + 1;
  (random(2) == 1 and pass or loop)(readers[random(#readers)], anything)
  depth = depth - 1
end

local heard, mourned = {}, { {}, {}, {}, {} }
ncs.system("release", function() for _, n in ipairs(delayed[ncs.tick] or {}) do notes[#notes + 1] = n end end)
ncs.system("act", function() for _ = 1, 12 do anything() end end)
ncs.system("hear", { event = Note, every = 2 }, function(note) heard[#heard + 1] = note.n end)
for kind, component in ipairs(components) do
  ncs.system("mourn " .. kind, { removed = component, every = 2 }, function(e, old, despawned)
    table.insert(mourned[kind], ("%d %d %s"):format(e, old.n, tostring(despawned)))
  end)
end

for seed = 1, ncs.param("seeds", 3) do
  ncs.test("the world follows the model, seed " .. seed, function()
    math.randomseed(seed)
    for i = 1, 12 do readers[i] = some_reader() end
    spawn(nil, 1)
    ncs.step(24)
    equal(heard, notes)
    for kind in ipairs(kinds) do
      -- The order within one cascade is not stated.
      table.sort(mourned[kind])
      table.sort(kinds[kind].lost)
      equal(mourned[kind], kinds[kind].lost)
    end
  end)
end
