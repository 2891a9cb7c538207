-- What a new level offers.

local hero = require "hero"
local weapons = require "weapons"

local MAX_LEVEL, OFFERED = 7, 3

local CHARMS = {
  {
    name = "Boots", icon = 5, text = "Walk a tenth faster",
    apply = function(stats) stats.speed = stats.speed * 1.1 end,
  },
  {
    name = "Magnet", icon = 6, text = "Gems come\nfrom farther off",
    apply = function(stats) stats.magnet = stats.magnet + 1.5 end,
  },
  {
    name = "Heart", icon = 7, text = "20 more health,\nand heals you",
    apply = function(stats)
      stats.max_health = stats.max_health + 20
      stats.health = stats.max_health
    end,
  },
  {
    name = "Grimoire", icon = 8, text = "Every weapon\nhits harder",
    apply = function(stats) stats.might = stats.might + 0.2 end,
  },
}

local function take_weapon(choice)
  local weapon = weapons.find(choice.kind)
  if weapon then weapon.level = weapon.level + 1 else table.insert(weapons.carried, choice.kind:new()) end
end

local function take_charm(choice)
  choice.charm.apply(hero.stats())
end

local upgrades = {}

---Draws a few choices at random. The first is a weapon, for as long as one can still be improved.
---@return Choice[]
function upgrades.offer()
  local pool, offer = {}, {}
  local function draw() table.insert(offer, table.remove(pool, math.random(#pool))) end

  for _, kind in ipairs(weapons.KINDS) do
    local held = weapons.find(kind)
    if not held or held.level < MAX_LEVEL then
      table.insert(pool, {
        name = kind.name, icon = kind.icon, note = held and "level " .. held.level + 1 or "new weapon",
        text = held and kind.better or kind.text, kind = kind, act = take_weapon,
      })
    end
  end
  if #pool > 0 then draw() end
  for _, charm in ipairs(CHARMS) do
    table.insert(pool, { name = charm.name, icon = charm.icon, note = "charm", text = charm.text, charm = charm, act = take_charm })
  end
  while #offer < OFFERED do draw() end
  return offer
end

return upgrades
