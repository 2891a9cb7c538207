-- Inventories: each crafter gathers, makes what its bag allows, and drops the cheapest thing when overloaded.
-- ncsrun crafting.lua --ticks 60
local ITEMS = {
  wood = { weight = 2, price = 1 }, ore = { weight = 4, price = 2 }, herb = { weight = 0.5, price = 1.5 },
  plank = { weight = 1, price = 3 }, ingot = { weight = 3, price = 7 }, potion = { weight = 1, price = 9 },
  axe = { weight = 5, price = 30 },
}
local RAW = { "wood", "ore", "herb" }
local RECIPES = {
  { makes = "axe", needs = { plank = 1, ingot = 2 } },
  { makes = "potion", needs = { herb = 3 } },
  { makes = "ingot", needs = { ore = 2, wood = 1 } },
  { makes = "plank", needs = { wood = 2 } },
}
local CAPACITY = 25

local Crafter = ncs.component("Crafter", { gold = 0, bag = {} })

local function give(bag, item, amount)
  local total = (bag[item] or 0) + amount
  bag[item] = total > 0 and total or nil
end

local function can_make(bag, recipe)
  for item, amount in pairs(recipe.needs) do
    if (bag[item] or 0) < amount then return false end
  end
  return true
end

local function weigh(bag)
  local total, cheapest = 0, nil
  for item, amount in pairs(bag) do
    total = total + ITEMS[item].weight * amount
    if not cheapest or ITEMS[item].price < ITEMS[cheapest].price then cheapest = item end
  end
  return total, cheapest
end

ncs.startup("guild", function() ncs.spawn_many(4000, { Crafter }) end)

ncs.system("work", { Crafter }, function(e, crafter)
  local bag = crafter.bag
  give(bag, RAW[math.random(#RAW)], 1)
  for _, recipe in ipairs(RECIPES) do
    if can_make(bag, recipe) then
      for item, amount in pairs(recipe.needs) do give(bag, item, -amount) end
      give(bag, recipe.makes, 1)
      break
    end
  end
  local weight, cheapest = weigh(bag)
  if weight > CAPACITY then
    give(bag, cheapest, -1)
    crafter.gold = crafter.gold + ITEMS[cheapest].price
  end
end)

ncs.shutdown("summary", function() print(ncs.hash()) end)
