local expect = require "expect"
local equal, fails = expect.equal, expect.fails

local Path = ncs.component("Path")
local plain = ncs.arena("plain")
local tiers = ncs.arena("tiers", { profile = "small", warm_capacity = 1 })
local sorted = ncs.arena("sorted", { profile = "small", sorted = true })
local fixed = ncs.arena("fixed", { profile = "small", enable_fallback = false, sweep = "manual" })
local stays = ncs.arena("stays", { profile = "small", migrate = false })
local bits = ncs.arena("bits", { hot_capacity = 0 })
local share = ncs.arena("share", { sweep = 0.5 })
local paths = ncs.arena("paths", { requires = Path })
ncs.profile("small", { hot_capacity = 2, sorted = false })

local function spawn(count)
  local list = {}
  for i = 1, count do list[i] = ncs.spawn(Path) end
  return list
end
local function members(arena) return expect.list(arena:iter()) end

ncs.test("joining twice or leaving twice is harmless, and moves nothing", function()
  local e = ncs.spawn(Path)
  equal({ plain:register_active(e), plain:register_active(e), plain:count(), plain:contains(e) }, { true, true, 1, true })
  equal({ plain:mark_inactive(e), plain:mark_inactive(e), plain:count(), plain:contains(e) }, { true, false, 0, false })
  equal({ members(plain), ncs.stats().archetype_moves }, { {}, 0 })
end)

ncs.test("packed tiers go by arrival, then the bitset ascending", function()
  local e = spawn(5)
  for _, arena in ipairs{ tiers, sorted, bits } do equal(arena:register_active_batch{ e[5], e[3], e[4], e[2], e[1] }, 5) end
  equal({ members(tiers), members(sorted), members(bits) }, { { e[5], e[3], e[4], e[1], e[2] }, e, e })
  local stats = tiers:stats()
  assert(stats.bytes > 0)
  stats.bytes = nil
  equal(stats, { count = 5, hot = 2, warm = 1, fallback = 2, tombstones = 0, peak = 5, overflows = 3, rejected = 0, in_place = 0 })
end)

ncs.test("rejoining is a new arrival", function()
  local e = spawn(2)
  plain:register_active_batch(e)
  plain:mark_inactive(e[1])
  plain:register_active(e[1])
  equal(members(plain), { e[2], e[1] })
end)

ncs.test("a full arena reclaims tombstones before it refuses", function()
  local e = spawn(3)
  fixed:register_active_batch{ e[1], e[2] }
  equal({ fixed:register_active(e[3]), fixed:stats().rejected }, { false, 1 })
  fixed:mark_inactive(e[1])
  equal(fixed:register_active(e[3]), true)
end)

ncs.test("each sweep policy reclaims in its own time", function()
  local e = spawn(4)
  for _, arena in ipairs{ plain, fixed, share } do
    arena:register_active_batch(e)
    arena:mark_inactive(e[1])
  end
  ncs.step()
  equal({ plain:stats().tombstones, fixed:stats().tombstones, share:stats().tombstones }, { 0, 1, 1 })
  fixed:sweep_inactive()
  equal(share:mark_inactive_batch{ e[1], e[2], e[3] }, 2)
  ncs.step()
  equal({ fixed:stats().tombstones, share:stats().tombstones }, { 0, 0 })
end)

ncs.test("despawning evicts, and so does losing what is required", function()
  local e = spawn(3)
  paths:register_active_batch(e)
  bits:register_active_batch(e)
  ncs.despawn(e[1])
  ncs.spawn(Path)
  ncs.remove(e[2], Path)
  equal({ paths:register_active(e[1]), paths:register_active(e[2]), members(paths), bits:count() }, { false, false, { e[3] }, 2 })
end)

ncs.test("batches, sweeps and clear are queued in a pass", function()
  local e = spawn(2)
  plain:register_active(e[1])
  ncs.spawn_many(1, {}, function()
    plain:clear()
    plain:register_active_batch(e)
    plain:mark_inactive_batch{ e[1] }
    plain:sweep_inactive()
    equal(members(plain), { e[1] })
  end)
  equal({ members(plain), plain:stats().tombstones }, { { e[2] }, 0 })
end)

ncs.test("iter survives any change", function()
  local e, seen = spawn(4), {}
  plain:register_active_batch(e)
  for member in plain:iter() do
    seen[#seen + 1] = member
    plain:mark_inactive_batch{ member, e[3] }
    plain:sweep_inactive()
    plain:register_active(ncs.spawn())
  end
  equal(seen, { e[1], e[2], e[4] })
end)

ncs.test("a bad batch changes nothing", function()
  local e = ncs.spawn()
  fails("item 2", plain.register_active_batch, plain, { e, 7 })
  fails("must be a list", plain.register_active_batch, plain, { [e] = true })
  equal(plain:count(), 0)
end)

ncs.test("a sweep moves overflow into freed slots, unless migrate is off", function()
  local e = spawn(3)
  for _, arena in ipairs{ sorted, stays } do
    arena:register_active_batch(e)
    arena:mark_inactive(e[1])
    arena:sweep_inactive()
  end
  equal({ sorted:stats().fallback, stays:stats().fallback, members(stays) }, { 0, 1, { e[2], e[3] } })
end)
