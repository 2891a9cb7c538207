-- Colonists explore a valley and carry its ore home. They keep to the roads, avoid the
-- swamps, and know only what they have seen. A hauler paves a cell of swamp on each trip.
-- The valley is maps/colony.tmx: save it in the Tiled editor, and the running game follows.
--
--   ncsrun scripts/colony.lua --ui -p colonists=20

local COLONISTS = ncs.param("colonists", 6)
local SPEED, SIGHT, ROAD = 6, 4, 0.5 -- cells a second on grass; cells; the cost of a road

local Position = ncs.component("Position", { x = 0, y = 0 })
local Colonist = ncs.component("Colonist", { doing = ncs.enum("idle", "exploring", "fetching", "hauling"), x = 0, y = 0, job = ncs.ref() })
local Ore = ncs.component("Ore", { loads = 0 })
local Undiscovered = ncs.component("Undiscovered")

local valley = ncs.grid("valley", { file = "maps/colony.tmx", walls = { "Cliffs", "Huts" } })
local fog = ncs.cells("fog", { grid = valley, default = ncs.u8(1) })
local colony = ncs.resource("colony", { jobs = {}, ore = 0 }) -- jobs is a queue of deposits, once for each load

local things, HOME = ncs.tiled("maps/colony.tmx").layers.Things.objects, nil
for _, object in ipairs(things) do
  if object.class == "Stockpile" then HOME = { x = object.x + object.width / 2, y = object.y + object.height / 2 } end
end

ncs.startup("land", function()
  ncs.spawn_many(COLONISTS, { Position(HOME), Colonist })
  for _, object in ipairs(things) do
    if object.class == "Ore" then
      ncs.spawn(Position{ x = object.x + 0.5, y = object.y + 0.5 }, Ore{ loads = object.properties.loads }, Undiscovered)
    end
  end
end)

ncs.system("look", { Position, with = Colonist, every = 5 }, function(e, pos)
  for y = pos.y - SIGHT, pos.y + SIGHT do
    for x = pos.x - SIGHT, pos.x + SIGHT do
      if valley:sees(pos.x, pos.y, x, y) then fog:set(x, y, 0) end
    end
  end
end)

ncs.system("discover", { Position, Ore, with = Undiscovered }, function(e, pos, ore)
  if fog:get(pos.x, pos.y) == 0 then
    ncs.remove(e, Undiscovered)
    for _ = 1, ore.loads do table.insert(colony.jobs, e) end
  end
end)

ncs.system("take_jobs", { Colonist, shuffle = true }, function(e, colonist)
  if colonist.doing ~= "idle" then return end
  colonist.job = table.remove(colony.jobs, 1)
  local deposit = ncs.get(colonist.job, Position)
  if deposit then
    colonist.doing, colonist.x, colonist.y = "fetching", deposit.x, deposit.y
  else
    colonist.doing = "exploring"
    colonist.x, colonist.y = valley:nearest_walkable(math.random() * valley.width, math.random() * valley.height)
  end
end)

local function arrive(pos, colonist)
  if colonist.doing == "fetching" then
    local ore = ncs.get(colonist.job, Ore)
    ore.loads = ore.loads - 1
    if ore.loads == 0 then ncs.despawn(colonist.job) end
    colonist.doing, colonist.x, colonist.y = "hauling", HOME.x, HOME.y
    for _, cell in ipairs(valley:path(pos.x, pos.y, HOME.x, HOME.y) or {}) do
      if valley:cost(cell.x, cell.y) > 1 then return valley:set_cost(cell.x, cell.y, ROAD) end
    end
  else
    colony.ore = colony.ore + (colonist.doing == "hauling" and 1 or 0)
    colonist.doing = "idle"
  end
end

ncs.system("walk", { Position, Colonist }, function(e, pos, colonist)
  if not valley:walkable(pos.x, pos.y) then pos.x, pos.y = valley:nearest_walkable(pos.x, pos.y) end -- the map was edited
  local dx, dy = valley:direction(pos.x, pos.y, colonist.x, colonist.y)
  if not dx then
    if colonist.doing == "fetching" then table.insert(colony.jobs, colonist.job) end
    colonist.doing = "idle"
  elseif dx == 0 and dy == 0 then
    arrive(pos, colonist)
  else
    local step = SPEED * ncs.dt / valley:cost(pos.x, pos.y) / math.sqrt(dx * dx + dy * dy)
    pos.x, pos.y = pos.x + dx * step, pos.y + dy * step
  end
end)

ncs.shutdown("summary", function() print(("%d loads of ore are home, and %d jobs wait"):format(colony.ore, #colony.jobs)) end)
ncs.draw("valley", { tiled = "maps/colony.tmx" })
ncs.draw("fog", { cells = fog, range = { 0, 1.2 }, color = "black" })
ncs.draw("ore", { Position, with = Ore, without = Undiscovered, color = "gold", shape = "diamond" })
ncs.draw("colonists", { Position, with = Colonist, color = { Colonist, "doing" }, size = 0.7 })

ncs.test("the cheapest way east takes the causeway through the swamp", function()
  for _, cell in ipairs(valley:path(8, 4, 27, 3)) do assert(valley:cost(cell.x, cell.y) <= 1) end
  assert(valley:cost(17, 4) == 4)
end)

ncs.test("a hut hides what lies behind it", function()
  ncs.spawn(Position{ x = 3.5, y = 6.5 }, Colonist{ doing = "hauling", x = 3.5, y = 6.5 })
  ncs.step(5)
  assert(fog:get(3, 5) == 0 and fog:get(3, 3) == 1)
end)

ncs.test("all the ore comes home in the end", function()
  ncs.start()
  local loads, deposits = 0, ncs.query{ Ore }
  for _, ore in deposits:iter() do loads = loads + ore.loads end
  while colony.ore < loads and ncs.tick < 20000 do ncs.step(100) end
  assert(colony.ore == loads and #colony.jobs == 0 and deposits:count() == 0)
end)
