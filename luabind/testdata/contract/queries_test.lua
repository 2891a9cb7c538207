local expect = require "expect"
local equal, fails = expect.equal, expect.fails

local A = ncs.component("A", { n = 0 })
local B = ncs.component("B", { n = 0 })
local S = ncs.component("S", { n = 0 }, { storage = "sparse" })
local active = ncs.arena("active")

-- Every way of asking must agree.
local function matches(spec)
  local q, visited = ncs.query(spec), {}
  q:each(function(e) visited[#visited + 1] = e end)
  equal(expect.list(q:iter()), visited)
  equal({ q:count(), (q:first()) }, { #visited, visited[1] })
  table.sort(visited)
  return visited
end

ncs.test("with, without and any mix both storages", function()
  local none, a, ab, as, s = ncs.spawn(), ncs.spawn(A), ncs.spawn(A, B), ncs.spawn(A, S), ncs.spawn(S)
  equal(matches{}, { none, a, ab, as, s })
  equal(matches{ A }, { a, ab, as })
  equal(matches{ A, with = S }, { as })
  equal(matches{ A, without = { B, S } }, { a })
  equal(matches{ any = { B, S } }, { ab, as, s })
  equal(matches{ S, without = A }, { s })
  equal(matches{ without = A }, { none, s })
end)

ncs.test("long and short runs of matches keep their order", function()
  ncs.spawn_many(600, { A }, function(e, i) if i % 100 < 6 and i % 2 == 0 then ncs.add(e, S) end end)
  equal(#matches{ A, without = S }, 582)
end)

ncs.test("an optional component is a view or nil, in its place", function()
  local both, one = ncs.spawn(A{ n = 1 }, S{ n = 2 }), ncs.spawn(A{ n = 3 })
  local q, seen = ncs.query{ ncs.optional(S), A }, {}
  q:each(function(e, s, a) seen[e] = (s and s.n or 0) * 10 + a.n end)
  equal(seen, { [both] = 21, [one] = 3 })
  for e, s, a in q:iter() do equal((s and s.n or 0) * 10 + a.n, seen[e]) end
end)

ncs.test("first gives the entity and its views", function()
  local e = ncs.spawn(A{ n = 1 }, B{ n = 2 })
  local found, b, a = ncs.query{ B, A }:first()
  equal({ found, a.n, b.n }, { e, 1, 2 })
end)

ncs.test("iter visits those that matched at the start and still do", function()
  local all = { ncs.spawn(A), ncs.spawn(A), ncs.spawn(A), ncs.spawn(A) }
  local visits = 0
  for e in ncs.query{ A, without = B }:iter() do
    visits = visits + 1
    assert(ncs.alive(ncs.spawn(A)))
    if e == all[1] then ncs.despawn(all[2]); ncs.add(all[3], B) end
  end
  equal(visits, 2)
end)

ncs.test("break is safe", function()
  local e = ncs.spawn(A)
  for _ in ncs.query{ A }:iter() do break end
  equal(ncs.despawn(e), true)
end)

ncs.test("an arena query visits matching members in the arena's order", function()
  local a, b, c, other = ncs.spawn(A), ncs.spawn(A, S), ncs.spawn(A), ncs.spawn(B)
  ncs.spawn(A)
  active:register_active_batch{ c, other, a, b }
  equal(expect.list(ncs.query{ A, arena = active }:iter()), { c, a, b })
  equal(matches{ A, without = S, arena = active }, { a, c })
  equal(matches{ arena = active }, { a, b, c, other })
  for e in ncs.query{ arena = active }:iter() do equal(e, c); active:clear() end
end)

ncs.test("a sample is n distinct matches, or all", function()
  ncs.spawn_many(20000, { A })
  ncs.spawn_many(30, { A, B, S }, function(e) active:register_active(e) end)
  for _, case in ipairs{
    { { A, sample = 3 }, 3 }, { { A, sample = 500 }, 500 }, { { B, sample = 99 }, 30 }, { { S, sample = 7 }, 7 },
    { { A, sample = 0 }, 0 }, { { A, arena = active, sample = 5 }, 5 },
  } do
    local q, seen, count = ncs.query(case[1]), {}, 0
    q:each(function(e) assert(not seen[e]); seen[e], count = true, count + 1 end)
    equal({ count, q:count(), #expect.list(q:iter()) }, { case[2], case[2], case[2] })
  end
end)

ncs.test("a sample is fair across archetypes", function()
  ncs.spawn_many(3, { A })
  ncs.spawn(A, B)
  local q = ncs.query{ A, sample = 2 }
  for _ = 1, 1000 do
    q:each(function(_, a) a.n = a.n + 1 end)
    local _, a = q:first()
    a.n = a.n + 1
  end
  for _, a in ncs.query{ A }:iter() do assert(math.abs(a.n - 750) < 90, a.n) end
end)

ncs.test("changed counts from the last each or iter, and not from count or first", function()
  local e, q = ncs.spawn(A), ncs.query{ A, changed = A }
  equal({ q:count(), (q:first()), q:count() }, { 1, e, 1 })
  q:each(function(_, a) a.n = 1 end)
  equal(q:count(), 0)
  ncs.get(e, A).n = 1
  equal({ expect.list(q:iter()), q:count() }, { { e }, 0 })
end)

ncs.test("a change in mid-pass adds no match to an arena's pass", function()
  local first, second = ncs.spawn(A), ncs.spawn(A)
  active:register_active_batch{ first, second }
  local q = ncs.query{ changed = A, arena = active }
  q:each(function() end)
  ncs.get(first, A).n = 1
  q:each(function(e) equal(e, first); ncs.get(second, A).n = 1 end)
end)

ncs.test("a bad spec says what is wrong", function()
  fails('unknown option "witout" (did you mean "without"?)', ncs.query, { A, witout = B })
  fails("item 2 must be a component, not nil", ncs.query, { A, nil, B })
  fails("must be a component, not a value of A", ncs.query, { A{ n = 1 } })
  fails("with must be a list", ncs.query, { with = { a = A } })
  fails("sample must be a whole number", ncs.query, { A, sample = -1 })
  fails("colon", ncs.query{ A }.each, print)
  fails('did you mean "each"', function() ncs.query{ A }:eahc(print) end)
end)

ncs.test("iter over long runs keeps its matches through any change", function()
  for _, C in ipairs{ B, S } do
    ncs.spawn_many(200, { C })
    ncs.spawn_many(200, { C, A })
    local q, visited = ncs.query{ C }, {}
    local all = expect.list(q:iter())
    for e in q:iter() do
      visited[#visited + 1] = e
      if #visited == 1 then ncs.despawn(table.remove(all)) end
      for _ in q:iter() do break end
      if #visited % 2 == 0 then ncs.despawn(e) else ncs.add(e, A) end
      ncs.spawn(C)
    end
    equal(visited, all)
  end
end)

ncs.test("a loop after one that broke off sees every change in between", function()
  local q, a, b = ncs.query{ A, arena = active }, ncs.spawn(A), ncs.spawn()
  active:register_active_batch{ a, b }
  local earlier = q:iter()
  ncs.add(b, A)
  equal(expect.list(q:iter()), { a, b })
  active:mark_inactive(a)
  active:register_active(a)
  equal({ expect.list(q:iter()), expect.list(earlier) }, { { b, a }, { a } })
end)

ncs.test("only listed components are passed, and an empty list filters nothing", function()
  local e = ncs.spawn(A, B, S)
  equal(select("#", ncs.query{ A, with = B, any = S, added = B, changed = S, changed_any = B }:first()), 2)
  equal(matches{ with = {}, without = {}, any = {}, changed_any = {} }, { e })
end)
