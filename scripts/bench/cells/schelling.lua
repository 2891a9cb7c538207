-- ../everyday/schelling.lua written with cells. Each cell holds its resident's group, or 0.
local SIZE, AGENTS, RADIUS, CONTENT = 100, 8000, 2, 8

local Position = ncs.component("Position", { x = 0, y = 0 })
local Agent = ncs.component("Agent", { group = ncs.u8(1), happy = false })
local town = ncs.cells("town", { width = SIZE, height = SIZE, default = ncs.u8(0) })

local function settle(pos, agent)
  repeat pos.x, pos.y = math.random(0, SIZE - 1), math.random(0, SIZE - 1) until town:get(pos.x, pos.y) == 0
  town:set(pos.x, pos.y, agent.group)
end

ncs.startup("populate", function()
  ncs.spawn_many(AGENTS, { Position, Agent }, function(e, i, pos, agent)
    agent.group = i <= AGENTS / 2 and 1 or 2
    settle(pos, agent)
  end)
end)

ncs.system("step", { Position, Agent }, function(e, pos, agent)
  local same = -1 -- the loop counts the agent too
  for y = pos.y - RADIUS, pos.y + RADIUS do
    for x = pos.x - RADIUS, pos.x + RADIUS do
      if town:get(x, y) == agent.group then same = same + 1 end
    end
  end
  agent.happy = same >= CONTENT
  if not agent.happy then
    local x, y = pos.x, pos.y
    settle(pos, agent)
    town:set(x, y, 0)
  end
end)

ncs.shutdown("checksum", function()
  local sum = 0
  for y = 0, SIZE - 1 do
    for x = 0, SIZE - 1 do sum = sum + town:get(x, y) * (x + 3 * y) end
  end
  print(("%.17g"):format(sum))
end)
