-- ../everyday/heat.lua written with cells: two layers take turns as now and next.
local size = ncs.param("size", 256)
local even = ncs.cells("even", { width = size, height = size })
local odd = ncs.cells("odd", { width = size, height = size })

ncs.startup("fill", function()
  for y = 0, size - 1 do
    for x = 0, size - 1 do even:set(x, y, (x * 7 + y * 13) % 100) end
  end
end)

ncs.system("diffuse", function()
  local now, next = even, odd
  if ncs.tick % 2 == 0 then now, next = odd, even end
  for y = 1, size - 2 do
    for x = 1, size - 2 do
      local here = now:get(x, y)
      next:set(x, y, here + 0.2 * (now:get(x, y - 1) + now:get(x, y + 1) + now:get(x - 1, y) + now:get(x + 1, y) - 4 * here))
    end
  end
end)

ncs.shutdown("checksum", function()
  local sum = 0
  for y = 0, size - 1 do
    for x = 0, size - 1 do sum = sum + even:get(x, y) + odd:get(x, y) end
  end
  print(("%.17g"):format(sum))
end)
