local Object = { name = "Object" }
Object.__index = Object

function Object:init() end

function Object:extend(name)
  local class = {}
  for key, value in pairs(self) do
    if key:find("^__") then class[key] = value end
  end
  class.__index, class.super, class.name = class, self, name
  return setmetatable(class, self)
end

function Object:is(class)
  local ancestor = getmetatable(self)
  while ancestor and ancestor ~= class do ancestor = getmetatable(ancestor) end
  return ancestor ~= nil
end

function Object:__call(...)
  local instance = setmetatable({}, self)
  instance:init(...)
  return instance
end

function Object:__tostring() return "instance of " .. self.name end

return Object
