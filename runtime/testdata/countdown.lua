local from = ncs.param("from", 10)

ncs.system("count", function()
  print(from - ncs.tick + 1)
  if ncs.tick == from then ncs.stop() end
end)

ncs.shutdown("launch", function() print("lift-off") end)
