module("serialise", package.seeall)

local function literal(value)
  if type(value) == "string" then return ("%q"):format(value) end
  if type(value) ~= "number" then return tostring(value) end
  return value == math.huge and "1/0" or value == -math.huge and "-1/0" or value ~= value and "0/0" or ("%.17g"):format(value)
end

-- dump keeps sharing and cycles.
function dump(root)
  local names, lines, count = {}, { "local t = {}" }, 0
  local function visit(value)
    if type(value) ~= "table" then return literal(value) end
    if not names[value] then
      count = count + 1
      names[value] = "t[" .. count .. "]"
      table.insert(lines, names[value] .. " = {}")
      for key, item in next, value do
        table.insert(lines, ("%s[%s] = %s"):format(names[value], visit(key), visit(item)))
      end
    end
    return names[value]
  end
  local name = visit(root)
  return table.concat(lines, "\n") .. "\nreturn " .. name
end

function restore(text)
  local chunk, problem = loadstring(text, "=saved")
  if not chunk then return false, problem end
  return pcall(setfenv(chunk, {}))
end
