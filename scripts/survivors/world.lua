-- What the other modules share: the map, the state of a night, and the commonest components.

local world = {}

world.map = ncs.grid("graveyard", { file = "graveyard.tmx", walls = "Obstacles" })

-- In cells, which are 16 pixels of art.
world.VIEW_WIDTH, world.VIEW_HEIGHT = 32, 18

world.Position = ncs.component("Position", { x = 0, y = 0 })
world.Velocity = ncs.component("Velocity", { x = 0, y = 0 })
world.Sprite = ncs.component("Sprite", { frame = 1, size = 1, angle = 0, flip = false, tint = "white" })
world.Lifetime = ncs.component("Lifetime", { seconds = 1 })

-- The game stands still while there is a menu.
world.game = ncs.resource("game", { seconds = 0, kills = 0, hero = false, menu = false, camera = { x = 0, y = 0 } })

function world.playing()
  return not world.game.menu
end

---@return { x: number, y: number }
function world.hero_position()
  return ncs.get(world.game.hero, world.Position)
end

---@param value number
---@param low number
---@param high number
function world.clamp(value, low, high)
  return math.max(low, math.min(high, value))
end

---Gives the direction of an offset, and its length.
---@param dx number
---@param dy number
function world.normalize(dx, dy)
  local length = math.sqrt(dx * dx + dy * dy)
  if length == 0 then return 0, 0, 0 end
  return dx / length, dy / length, length
end

---Moves for one tick, sliding along whatever is in the way.
---@param pos { x: number, y: number }
---@param vx number
---@param vy number
function world.walk(pos, vx, vy)
  local x, y = pos.x + vx * ncs.dt, pos.y + vy * ncs.dt
  if world.map:walkable(x, pos.y) then pos.x = x end
  if world.map:walkable(pos.x, y) then pos.y = y end
end

---Puts words across the screen for a moment.
---@param text string
function world.announce(text)
  world.game.banner = { text = text, ends = world.game.seconds + 3 }
end

return world
