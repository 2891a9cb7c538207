-- Grass, rabbits and foxes. Rabbits graze and flee, foxes hunt and rest, and
-- whoever is well fed breeds. The two populations rise and fall in turn.
--
--   ncsrun scripts/predator_prey.lua -p rabbits=20K --ticks 3000

local RABBITS = ncs.param("rabbits", 1000) -- at the start; the meadow is sized to suit
local FOXES = math.ceil(RABBITS / 16)
local PLOTS, PLOT = math.ceil(math.sqrt(RABBITS * 2)), 4 -- tufts along a side, and the gap between them
local SIZE = PLOTS * PLOT

local REGROWTH = 0.15 -- of a whole tuft, each second
local BITE_RANGE, DIGEST_SECONDS = 1, 1.5
local SPECIES = { -- hunger is energy lost each second, and a meal is energy gained
  rabbit = { walk = 4, run = 8, sight = 4, hunger = 1.5, meal = 6, breeds_at = 20 },
  fox = { walk = 5, run = 11, sight = 6, hunger = 3, meal = 14, breeds_at = 42 },
}

local Position = ncs.component("Position", { x = 0, y = 0 })
local Grass = ncs.component("Grass", { height = 1 })
local Animal = ncs.component("Animal", {
  species = ncs.enum("rabbit", "fox"), state = ncs.enum("roaming", "running", "resting"),
  heading = 0, energy = 0, rest = 0,
})
local Rabbit, Fox = ncs.component("Rabbit"), ncs.component("Fox")
local TAGS = { rabbit = Rabbit, fox = Fox }

local tufts = ncs.space("tufts", { Position, Grass, cell = PLOT })
local prey = ncs.space("prey", { Position, with = Rabbit, cell = SPECIES.fox.sight })
local hunters = ncs.space("hunters", { Position, with = Fox, cell = SPECIES.rabbit.sight })
local rabbits, foxes = ncs.query{ Rabbit }, ncs.query{ Fox }

local Catch = ncs.event("Catch", { fox = ncs.ref(), rabbit = ncs.ref() })
local tally = ncs.resource("tally", { born = 0, eaten = 0, starved = 0, newcomers = 0 })

local function animal(species, x, y, energy)
  return ncs.spawn(Position{ x = x, y = y }, TAGS[species],
    Animal{ species = species, energy = energy, heading = math.random() * 2 * math.pi })
end

local function release(species)
  local energy = SPECIES[species].breeds_at * (0.3 + 0.6 * math.random())
  animal(species, math.random() * SIZE, math.random() * SIZE, energy)
end

local function bearing(from, to)
  return math.atan2(to.y - from.y, to.x - from.x)
end

ncs.startup("meadow", function()
  ncs.spawn_many(PLOTS * PLOTS, { Position, Grass }, function(_, i, pos, grass)
    pos.x, pos.y = ((i - 1) % PLOTS + 0.5) * PLOT, (math.floor((i - 1) / PLOTS) + 0.5) * PLOT
    grass.height = math.random()
  end)
  for _ = 1, RABBITS do release("rabbit") end
  for _ = 1, FOXES do release("fox") end
end)

ncs.system("grow", { Grass }, function(_, grass)
  grass.height = math.min(grass.height + REGROWTH * ncs.dt, 1)
end)

ncs.system("graze_or_flee", { Position, Animal, with = Rabbit }, function(_, pos, rabbit)
  local fox = hunters:nearest(pos.x, pos.y, SPECIES.rabbit.sight)
  if fox then
    rabbit.state, rabbit.heading = "running", bearing(ncs.get(fox, Position), pos)
    return
  end
  rabbit.state = "roaming"
  for _, _, _, grass in tufts:near(pos.x, pos.y, PLOT / 2) do
    if grass.height > 0.5 then
      rabbit.energy, grass.height = rabbit.energy + grass.height * SPECIES.rabbit.meal, 0
      break
    end
  end
end)

ncs.system("hunt", { Position, Animal, with = Fox }, function(e, pos, fox)
  if fox.state == "resting" then
    fox.rest = fox.rest - ncs.dt
    if fox.rest > 0 then return end
  end
  local rabbit, distance = prey:nearest(pos.x, pos.y, SPECIES.fox.sight)
  if not rabbit then
    fox.state = "roaming"
  elseif distance > BITE_RANGE then
    fox.state, fox.heading = "running", bearing(pos, ncs.get(rabbit, Position))
  else
    Catch:emit{ fox = e, rabbit = rabbit }
  end
end)

-- Two foxes may pounce on one rabbit. The first eats; the second finds it gone.
ncs.system("eat", { event = Catch }, function(catch)
  if not catch.rabbit then return end
  local fox = ncs.get(catch.fox, Animal)
  fox.energy, fox.state, fox.rest = fox.energy + SPECIES.fox.meal, "resting", DIGEST_SECONDS
  tally.eaten = tally.eaten + 1
  ncs.despawn(catch.rabbit)
end)

ncs.system("move", { Position, Animal }, function(_, pos, beast)
  if beast.state == "resting" then return end
  local species = SPECIES[beast.species]
  local speed = species.run
  if beast.state == "roaming" then
    speed, beast.heading = species.walk, beast.heading + (math.random() - 0.5) * 0.4
  end
  pos.x = (pos.x + math.cos(beast.heading) * speed * ncs.dt) % SIZE
  pos.y = (pos.y + math.sin(beast.heading) * speed * ncs.dt) % SIZE
end)

ncs.system("live_and_die", { Position, Animal }, function(e, pos, beast)
  local species = SPECIES[beast.species]
  beast.energy = beast.energy - species.hunger * ncs.dt
  if beast.energy <= 0 then
    tally.starved = tally.starved + 1
    ncs.despawn(e)
  elseif beast.energy >= species.breeds_at then
    beast.energy = beast.energy / 2 -- the other half goes to the young
    tally.born = tally.born + 1
    animal(beast.species, pos.x, pos.y, beast.energy)
  end
end)

-- A species that has nearly died out gets newcomers from the next valley.
ncs.system("migrate", { every = 30 }, function()
  local function top_up(species, count, least)
    if count >= least then return end
    release(species)
    tally.newcomers = tally.newcomers + 1
  end
  top_up("rabbit", rabbits:count(), RABBITS / 10)
  top_up("fox", foxes:count(), FOXES / 10)
end)

ncs.shutdown("summary", function()
  print(("%d rabbits and %d foxes: %d born, %d eaten, %d starved, %d newcomers"):format(
    rabbits:count(), foxes:count(), tally.born, tally.eaten, tally.starved, tally.newcomers))
end)

ncs.draw("grass", { Position, with = Grass, color = "#3a4", size = { Grass, "height" } })
ncs.draw("rabbits", { Position, with = Rabbit, color = "#eee", size = 1.2 })
ncs.draw("foxes", { Position, with = Fox, color = "#f72", shape = "triangle", size = 2.4 })

ncs.system("chart", function()
  ncs.plot("rabbits", rabbits:count())
  ncs.plot("foxes", foxes:count())
end)

-- Leaves only the grass, so that a test can place its own animals.
local function empty_meadow()
  ncs.start()
  ncs.query{ Animal }:each(function(e) ncs.despawn(e) end)
end

ncs.test("a rabbit runs straight away from a fox", function()
  empty_meadow()
  local rabbit = animal("rabbit", 13, 10, 5)
  animal("fox", 10, 10, 20)
  ncs.step(10)
  assert(ncs.get(rabbit, Animal).state == "running" and ncs.get(rabbit, Position).x > 14)
end)

ncs.test("one rabbit feeds only one fox", function()
  empty_meadow()
  local rabbit = animal("rabbit", 10, 10, 5)
  local first, second = animal("fox", 9.5, 10, 20), animal("fox", 10.5, 10, 20)
  ncs.step()
  assert(not ncs.alive(rabbit) and tally.eaten == 1)
  assert((ncs.get(first, Animal).energy > 20) ~= (ncs.get(second, Animal).energy > 20))
end)

ncs.test("both species last, and every animal is accounted for", function()
  ncs.start()
  ncs.step(300)
  assert(rabbits:count() > 0 and foxes:count() > 0 and tally.born > 0 and tally.eaten > 0)
  local arrived, gone = RABBITS + FOXES + tally.born + tally.newcomers, tally.eaten + tally.starved
  assert(rabbits:count() + foxes:count() == arrived - gone)
end)
