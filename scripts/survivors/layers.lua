-- How everything looks, from the ground up.

local world = require "world"
local effects = require "effects"
local hero = require "hero"
local loot = require "loot"
local menus = require "menus"
local monsters = require "monsters"
local weapons = require "weapons"
local Position, Sprite = world.Position, world.Sprite

-- A layer of 16-pixel frames, each posed by its entity's Sprite.
local function sprites(name, image, spec)
  spec[1], spec.image, spec.frame_size = Position, image, { 16, 16 }
  spec.frame, spec.size = { Sprite, "frame" }, { Sprite, "size" }
  spec.angle, spec.flip, spec.color = { Sprite, "angle" }, { Sprite, "flip" }, { Sprite, "tint" }
  ncs.draw(name, spec)
end

ncs.draw("ground", { tiled = "graveyard.tmx", layer = "Ground" })
ncs.draw("lantern", { Position, with = hero.Hero, image = "art/light.png", size = 16 })
ncs.draw("graves", { tiled = "graveyard.tmx", layer = "Obstacles" })
sprites("loot", "art/things.png", { with = loot.Loot })
sprites("monsters", "art/creatures.png", { with = monsters.Monster })
sprites("hero", "art/creatures.png", { with = hero.Hero })
ncs.draw("treetops", { tiled = "graveyard.tmx", layer = "Treetops" })

sprites("flying", "art/things.png", { any = { weapons.Hazard, effects.Debris }, without = { weapons.Peal, weapons.Lightning } })
ncs.draw("peals", { Position, with = weapons.Peal, image = "art/ring.png", size = { Sprite, "size" } })
ncs.draw("lightning", {
  Position, with = weapons.Lightning, image = "art/lightning.png", size = 3,
  frame_size = { 48, 192 }, frame = { Sprite, "frame" }, flip = { Sprite, "flip" },
})
ncs.draw("numbers", { Position, with = effects.Number, text = { effects.Number, "value" }, size = 0.65 })

ncs.draw("veil", { Position, with = menus.Veil, shape = "square", size = world.VIEW_WIDTH + 1, color = "#0d0b18c8" })
ncs.draw("cards", { Position, with = menus.Card, image = "art/card.png", size = 7.5, frame_size = { 120, 136 }, frame = { Sprite, "frame" } })
ncs.draw("icons", { Position, with = menus.Icon, image = "art/icons.png", size = 3, frame_size = { 16, 16 }, frame = { menus.Icon, "frame" } })
