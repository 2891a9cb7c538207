-- A maze, A* with a binary heap, a flood fill with a queue, union-find and a drawing in text.
local seed = 11
local function random(n) seed = seed * 48271 % 2147483647 return seed % n + 1 end
local WIDTH, HEIGHT, STEPS = 41, 21, { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } }
local map = setmetatable({}, { __index = function(rows, y) rows[y] = {} return rows[y] end })

local function carve(x, y)
  map[y][x] = random(3)
  local order = { unpack(STEPS) }
  for i = #order, 2, -1 do
    local j = random(i)
    order[i], order[j] = order[j], order[i]
  end
  for _, step in ipairs(order) do
    local dx, dy = unpack(step)
    local nx, ny = x + 2 * dx, y + 2 * dy
    if nx > 1 and nx < WIDTH and ny > 1 and ny < HEIGHT and (not map[ny][nx] or random(14) == 1) then
      map[y + dy][x + dx] = 1
      if not map[ny][nx] then carve(nx, ny) end
    end
  end
end
carve(2, 2)

local Heap = {}
Heap.__index = Heap
function Heap:push(item)
  local i = #self + 1
  while i > 1 and item < self[math.floor(i / 2)] do
    self[i], i = self[math.floor(i / 2)], math.floor(i / 2)
  end
  self[i] = item
end
function Heap:pop()
  local top, last, i = self[1], table.remove(self), 1
  if #self == 0 then return top end
  repeat
    local child = 2 * i
    if self[child + 1] and self[child + 1] < self[child] then child = child + 1 end
    local sinks = self[child] and self[child] < last
    if sinks then self[i], i = self[child], child end
  until not sinks
  self[i] = last
  return top
end

local Node = { __lt = function(p, q) return p.f < q.f or p.f == q.f and p.key < q.key end }
local function neighbours(x, y)
  local i = 0
  return function()
    while i < #STEPS do
      i = i + 1
      local nx, ny = x + STEPS[i][1], y + STEPS[i][2]
      if map[ny][nx] then return nx, ny, map[ny][nx] end
    end
  end
end
local function route(x, y, goal_x, goal_y)
  local open, best = setmetatable({}, Heap), {}
  open:push(setmetatable({ x = x, y = y, g = 0, f = 0, key = "" }, Node))
  while #open > 0 do
    local node = open:pop()
    if node.x == goal_x and node.y == goal_y then return node end
    for nx, ny, cost in neighbours(node.x, node.y) do
      local key, g = nx .. "," .. ny, node.g + cost
      if g < (best[key] or math.huge) then
        best[key] = g
        open:push(setmetatable({ x = nx, y = ny, g = g, f = g + math.abs(nx - goal_x) + math.abs(ny - goal_y), key = key, from = node }, Node))
      end
    end
  end
end

local marks = {}
for _ = 1, 8 do
  local node = route(2, 2, 2 * random(20), 2 * random(10))
  io.write(node.g, " ")
  while node do marks[node.y * 4096 + node.x], node = (marks[node.y * 4096 + node.x] or 0) + 1, node.from end
end

local queue, head, depth, parent = { { 2, 2 } }, 1, { [2 * 4096 + 2] = 0 }, {}
local function find(key)
  if not parent[key] then return key end
  parent[key] = find(parent[key])
  return parent[key]
end
local farthest, joins = 0, 0
while queue[head] do
  local x, y = unpack(queue[head])
  head = head + 1
  for nx, ny, cost in neighbours(x, y) do
    local key, here = ny * 4096 + nx, y * 4096 + x
    if cost == map[y][x] and find(key) ~= find(here) then parent[find(key)], joins = find(here), joins + 1 end
    if not depth[key] then
      depth[key] = depth[here] + 1
      farthest, queue[#queue + 1] = math.max(farthest, depth[key]), { nx, ny }
    end
  end
end
print(farthest, joins)

for y = 1, HEIGHT do
  local line = ""
  for x = 1, WIDTH do line = line .. (marks[y * 4096 + x] or map[y][x] and (" .:"):sub(map[y][x], map[y][x]) or "#") end
  print((line:gsub("#+", function(wall) return #wall > 8 and ("="):rep(#wall) or nil end)))
end
