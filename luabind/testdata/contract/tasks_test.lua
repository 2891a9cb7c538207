local expect = require "expect"
local equal, fails = expect.equal, expect.fails

local Unit = ncs.component("Unit", { hp = 3 })
local units = ncs.query{ Unit }
local R = ncs.resource("R", { log = {}, paused = false })
local function note(...) R.log[#R.log + 1] = table.concat({ ncs.tick, ... }, " ") end

local sleep = ncs.task("sleep", { when = function() return not R.paused end }, function(name, seconds)
  note(name, "begins")
  ncs.wait(seconds)
  note(name, "ends")
  return name, seconds
end)

ncs.test("runs that are due go in the order of their starts", function()
  sleep:start("a", 3 * ncs.dt)
  ncs.step(2)
  sleep:start("b")
  sleep:start("c", 0.4 * ncs.dt)
  equal(sleep:count(), 3)
  ncs.step(2)
  equal(R.log, { "1 a begins", "3 b begins", "3 c begins", "4 a ends", "4 b ends", "4 c ends" })
  equal(sleep:count(), 0)
end)

ncs.test("a turn that is held back does not count", function()
  sleep:start("a", 2 * ncs.dt)
  ncs.step()
  R.paused = true
  ncs.step(10)
  R.paused = false
  ncs.step(2)
  equal(R.log, { "1 a begins", "13 a ends" })
end)

local drain = ncs.task("drain", function(e, unit, amount)
  while true do
    unit.hp = unit.hp - amount
    if unit.hp <= 0 then ncs.despawn(e) note("despawned") end
    ncs.wait()
  end
end)

ncs.test("an entity has one run of a task, which ends with it", function()
  local a, b = ncs.spawn(Unit), ncs.spawn(Unit{ hp = 100 })
  drain:start_for(a, ncs.get(a, Unit), 100)
  drain:start_for(a, ncs.get(a, Unit), 1)
  drain:start_for(b, ncs.get(b, Unit), 1)
  ncs.step(5)
  equal({ drain:count(), ncs.get(b, Unit).hp, R.log }, { 1, 95, { "3 despawned" } })
  drain:start_for(a)
  drain:stop(nil)
  equal(drain:count(), 1)
  drain:stop(b)
  equal(drain:count(), 0)
end)

ncs.test("starts and stops wait for the end of a pass", function()
  ncs.spawn_many(300, Unit)
  units:each(function(e, unit)
    drain:start_for(e, unit, 1)
    drain:start_for(ncs.spawn(), unit, 1)
    if e % 2 == 0 then drain:stop(e) else ncs.despawn(e) end
    assert(drain:count() == 0)
  end)
  equal(drain:count(), 300)
  units:each(function() drain:stop() end)
  equal(drain:count(), 0)
end)

local last
last = ncs.task("last", function(name)
  note(name)
  last:stop()
  last:start("again")
  ncs.wait()
  note("never")
end)

ncs.test("a run that stops them all goes on to its next wait", function()
  last:start("a")
  last:start("b")
  ncs.step(2)
  equal(R.log, { "1 a", "2 again" })
end)

local countdown
countdown = ncs.task("countdown", function(n)
  if n == 0 then return 0, "done" end
  ncs.wait()
  local sum, word = countdown:await(n - 1)
  return n + sum, word
end)
local promise = { await = function(_, x) return x * 2 end }
local outer = ncs.task("outer", function() note(promise:await(4), countdown:await(3)) note(sleep:await("in", 0)) end)

ncs.test("await runs another task's function inside this run", function()
  outer:start()
  ncs.step(2)
  equal({ outer:count(), countdown:count() }, { 1, 0 })
  ncs.step(3)
  equal(R.log, { "4 8 6 done", "4 in begins", "5 in ends", "5 in 0" })
end)

local on_click
local dialogue = ncs.task("dialogue", function()
  local clicks = 0
  on_click = function() clicks = clicks + 1 return clicks end
  while clicks < 2 do ncs.wait() end
  clicks = 10
  ncs.wait()
  note(clicks)
end)

ncs.test("a callback shares a local with a waiting run", function()
  dialogue:start()
  for _ = 1, 2 do ncs.step(2) on_click() end
  ncs.step()
  equal(on_click(), 11)
  ncs.step()
  equal(R.log, { "6 11" })
end)

local skip = ncs.task("skip", function(items)
  for key, n in pairs(items) do
    if n == 1 then goto continue end
    items[key], items.c = nil, nil
    ncs.wait()
    note(key)
    ::continue::
  end
  local scratch = function() end -- not used after the wait, so no obstacle
  scratch()
  ncs.wait()
end)

ncs.test("pairs goes on past removed keys, and goto works", function()
  skip:start{ a = 1, b = 2, c = 3, d = 4 }
  ncs.step(4)
  equal({ R.log, skip:count() }, { { "2 b", "3 d" }, 0 })
end)

local dice = ncs.task("dice", function(e) R[e] = math.random() end)

ncs.test("runs draw different numbers, and are hashed", function()
  local a, b = ncs.spawn(), ncs.spawn()
  local before = ncs.hash()
  dice:start_for(a)
  dice:start_for(b)
  assert(ncs.hash() ~= before)
  dice:stop()
  assert(ncs.hash() == before)
  dice:start_for(a)
  dice:start_for(b)
  ncs.step()
  assert(R[a] ~= R[b])
end)

ncs.test("waits and awaits elsewhere point to await", function()
  fails(":await(...)", ncs.wait, 1)
  fails("task's own function", function() sleep:await() end)
  fails("the argument name is a function", function() sleep:start(function() end) end)
  fails("start(...)", sleep)
end)
