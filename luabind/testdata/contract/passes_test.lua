local expect = require "expect"
local equal, fails = expect.equal, expect.fails

local Number = ncs.component("Number", { n = 0 })
local Tag = ncs.component("Tag")
local Link = ncs.component("Link", { to = ncs.ref() })
local active = ncs.arena("active")
local numbers = ncs.query{ Number }

local function populate(count) ncs.spawn_many(count, { Number }, function(_, i, number) number.n = i end) end

ncs.test("field writes happen at once, and structure waits", function()
  populate(2)
  numbers:each(function(e, number)
    number.n = 10
    equal(ncs.get(e, Number).n, 10)
    equal(select("#", ncs.add(e, Tag, Number{ n = 20 })) + select("#", active:register_active(e)), 0)
    equal({ ncs.has(e, Tag), active:contains(e), number.n }, { false, false, 10 })
  end)
  for e, number in numbers:iter() do equal({ ncs.has(e, Tag), active:contains(e), number.n }, { true, true, 20 }) end
end)

ncs.test("matches are fixed when a pass starts", function()
  populate(3)
  local visits = 0
  numbers:each(function()
    visits = visits + 1
    ncs.spawn(Number)
    ncs.spawn_many(2, { Number })
    for other in numbers:iter() do equal(select("#", ncs.despawn(other)), 0) end
  end)
  equal({ visits, ncs.count() }, { 3, 9 })
end)

ncs.test("queued changes apply in call order, and not to the dead", function()
  populate(1)
  local e = numbers:first()
  numbers:each(function() ncs.add(e, Tag); ncs.remove(e, Tag); active:mark_inactive(e); active:register_active(e) end)
  equal({ ncs.has(e, Tag), active:contains(e) }, { false, true })
  numbers:each(function() ncs.despawn(e); ncs.add(e, Tag); active:register_active(e) end)
  equal({ ncs.count(), active:count() }, { 0, 0 })
end)

ncs.test("an id from a pass can be stored and changed, and lives once it ends", function()
  local holder, child = ncs.spawn(Link), nil
  ncs.query{ Link }:each(function(_, link)
    child = ncs.spawn(Number)
    link.to = child
    ncs.add(child, Number{ n = 4 })
    active:register_active(child)
    equal({ ncs.alive(child), ncs.get(child, Number) == nil, link.to, ncs.count() }, { false, true, child, 1 })
  end)
  equal({ ncs.get(holder, Link).to, ncs.get(child, Number).n, active:contains(child) }, { child, 4, true })
end)

ncs.test("the queue waits for the outermost pass", function()
  populate(2)
  local pairs_seen = 0
  numbers:each(function(outer, a)
    local before = a.n
    numbers:each(function(inner, b)
      pairs_seen = pairs_seen + a.n * b.n
      ncs.despawn(inner)
    end)
    assert(ncs.alive(outer) and a.n == before)
  end)
  equal({ pairs_seen, ncs.count() }, { 9, 0 })
end)

ncs.test("after an error, what ran stands and no later entity has run", function()
  populate(5)
  local visited = 0
  fails("boom", numbers.each, numbers, function(e, number)
    visited, number.n = visited + 1, -1
    ncs.add(e, Tag)
    if visited == 3 then error("boom") end
  end)
  local written = 0
  for e, number in numbers:iter() do
    equal(ncs.has(e, Tag), number.n == -1)
    written = written + (number.n == -1 and 1 or 0)
  end
  equal(written, 3)
  equal(ncs.despawn(numbers:first()), true)
end)

ncs.test("an error value passes through a pass unchanged", function()
  populate(1)
  local thrown = {}
  assert(select(2, pcall(numbers.each, numbers, function() error(thrown) end)) == thrown)
end)

ncs.test("a pass cannot be left by a yield", function()
  populate(1)
  fails("yield", coroutine.wrap(function() numbers:each(coroutine.yield) end))
  equal(ncs.despawn(numbers:first()), true)
end)

ncs.test("spawn_many takes no function inside a pass", function()
  populate(1)
  fails("inside a pass", numbers.each, numbers, function() populate(1) end)
  equal(ncs.count(), 1)
end)

ncs.test("an entity's draws do not depend on what others draw", function()
  populate(4)
  local function draws(greedy)
    math.randomseed(5)
    local got = {}
    numbers:each(function(_, number)
      got[number.n] = math.random()
      if greedy then math.random(); numbers:each(function() math.random() end) end
    end)
    got.after = math.random()
    return got
  end
  local plain = draws(false)
  equal(draws(true), plain)
  assert(plain[1] ~= plain[2])
end)

ncs.test("each pass draws afresh, and randomseed restarts the count", function()
  populate(1)
  local function draw()
    local value
    numbers:each(function() value = math.random() end)
    return value
  end
  math.randomseed(1)
  local first, second = draw(), draw()
  math.randomseed(1)
  assert(first ~= second and draw() == first)
  math.randomseed(2)
  assert(draw() ~= first)
  fails("inside a pass", numbers.each, numbers, function() math.randomseed(1) end)
end)

ncs.test("taking a sample shifts no draw, and each is picked afresh", function()
  populate(1000)
  local one = ncs.query{ Number, sample = 1 }
  math.randomseed(1)
  local draw = math.random()
  math.randomseed(1)
  local first, looped = one:first(), one:iter()()
  equal(math.random(), draw)
  assert(first ~= looped)
  math.randomseed(1)
  equal(one:first(), first)
end)

ncs.test("no queued change returns anything", function()
  populate(1)
  local function count(...) return select("#", ...) end
  numbers:each(function(e)
    equal({ count(ncs.remove(e, Number)), count(active:mark_inactive(e)), count(active:register_active_batch{ e }) }, { 0, 0, 0 })
  end)
  equal({ numbers:count(), active:count() }, { 0, 1 })
end)

ncs.test("math.random takes Lua's arguments in a pass", function()
  populate(200)
  local seen = {}
  numbers:each(function(_, number) number.n = math.random(2) * 10 + math.random(-1, 0) + math.floor(math.random()) end)
  for _, number in numbers:iter() do seen[number.n] = true end
  equal(seen, { [9] = true, [10] = true, [19] = true, [20] = true })
end)

ncs.test("a query first used in mid-pass sees the writes after that", function()
  populate(600)
  local changed = ncs.query{ changed = Number }
  numbers:each(function(_, number)
    if number.n == 300 then changed:iter() end
    number.n = 0
  end)
  equal(changed:count(), 301)
end)
