-- Which keys mean what.

local KEYS = {
  left = { "a", "left" },
  right = { "d", "right" },
  up = { "w", "up" },
  down = { "s", "down" },
  confirm = { "enter", "space" },
  pause = { "escape", "p" },
}

local controls = {}

---@param action string
function controls.pressed(action)
  for _, key in ipairs(KEYS[action]) do
    if ncs.input.pressed(key) then return true end
  end
  return false
end

local function held(action)
  for _, key in ipairs(KEYS[action]) do
    if ncs.input.down(key) then return 1 end
  end
  return 0
end

---Where the player wants to go, from -1 to 1 each way.
function controls.heading()
  return held("right") - held("left"), held("down") - held("up")
end

return controls
