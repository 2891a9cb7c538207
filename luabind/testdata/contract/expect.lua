-- Assertions for the tests in this folder.
local expect = {}

local function show(value)
  if type(value) ~= "table" then return type(value) == "string" and ("%q"):format(value) or tostring(value) end
  local parts = {}
  for key, item in pairs(value) do parts[#parts + 1] = tostring(key) .. "=" .. show(item) end
  table.sort(parts)
  return "{" .. table.concat(parts, ",") .. "}"
end

-- Compares by content, at any depth.
function expect.equal(got, want)
  if show(got) ~= show(want) or type(got) == "number" and got ~= want then
    error(("got %s, want %s"):format(show(got), show(want)), 2)
  end
end

function expect.fails(text, fn, ...)
  local ok, message = pcall(fn, ...)
  if ok then error("no error, want " .. text, 2) end
  if not tostring(message):find(text, 1, true) then error(("got the error %q, want %q"):format(message, text), 2) end
end

-- The first values that an iterator gives, in its order.
function expect.list(...)
  local items = {}
  for item in ... do items[#items + 1] = item end
  return items
end

function expect.sorted(...)
  local items = expect.list(...)
  table.sort(items)
  return items
end

return expect
