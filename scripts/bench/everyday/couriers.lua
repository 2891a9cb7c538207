-- Path finding by hand: A* with a binary heap for each trip, and a breadth-first flood from the depot.
-- ncsrun couriers.lua --ticks 60
local SIZE = 64
local STEPS = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } }
local walls = {}
for y = 1, SIZE do
  walls[y] = {}
  for x = 1, SIZE do walls[y][x] = x % 4 == 0 and (y + x * 3) % 11 > 1 end
end

local Courier = ncs.component("Courier", { x = 1, y = 1, route = {} })
local city = ncs.resource("city", { trips = 0, farthest = 0 })

local function open(x, y) return walls[y] ~= nil and walls[y][x] == false end
local function key(x, y) return y * 1000 + x end

local function push(heap, node)
  local i = #heap + 1
  heap[i] = node
  while i > 1 and heap[math.floor(i / 2)].f > node.f do
    local parent = math.floor(i / 2)
    heap[i], heap[parent], i = heap[parent], node, parent
  end
end

local function pop(heap)
  local top, last, i = heap[1], table.remove(heap), 1
  if #heap == 0 then return top end
  while true do
    local child = i * 2
    if heap[child + 1] and heap[child + 1].f < heap[child].f then child = child + 1 end
    if not heap[child] or heap[child].f >= last.f then break end
    heap[i], i = heap[child], child
  end
  heap[i] = last
  return top
end

local function find_route(x, y, goal_x, goal_y)
  local heap, best = { { x = x, y = y, g = 0, f = 0 } }, {}
  while #heap > 0 do
    local node = pop(heap)
    if node.x == goal_x and node.y == goal_y then
      local route = {}
      while node.from do
        table.insert(route, 1, { node.x, node.y })
        node = node.from
      end
      return route
    end
    for _, step in ipairs(STEPS) do
      local nx, ny, g = node.x + step[1], node.y + step[2], node.g + 1
      if open(nx, ny) and g < (best[key(nx, ny)] or math.huge) then
        best[key(nx, ny)] = g
        push(heap, { x = nx, y = ny, g = g, f = g + math.abs(goal_x - nx) + math.abs(goal_y - ny), from = node })
      end
    end
  end
  return {}
end

ncs.startup("hire", function() ncs.spawn_many(100, { Courier }) end)

ncs.system("deliver", { Courier }, function(e, courier)
  local step = table.remove(courier.route, 1)
  if step then
    courier.x, courier.y = step[1], step[2]
  else
    courier.route = find_route(courier.x, courier.y, math.random(0, 15) * 4 + 1, math.random(SIZE))
    city.trips = city.trips + 1
  end
end)

ncs.system("survey", { every = 4 }, function()
  local queue, head, seen = { { 1, 1, 0 } }, 1, { ["1,1"] = true }
  while queue[head] do
    local x, y, steps = unpack(queue[head])
    head, city.farthest = head + 1, steps
    for _, step in ipairs(STEPS) do
      local nx, ny = x + step[1], y + step[2]
      if open(nx, ny) and not seen[nx .. "," .. ny] then
        seen[nx .. "," .. ny] = true
        queue[#queue + 1] = { nx, ny, steps + 1 }
      end
    end
  end
end)

ncs.shutdown("summary", function() print(city.trips, city.farthest, ncs.hash()) end)
