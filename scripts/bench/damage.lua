-- Damage dealt through a ref: each entity may change another, so the system is serial.
local Health = ncs.component("Health", { points = 100, armour = 0 })
local Attack = ncs.component("Attack", { target = ncs.ref(), power = 0 })
local n = ncs.param("n", 100000)

ncs.startup("spawn", function()
  local all = {}
  for i = 1, n do all[i] = ncs.spawn(Health{ armour = math.random() / 2 }, Attack{ power = math.random(9) }) end
  for _, e in ipairs(all) do ncs.get(e, Attack).target = all[math.random(n)] end
end)

ncs.system("damage", { Attack }, function(_, attack)
  local health = ncs.get(attack.target, Health)
  if health then
    health.points = health.points - attack.power * (1 - health.armour)
    if health.points <= 0 then health.points = 100 end
  end
end)
