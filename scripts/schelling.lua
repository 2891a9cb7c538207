-- Schelling's model of segregation, on a torus. Two groups share a town, and anyone
-- with too few neighbours of their own moves to an empty house. The residents take
-- their turns in a new order each tick, and each sees the moves made before.
--
--   ncsrun scripts/schelling.lua --ui -p alike=0.6

local SIZE = ncs.param("size", 80)
local FULL = ncs.param("full", 0.85) -- the share of houses that are lived in
local ALIKE = ncs.param("alike", 0.5) -- the share of their neighbours that residents want to be like them

local Home = ncs.component("Home", { x = 0, y = 0 })
local Resident = ncs.component("Resident", { group = ncs.enum("blue", "orange") })
local town = ncs.cells("town", { width = SIZE, height = SIZE, wrap = true, default = ncs.enum("empty", "blue", "orange") })
local census = ncs.resource("census", { moves = 0 })
assert(FULL < 1, "full must be below 1, or nobody could move")

local function move_in(home, group)
  repeat home.x, home.y = math.random(0, SIZE - 1), math.random(0, SIZE - 1) until town:get(home.x, home.y) == "empty"
  town:set(home.x, home.y, group)
end

-- The share of a house's neighbours who are of the group.
local function likeness(home, group)
  local alike, all = 0, 0
  for y = home.y - 1, home.y + 1 do
    for x = home.x - 1, home.x + 1 do
      local neighbour = town:get(x, y)
      if neighbour ~= "empty" and (x ~= home.x or y ~= home.y) then
        all = all + 1
        if neighbour == group then alike = alike + 1 end
      end
    end
  end
  return all > 0 and alike / all or 1
end

ncs.startup("settle", function()
  ncs.spawn_many(math.floor(SIZE * SIZE * FULL), { Home, Resident }, function(e, i, home, resident)
    resident.group = i % 2 == 0 and "blue" or "orange"
    move_in(home, resident.group)
  end)
end)

ncs.system("move", { Home, Resident, shuffle = true }, function(e, home, resident)
  if likeness(home, resident.group) < ALIKE then
    local x, y = home.x, home.y
    move_in(home, resident.group)
    town:set(x, y, "empty")
    census.moves = census.moves + 1
  end
end)

local residents = ncs.query{ Home, Resident }
local function segregation()
  local sum = 0
  residents:each(function(e, home, resident) sum = sum + likeness(home, resident.group) end)
  return sum / residents:count()
end

ncs.system("chart", { every = 5 }, function() ncs.plot("segregation", segregation()) end)
ncs.shutdown("summary", function() print(("after %d moves, %.0f%% of neighbours are alike"):format(census.moves, 100 * segregation())) end)
ncs.draw("residents", { Home, color = { Resident, "group" }, shape = "square" })

ncs.test("neighbours reach round the edges", function()
  town:set(SIZE - 1, SIZE - 1, "blue")
  town:set(1, 0, "orange")
  assert(likeness({ x = 0, y = 0 }, "blue") == 0.5)
end)

ncs.test("a mild preference divides the town, and nobody shares a house", function()
  ncs.start()
  assert(segregation() < 0.6)
  ncs.step(30)
  assert(segregation() > 0.75)
  for _, home, resident in residents:iter() do
    assert(town:get(home.x, home.y) == resident.group)
    town:set(home.x, home.y, "empty")
  end
end)
