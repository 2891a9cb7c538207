local R = ncs.resource("R", { todo = {}, cells = {}, far = {}, deep = { a = { set = {} } } })

ncs.test("a loop that empties a resource can span ticks", function()
  for _ = 1, 100 do R.todo[{}] = true end
  local visited = 0
  for key in pairs(R.todo) do
    R.todo[key], visited = nil, visited + 1
    ncs.step()
  end
  assert(visited == 100 and next(R.todo) == nil)
end)

-- Recordings depend on when a removed key loses its place, so this sum must never change.
ncs.test("keys that come and go keep their order and length", function()
  local own, sum, state = {}, 0, 1
  local function draw(range)
    state = state * 16807 % 2147483647
    return state % range + 1
  end
  for tick = 1, 120 do
    for _, t in ipairs{ R.cells, R.far, R.deep.a.set, own } do
      for _ = 1, 100 do
        local n = draw(200)
        local key = t == R.far and n * 37 or n % 3 == 0 and n or "c" .. n
        t[key] = draw(20) <= (tick % 40 < 10 and 14 or 1) and n or nil
      end
      for _, value in pairs(t) do sum = (sum * 31 + value + #t) % 1000000007 end
    end
    ncs.step()
  end
  assert(sum == 660616835, sum)
end)
