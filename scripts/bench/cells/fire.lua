-- ../everyday/fire.lua written with cells. As a cellular automaton it scans the whole
-- forest in each tick. With -p front=true, only the burning cells are visited, as entities.
local SIZE, DENSITY, FRONT = ncs.param("size", 500), 0.9, ncs.param("front", false)

local Flame = ncs.component("Flame", { x = 0, y = 0 })
local forest = ncs.cells("forest", { width = SIZE, height = SIZE, default = ncs.enum("bare", "green", "lit", "burning", "burnt") })

local function ignite(x, y)
  if forest:get(x, y) == "green" then
    forest:set(x, y, "lit")
    if FRONT then ncs.spawn(Flame{ x = x, y = y }) end
  end
end

local function burn(x, y)
  ignite(x + 1, y)
  ignite(x - 1, y)
  ignite(x, y + 1)
  ignite(x, y - 1)
  forest:set(x, y, "burnt")
end

ncs.startup("plant", function()
  for y = 0, SIZE - 1 do
    for x = 0, SIZE - 1 do
      if math.random() < DENSITY then forest:set(x, y, "green") end
    end
  end
  for y = 0, SIZE - 1 do ignite(0, y) end
end)

if FRONT then
  ncs.system("spread", { Flame }, function(e, flame)
    burn(flame.x, flame.y)
    ncs.despawn(e)
  end)
else
  ncs.system("spread", function()
    for y = 0, SIZE - 1 do
      for x = 0, SIZE - 1 do
        if forest:get(x, y) == "lit" then forest:set(x, y, "burning") end
      end
    end
    for y = 0, SIZE - 1 do
      for x = 0, SIZE - 1 do
        if forest:get(x, y) == "burning" then burn(x, y) end
      end
    end
  end)
end

ncs.shutdown("checksum", function()
  local sum = 0
  for y = 0, SIZE - 1 do
    for x = 0, SIZE - 1 do
      if forest:get(x, y) == "burnt" then sum = sum + x + 3 * y end
    end
  end
  print(("%.17g"):format(sum))
end)
