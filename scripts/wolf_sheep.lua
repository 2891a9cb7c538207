-- Wolves, sheep and grass on a torus. Every animal wanders, eats, breeds and starves.
-- They take their turns in a new order each tick, so that none is always first at the food.
--
--   ncsrun scripts/wolf_sheep.lua --ui -p size=100

local SIZE = ncs.param("size", 60)
local REGROWTH = 30 -- ticks until eaten grass is back
local SPECIES = {
  sheep = { density = 0.06, meal = 4, births = 0.04 },
  wolf = { density = 0.015, meal = 20, births = 0.05 },
}

local Position = ncs.component("Position", { x = 0, y = 0 })
local Animal = ncs.component("Animal", { species = ncs.enum("sheep", "wolf"), energy = 0, heading = 0 })
local Sheep, Wolf = ncs.component("Sheep"), ncs.component("Wolf")
local TAGS = { sheep = Sheep, wolf = Wolf }

local green_at = ncs.cells("green_at", { width = SIZE, height = SIZE, wrap = true }) -- the tick from which a cell has grass
local flock = ncs.space("flock", { Position, Animal, with = Sheep, cell = 2, wrap = { SIZE, SIZE } })
local sheep, wolves = ncs.query{ Sheep }, ncs.query{ Wolf }

local function animal(species, x, y, energy)
  local heading = math.random() * 2 * math.pi
  return ncs.spawn(Position{ x = x, y = y }, Animal{ species = species, energy = energy, heading = heading }, TAGS[species])
end

ncs.startup("populate", function()
  for y = 0, SIZE - 1 do
    for x = 0, SIZE - 1 do green_at:set(x, y, math.random(-REGROWTH, REGROWTH)) end
  end
  for _, species in ipairs{ "sheep", "wolf" } do
    for _ = 1, SIZE * SIZE * SPECIES[species].density do
      animal(species, math.random() * SIZE, math.random() * SIZE, math.random(2 * SPECIES[species].meal))
    end
  end
end)

ncs.system("wander", { Position, Animal }, function(e, pos, beast)
  beast.heading = beast.heading + math.random() - 0.5
  pos.x, pos.y = (pos.x + math.cos(beast.heading)) % SIZE, (pos.y + math.sin(beast.heading)) % SIZE
  beast.energy = beast.energy - 1
end)

ncs.system("graze", { Position, Animal, with = Sheep, shuffle = true }, function(e, pos, beast)
  if green_at:get(pos.x, pos.y) <= ncs.tick then
    green_at:set(pos.x, pos.y, ncs.tick + REGROWTH)
    beast.energy = beast.energy + SPECIES.sheep.meal
  end
end)

-- A despawn would wait for the end of the pass, so a sheep that is eaten loses its energy instead.
ncs.system("hunt", { Position, Animal, with = Wolf, shuffle = true }, function(e, pos, beast)
  for _, _, _, prey in flock:near(pos.x, pos.y, 0.55) do
    if prey.energy >= 0 then
      prey.energy, beast.energy = -1, beast.energy + SPECIES.wolf.meal
      break
    end
  end
end)

ncs.system("live_and_die", { Position, Animal }, function(e, pos, beast)
  if beast.energy < 0 then
    ncs.despawn(e)
  elseif math.random() < SPECIES[beast.species].births then
    beast.energy = beast.energy / 2 -- the other half goes to the young
    animal(beast.species, pos.x, pos.y, beast.energy)
  end
end)

ncs.system("chart", function()
  ncs.plot("sheep", sheep:count())
  ncs.plot("wolves", wolves:count())
end)

ncs.shutdown("summary", function() print(("%d sheep and %d wolves"):format(sheep:count(), wolves:count())) end)
ncs.draw("sheep", { Position, with = Sheep, color = "#eee" })
ncs.draw("wolves", { Position, with = Wolf, color = "#f72", shape = "triangle", size = 1.4 })

ncs.test("a patch of grass feeds one sheep, and then has to grow back", function()
  for _ = 1, 200 do animal("sheep", 0, 0, 10) end
  ncs.step()
  local energy, patches = 0, 0
  for _, beast in ncs.query{ Animal }:iter() do energy = energy + beast.energy end
  for y = -1, 0 do
    for x = -1, 0 do patches = patches + (green_at:get(x, y) > ncs.tick and 1 or 0) end
  end
  assert(patches == 4 and energy == 200 * 9 + 4 * SPECIES.sheep.meal)
end)

ncs.test("one sheep feeds only one of the wolves around it", function()
  local prey = animal("sheep", 0, 0, 10)
  for _ = 1, 100 do animal("wolf", 0, 0, 10) end
  ncs.step()
  local energy = 0
  for _, beast in ncs.query{ Animal }:iter() do energy = energy + beast.energy end
  assert(not ncs.alive(prey) and energy == 100 * 9 + SPECIES.wolf.meal)
end)

ncs.test("both species last", function()
  ncs.start()
  ncs.step(100)
  assert(sheep:count() > 0 and wolves:count() > 0)
end)
