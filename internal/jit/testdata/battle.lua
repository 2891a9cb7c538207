-- Classes with mixins, a state machine, an inventory, signals and a scheduler of coroutines.
local seed = 7
local function random(n) seed = seed * 16807 % 2147483647 return seed % n + 1 end

local function class(name, parent, ...)
  local c = { name = name, super = parent }
  for _, source in ipairs{ parent or {}, ... } do
    for key, v in pairs(source) do if c[key] == nil then c[key] = v end end
  end
  c.__index = c
  return setmetatable(c, { __call = function(self, ...)
    local object = setmetatable({}, self)
    object:init(...)
    return object
  end })
end

local Signals = {}
function Signals:on(event, handler)
  self.handlers = self.handlers or {}
  self.handlers[event] = self.handlers[event] or {}
  table.insert(self.handlers[event], handler)
end
function Signals:fire(event, ...)
  for _, handler in ipairs(self.handlers and self.handlers[event] or {}) do handler(self, ...) end
end

local ITEMS = { potion = { stack = 5, heals = 12 }, arrow = { stack = 20 }, gem = { stack = 1, worth = 50 } }
local Inventory = class("Inventory")
function Inventory:init(size) self.size, self.slots = size, {} end
function Inventory:add(id, count)
  local limit = assert(ITEMS[id], "no item " .. id).stack
  for _, slot in ipairs(self.slots) do
    if slot.id == id then
      local moved = math.min(count, limit - slot.count)
      slot.count, count = slot.count + moved, count - moved
    end
  end
  while count > 0 and #self.slots < self.size do
    self.slots[#self.slots + 1] = { id = id, count = math.min(count, limit) }
    count = count - limit
  end
  return count <= 0
end
function Inventory:take(id)
  for i = #self.slots, 1, -1 do
    local slot = self.slots[i]
    if slot.id == id then
      slot.count = slot.count - 1
      if slot.count == 0 then table.remove(self.slots, i) end
      return ITEMS[id]
    end
  end
end
function Inventory:__tostring()
  local parts = {}
  for i, slot in ipairs(self.slots) do parts[i] = ("%s x%d"):format(slot.id, slot.count) end
  return "[" .. table.concat(parts, ", ") .. "]"
end

local Unit = class("Unit", nil, Signals)
function Unit:init(id) self.id, self.hp, self.state, self.bag = id, 40, "idle", Inventory(4) end
function Unit:damage() return random(6) end
function Unit:hurt(amount, by)
  self.hp = self.hp - amount
  self:fire("hurt", amount, by)
end
local Archer = class("Archer", Unit)
function Archer:init(id) Unit.init(self, id) self.bag:add("arrow", 30) end
function Archer:damage() return Unit.damage(self) + (self.bag:take("arrow") and 4 or 0) end

local units, jobs, tally = {}, {}, setmetatable({}, { __index = function() return 0 end })
local STATES = {
  idle = function(unit)
    unit.target = units[random(#units)]
    return unit.target ~= unit and "fight" or "loot"
  end,
  fight = function(unit)
    unit.target:hurt(unit:damage(), unit)
    if unit.hp < 15 then return "heal" elseif random(3) == 1 then return "loot" end
  end,
  heal = function(unit)
    local potion = unit.bag:take("potion")
    unit.hp = unit.hp + (potion and potion.heals or 1)
    return unit.hp > 20 and "idle"
  end,
  loot = function(unit)
    local ok, fitted = pcall(unit.bag.add, unit.bag, ({ "potion", "arrow", "gem", "curse" })[random(4)], random(4))
    tally[tostring(ok and fitted)] = tally[tostring(ok and fitted)] + 1
    return "idle"
  end,
  down = function() end,
}

for id = 1, 12 do
  local unit = (id % 3 == 0 and Archer or Unit)(id)
  unit:on("hurt", function(self, amount, by)
    tally[by.name] = tally[by.name] + amount
    if self.hp <= 0 and self.state ~= "down" then
      self.state = "down"
      jobs[#jobs + 1] = coroutine.create(function()
        for _ = 1, 3 + id do coroutine.yield() end
        self.hp, self.state = 30, "idle"
      end)
    end
  end)
  units[id] = unit
end

for turn = 1, 400 do
  for _, unit in ipairs(units) do unit.state = STATES[unit.state](unit) or unit.state end
  for i = #jobs, 1, -1 do
    assert(coroutine.resume(jobs[i]))
    if coroutine.status(jobs[i]) == "dead" then table.remove(jobs, i) end
  end
  if turn == 200 then function Unit:damage() return 2 * random(4) end end
  if turn % 100 == 0 then
    for _, unit in ipairs(units) do print(turn, unit.name .. unit.id, unit.hp, unit.state, unit.bag) end
  end
end
print(tally.Unit, tally.Archer, tally["true"], tally["false"])
