local expect = require "expect"
local equal, fails = expect.equal, expect.fails

local C = ncs.component("C", { n = 0, text = "", flag = false, state = ncs.enum("a", "b"), to = ncs.ref(), list = { 1 }, byte = ncs.u8(0) })
local Tag = ncs.component("Tag")
local active = ncs.arena("active")
local score = ncs.resource("score", { nested = {} })
local grid = ncs.grid("grid", { width = 2, height = 2 })

ncs.test("every kind of change changes the hash", function()
  local e, other = ncs.spawn(C), ncs.spawn(C)
  local c, seen = ncs.get(e, C), { [ncs.hash()] = true }
  for i, change in ipairs{
    ncs.step, ncs.spawn,
    function() c.n = 1 end, function() c.text = "x" end, function() c.flag = true end, function() c.state = "b" end,
    function() c.to = other end, function() c.list[1] = 2 end, function() c.byte = 1 end,
    function() c.n, ncs.get(other, C).n = 0, 1 end,
    function() ncs.add(e, Tag) end, function() active:register_active(e) end,
    function() score.nested.n = 1 end, function() grid:set_walkable(0, 0, false) end,
  } do
    change()
    assert(not seen[ncs.hash()], "change " .. i)
    seen[ncs.hash()] = true
  end
end)

ncs.test("how things are stored does not enter it", function()
  local a, b, dead = ncs.spawn(C), ncs.spawn(C{ n = 1 }), ncs.spawn()
  active:register_active_batch{ a, b }
  score.x, score.y = 1, 2
  ncs.get(a, C).to = dead
  ncs.despawn(dead)
  local hash = ncs.hash()
  ncs.add(a, Tag); ncs.remove(a, Tag)
  active:mark_inactive(a); active:register_active(a)
  score.x, score.z = nil, nil; score.x = 1
  grid:set_walkable(1, 1, false); grid:set_walkable(1, 1, true)
  ncs.get(a, C).to = nil
  equal(ncs.get(a, C).list, { 1 })
  equal(ncs.hash(), hash)
end)
