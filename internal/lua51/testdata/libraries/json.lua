local json = { null = setmetatable({}, { __tostring = function() return "null" end }) }

local escapes = { ['"'] = '\\"', ["\\"] = "\\\\", ["\n"] = "\\n", ["\t"] = "\\t" }
local unescapes = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t" }

function json.encode(value)
  if type(value) == "string" then
    return '"' .. value:gsub('[%c"\\]', function(c) return escapes[c] or ("\\u%04x"):format(c:byte()) end) .. '"'
  elseif type(value) == "number" then
    assert(value == value and math.abs(value) ~= math.huge, "number out of range")
    return ("%.14g"):format(value)
  elseif type(value) ~= "table" or value == json.null then
    return tostring(value)
  end
  local parts = {}
  if #value > 0 or next(value) == nil then
    for i, item in ipairs(value) do parts[i] = json.encode(item) end
    return "[" .. table.concat(parts, ",") .. "]"
  end
  for key, item in pairs(value) do parts[#parts + 1] = json.encode(key) .. ":" .. json.encode(item) end
  table.sort(parts)
  return "{" .. table.concat(parts, ",") .. "}"
end

local function utf8(code)
  if code < 0x80 then return string.char(code) end
  if code < 0x800 then return string.char(0xC0 + math.floor(code / 64), 0x80 + code % 64) end
  return string.char(0xE0 + math.floor(code / 4096), 0x80 + math.floor(code / 64) % 64, 0x80 + code % 64)
end

function json.decode(text)
  local at = 1
  local function take(pattern)
    local found, after = text:match("^%s*(" .. pattern .. ")()", at)
    at = after or at
    return found
  end
  local function need(pattern) return take(pattern) or error({ position = at }) end
  local function quoted()
    local parts = {}
    while true do
      local plain, stop, after = text:match('^([^"\\]*)(.?)()', at)
      parts[#parts + 1], at = plain, after
      if stop == '"' then return table.concat(parts) end
      local escape = need(".")
      parts[#parts + 1] = escape == "u" and utf8(tonumber(need("%x%x%x%x"), 16)) or unescapes[escape] or escape
    end
  end
  local function value()
    if take('"') then return quoted() end
    local result, open = {}, take("[%[{]")
    if not open then
      local word = need("[%w.+-]+")
      local constant = ({ ["true"] = true, ["false"] = false, null = json.null })[word]
      if constant ~= nil then return constant end
      return tonumber(word) or error({ position = at })
    end
    local close = open == "[" and "%]" or "}"
    if take(close) then return result end
    repeat
      local key = open == "{" and need('"') and quoted() or #result + 1
      result[key] = (open == "[" or need(":")) and value()
    until not take(",")
    return need(close) and result
  end
  return value()
end

return json
