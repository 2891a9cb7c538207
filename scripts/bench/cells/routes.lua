-- Each tick asks for ways between cells picked at random, so nearly each is a search.
-- With -p costs=true the map has roads and swamps.
local map = ncs.grid("map", { file = "level.map" })
local COSTS, SEARCHES = ncs.param("costs", false), ncs.param("searches", 100)

ncs.startup("pave", function()
  for y = 0, COSTS and map.height - 1 or -1 do
    for x = 0, map.width - 1 do
      if x % 32 == 0 or y % 32 == 0 then
        map:set_cost(x, y, 0.5)
      elseif (math.floor(x / 12) * 7 + math.floor(y / 12) * 3) % 5 == 0 then
        map:set_cost(x, y, 4)
      end
    end
  end
end)

local function anywhere()
  local x, y
  repeat x, y = math.random(0, map.width - 1), math.random(0, map.height - 1) until map:walkable(x, y)
  return x, y
end

ncs.system("ask", function()
  for _ = 1, SEARCHES do
    local x, y = anywhere()
    map:distance(x, y, anywhere())
  end
end)
