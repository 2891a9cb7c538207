local expect = require "expect"
local equal = expect.equal

local N = ncs.component("N", { turn = 0, draw = 0 })
local all, shuffled = ncs.query{ N }, ncs.query{ N, shuffle = true }
local some = ncs.arena("some")
local orders = {}

ncs.system("take turns", { N, shuffle = true }, function(e)
  orders[ncs.tick] = orders[ncs.tick] or {}
  table.insert(orders[ncs.tick], e)
end)

local function sorted(list) return expect.sorted(function() return table.remove(list) end) end

ncs.test("each run visits every match once, in a new order", function()
  ncs.spawn_many(50, { N })
  ncs.step(2)
  local ids = expect.list(all:iter())
  assert(table.concat(orders[1], " ") ~= table.concat(orders[2], " ") and table.concat(orders[1], " ") ~= table.concat(ids, " "))
  assert(table.concat(expect.list(shuffled:iter()), " ") ~= table.concat(expect.list(shuffled:iter()), " "))
  equal({ sorted(orders[1]), sorted(orders[2]), expect.sorted(shuffled:iter()), shuffled:count() }, { ids, ids, ids, 50 })
end)

ncs.test("every order is as likely as any other", function()
  ncs.spawn_many(3, { N })
  ncs.step(1200)
  local counts = {}
  for _, order in ipairs(orders) do counts[table.concat(order, " ")] = (counts[table.concat(order, " ")] or 0) + 1 end
  for order, count in pairs(counts) do assert(count > 150 and count < 250, order) end
end)

ncs.test("a shuffle is not a draw", function()
  ncs.spawn_many(20, { N })
  local function draws(query)
    math.randomseed(5)
    query:each(function(e, n) n.draw = math.random() end)
    for _ in query:iter() do end
    return { ncs.hash(), math.random() }
  end
  equal(draws(shuffled), draws(all))
end)

ncs.test("it goes with arena, sample and first", function()
  equal(shuffled:first(), nil)
  ncs.spawn_many(20, { N }, function(e, i) if i <= 8 then some:register_active(e) end end)
  equal(expect.sorted(ncs.query{ N, arena = some, shuffle = true }:iter()), expect.sorted(some:iter()))
  equal(#expect.list(ncs.query{ N, sample = 5, shuffle = true }:iter()), 5)
  local firsts = {}
  for _ = 1, 200 do firsts[shuffled:first()] = true end
  equal(#expect.list(pairs(firsts)), 20)
end)
