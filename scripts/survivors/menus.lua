-- The screens that stop the game: a new level, the pause, and the two endings.

local world = require "world"
local controls = require "controls"
local hero = require "hero"
local upgrades = require "upgrades"
local Position, Sprite, game = world.Position, world.Sprite, world.game

local SLOT = "night"
local GOLD, PALE = "#ffe066", "#c4c0d8"

-- Cards are sprites, laid out in cells from the middle of the view.
local Card = ncs.component("Card", { number = 1 })
local Icon = ncs.component("Icon", { card = ncs.ref{ cascade = true }, frame = 1 })
local Veil = ncs.component("Veil")
local furniture = ncs.query{ Position, any = { Card, Veil } }

---@class Choice
---@field name string
---@field act? fun(choice: Choice)
---@field icon? integer these three are for a card
---@field note? string
---@field text? string

---@class Menu
---@field title string
---@field subtitle string
---@field choices Choice[]
---@field chosen integer
---@field pointed? integer
local Menu = {}
Menu.__index = Menu

---@param menu table a title, a subtitle and choices
function Menu:open(menu)
  menu.chosen = 1
  game.menu = setmetatable(menu, self)
  menu.pointed = menu:pointed_at()
  ncs.spawn(Position{ x = game.camera.x, y = game.camera.y }, Veil)
end

function Menu:close()
  game.menu = false
  for e in furniture:iter() do ncs.despawn(e) end
end

---The middle of a choice and its size, in shares of the view.
---@param number integer
function Menu:place(number)
  return 0.5, 0.42 + 0.09 * number, 0.26, 0.075
end

-- The number of the choice under the mouse.
function Menu:pointed_at()
  local x, y = ncs.input.mouse()
  x, y = 0.5 + (x - game.camera.x) / world.VIEW_WIDTH, 0.5 + (y - game.camera.y) / world.VIEW_HEIGHT
  for number = 1, #self.choices do
    local middle_x, middle_y, width, height = self:place(number)
    if math.abs(x - middle_x) < width / 2 and math.abs(y - middle_y) < height / 2 then return number end
  end
end

function Menu:choose(number)
  local choice = self.choices[number]
  self:close()
  ncs.sound("sounds/select.wav")
  if choice.act then choice:act() end
end

function Menu:update()
  local step = 0
  if controls.pressed("right") or controls.pressed("down") then step = 1 end
  if controls.pressed("left") or controls.pressed("up") then step = -1 end
  if step ~= 0 then ncs.sound("sounds/select.wav", { volume = 0.5 }) end
  self.chosen = (self.chosen + step - 1) % #self.choices + 1

  local pointed = self:pointed_at()
  if pointed and pointed ~= self.pointed then self.chosen = pointed end
  self.pointed = pointed

  if controls.pressed("confirm") then return self:choose(self.chosen) end
  for number = 1, #self.choices do
    if ncs.input.pressed(tostring(number)) or ncs.input.pressed("mouse1") and pointed == number then
      return self:choose(number)
    end
  end
end

function Menu:draw()
  ncs.text(0.5, 0.22, self.title, { size = 0.11, color = self.color or GOLD, align = "center" })
  ncs.text(0.5, 0.37, self.subtitle, { size = 0.036, color = PALE, align = "center" })
  for number, choice in ipairs(self.choices) do
    local x, y, width, height = self:place(number)
    local chosen = number == self.chosen
    ncs.box(x - width / 2, y - height / 2, width, height, chosen and GOLD or "#24213d")
    ncs.text(x, y - 0.02, choice.name, { size = 0.04, color = chosen and "#15121f" or PALE, align = "center" })
  end
end

local Cards = setmetatable({}, Menu)
Cards.__index = Cards

function Cards:open(menu)
  Menu.open(self, menu)
  for number, choice in ipairs(menu.choices) do
    local x, y = menu:place(number)
    x, y = game.camera.x + (x - 0.5) * world.VIEW_WIDTH, game.camera.y + (y - 0.5) * world.VIEW_HEIGHT
    local card = ncs.spawn(Position{ x = x, y = y }, Sprite, Card{ number = number })
    ncs.spawn(Position{ x = x, y = y - 1.5 }, Icon{ card = card, frame = choice.icon })
  end
end

function Cards:place(number)
  return 0.5 + (number - 2) * 0.265625, 0.5625, 7.5 / world.VIEW_WIDTH, 8.5 / world.VIEW_HEIGHT
end

function Cards:draw()
  ncs.text(0.5, 0.18, self.title, { size = 0.09, color = GOLD, align = "center" })
  ncs.text(0.5, 0.84, self.subtitle, { size = 0.032, color = PALE, align = "center" })
  for number, choice in ipairs(self.choices) do
    local x, y = self:place(number)
    ncs.text(x, y + 0.03, choice.name, { size = 0.046, align = "center" })
    ncs.text(x, y + 0.08, choice.note, { size = 0.028, color = GOLD, align = "center" })
    ncs.text(x, y + 0.128, choice.text, { size = 0.03, color = PALE, align = "center" })
  end
end

local function save()
  world.announce("Saved")
  ncs.save(SLOT)
end

local function load() ncs.load(SLOT) end
local function restart() ncs.restart() end

local function or_load(choices)
  for _, slot in ipairs(ncs.saves()) do
    if slot == SLOT then table.insert(choices, { name = "Load", act = load }) end
  end
  return choices
end

local function score()
  return ("%d banished, at level %d"):format(game.kills, hero.stats().level)
end

local function pause()
  local choices = or_load{ { name = "Resume" }, { name = "Save", act = save } }
  table.insert(choices, { name = "Start again", act = restart })
  Menu:open{ title = "Paused", subtitle = score(), choices = choices, is_pause = true }
end

local function finish(title, color, sound)
  ncs.silence()
  ncs.sound(sound)
  Menu:open{ title = title, color = color, subtitle = score(), choices = or_load{ { name = "Another night", act = restart } } }
end

local function level_up(stats)
  stats.experience, stats.level = stats.experience - hero.needed(stats.level), stats.level + 1
  ncs.sound("sounds/level.wav")
  Cards:open{ title = "Level " .. stats.level, subtitle = "Click a card, or press 1, 2 or 3", choices = upgrades.offer() }
end

ncs.system("menus", { after = "take_hits" }, function()
  local menu, stats = game.menu, hero.stats()
  if menu then
    if menu.is_pause and controls.pressed("pause") then menu:close() else menu:update() end
  elseif stats.health <= 0 then
    finish("The night took you", "#e8443c", "sounds/defeat.wav")
  elseif stats.experience >= hero.needed(stats.level) then
    level_up(stats)
  elseif controls.pressed("pause") then
    pause()
  end
end)

ncs.system("light_card", { Card, Sprite }, function(_, card, sprite)
  sprite.frame = card.number == game.menu.chosen and 2 or 1
end)

local menus = { Card = Card, Icon = Icon, Veil = Veil }

function menus.dawn()
  finish("Dawn!", GOLD, "sounds/level.wav")
end

return menus
