-- A tokenizer, a parser that makes closures, memoising, a serialiser, wrapped text and a table of words.
local function tokens(text)
  local list, at = {}, 1
  while at <= #text do
    local c, word = text:byte(at), nil
    if c >= 48 and c <= 57 then word = text:match("^[%d.]+", at) list[#list + 1] = tonumber(word)
    elseif c ~= 32 then word = text:match("^%a+", at) or string.char(c) list[#list + 1] = word end
    at = at + #(word or " ")
  end
  return list
end

local OPERATORS = {
  ["+"] = { 1, function(p, q) return p + q end }, ["-"] = { 1, function(p, q) return p - q end },
  ["*"] = { 2, function(p, q) return p * q end }, ["%"] = { 2, function(p, q) return p % q end },
}
local function parse(list, least)
  local first, left = table.remove(list, 1), nil
  if first == "(" then
    left = parse(list, 1)
    if table.remove(list, 1) ~= ")" then error({ code = "bracket" }) end
  elseif type(first) == "number" then left = function() return first end
  else left = function(scope) return scope[first] end end
  while OPERATORS[list[1]] and OPERATORS[list[1]][1] >= least do
    local level, apply = unpack(OPERATORS[table.remove(list, 1)])
    local p, q = left, parse(list, level + 1)
    left = function(scope) return apply(p(scope), q(scope)) end
  end
  return left
end

local function memoise(f)
  local known = {}
  return function(...)
    local key = table.concat({ ... }, "|")
    if known[key] == nil then known[key] = f(...) end
    return known[key]
  end
end
local formula = memoise(function(text) return parse(tokens(text), 1) end)
local ways
ways = memoise(function(n, k) return (k == 0 or k == n) and 1 or ways(n - 1, k - 1) + ways(n - 1, k) end)

local function serialise(v, out)
  if type(v) ~= "table" then out[#out + 1] = type(v) == "string" and ("%q"):format(v) or tostring(v) return out end
  local keys = {}
  for key in pairs(v) do keys[#keys + 1] = key end
  table.sort(keys, function(p, q) if type(p) == type(q) then return p < q end return type(p) < type(q) end)
  out[#out + 1] = "{"
  for _, key in ipairs(keys) do
    out[#out + 1] = "["
    table.insert(serialise(key, out), "]=")
    table.insert(serialise(v[key], out), ",")
  end
  out[#out + 1] = "}"
  return out
end

local LINES = { "You owe {gold * 2 + 1.5} coins, {name}.", "A {(level + 3) * (gold % 7 - 2)} step march", "Odds of one in {odds}", "Broken {(gold + 1}", "{name + 1}" }
local hero, counts, text = setmetatable({ name = "traveller", bag = { 1, { true } } }, { __index = { level = 2 } }), {}, ""
for day = 1, 120 do
  hero.gold, hero.odds, hero.level = day * 13 % 50, ways(day % 30 + 4, 4), day % 4 == 0 and day or nil
  local ok, line = pcall(string.gsub, LINES[day % #LINES + 1], "{(.-)}", function(source) return formula(source)(hero) end)
  text = text .. (ok and line or type(line) == "table" and line.code or "fault") .. " "
  hero.bag = loadstring("return " .. table.concat(serialise({ day % 2 == 0, last = hero.bag[1], { hero.name:upper(), day / 8 } }, {})))()
end

local width = 0
for word in text:gmatch("%S+") do
  counts[word:lower()] = (counts[word:lower()] or 0) + 1
  if width + #word > 70 then io.write("\n") width = 0 end
  io.write(word, " ")
  width = width + #word + 1
end
print(table.concat(serialise({ counts, hero }, {})))
