-- A game that keeps some of every kind of state, for the tests of saving.
local Position = ncs.component("Position", { x = 0, y = 0 })
local Unit = ncs.component("Unit", { name = "", hp = ncs.i32(3), state = ncs.enum("idle", "hurt"), target = ncs.ref(), log = { 0 } })
local Burning = ncs.component("Burning", { heat = ncs.f32(0.1) }, { storage = "sparse" })
local Pet = ncs.component("Pet", { owner = ncs.ref{ cascade = true } })
local Hit = ncs.event("Hit", { target = ncs.ref(), kind = ncs.enum("cut", "burn"), note = "", trail = {} })
local active = ncs.arena("active", { hot_capacity = 4, warm_capacity = 2, sweep = 0.5, requires = Unit })
local space = ncs.space("units", { Position, cell = 3 })
local grid = ncs.grid("field", { width = 12, height = 12 })
local score = ncs.resource("score", { trace = 0, names = {} })
local random = math.random

-- Sensitive to order, so that any difference in visits reaches the hash.
local function trace(n) score.trace = (score.trace * 31 + n) % 1000003 end

ncs.startup("seed", function() math.randomseed(random(100)) end)

ncs.system("births", function()
  for _ = 1, 3 do
    local e = ncs.spawn(Position{ x = random(0, 11), y = random(0, 11) }, Unit{ name = "u" .. ncs.tick })
    ncs.spawn(Pet{ owner = e })
    active:register_active(e)
  end
  grid:set_walkable(random(1, 11), random(1, 11), random(2) == 1)
end)

ncs.system("damage", { event = Hit, every = 2 }, function(hit)
  local unit = ncs.get(hit.target, Unit)
  if not unit then return end
  unit.hp, unit.state = unit.hp - 1, "hurt"
  table.insert(unit.log, hit.note .. #hit.trail)
  if hit.kind == "burn" then ncs.add(hit.target, Burning) end
  if unit.hp <= 0 then ncs.despawn(hit.target) end
end)

ncs.system("walk", { Position, Unit, arena = active }, function(e, pos, unit)
  local dx, dy = grid:direction(pos.x, pos.y, 0, 0)
  pos.x, pos.y = pos.x + (dx or 0), pos.y + (dy or 0)
  for other in space:near(pos.x, pos.y, 3) do trace(other) end
  unit.target = space:nearest(pos.x, pos.y, 5, e)
  if random(4) == 1 then active:mark_inactive(e) end
end)

ncs.system("attack", { Unit, sample = 5 }, function(e, unit)
  Hit:emit({ target = unit.target or e, kind = random(2) == 1 and "burn" or "cut", note = unit.name, trail = { e } }, { delay = random(0, 3) })
end)

ncs.system("notice", { changed_any = { Unit, Burning }, every = 3 }, trace)

ncs.system("mourn", { removed = Unit, every = 4 }, function(e, old)
  trace(e + #old.log)
  score.names[old.name] = e
end)
