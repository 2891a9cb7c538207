local function all(subject, pattern)
  local found = {}
  for a, b in subject:gmatch(pattern) do found[#found + 1] = tostring(a) .. "/" .. tostring(b) end
  return table.concat(found, " ")
end
local function everyWay(subject, pattern)
  try(string.find, subject, pattern)
  try(string.match, subject, pattern)
  try(string.gsub, subject, pattern, "<%0%1%%>")
  try(function(...) return (all(...)) end, subject, pattern)
end

local bytes = {}
for i = 0, 255 do bytes[#bytes + 1] = string.char(i) end
for class in ("acdlpsuwxzACDLPSUWXZgy.%"):gmatch(".") do
  try(function() return table.concat(bytes):gsub("%" .. class, "") end)
end

for _, pattern in ipairs{ "%b()", "%b''", "%f[%w]%w+", "%f[%W]", "%f[%z]", "(%a)%1", "[]]", "[^]]+", "[a-]", "[%a-z]", "[a-c-e]+", "[%]]",
  "^(.-)%s*$", "((a)(b))", "()", "a^", "$a", "^^", "[", "[^", "[a", "%", "(", "(a", "a)", "%b", "%b(", "%f", "%fa", "%1", "(a%1)", "%0" } do
  for _, subject in ipairs{ "", "aab (b(c)) 'x' ]-e ", "^a$a", "((" } do everyWay(subject, pattern) end
end

-- Random patterns, from a generator that both interpreters compute alike.
local state = 1
local function pick(choices)
  state = state * 16807 % 2147483647
  return choices[state % #choices + 1]
end
local items = { "a", "b", ".", "%a", "%d", "[ab]", "[^a]", "(a*)", "(.-)", "(%d?)", "()", "%1", "%bab", "%f[b]", "*", "+", "-", "?", "^", "$" }
for _ = 1, 1500 do
  local pattern, subject = "", ""
  for _ = 1, pick{ 1, 2, 3, 4, 5 } do pattern = pattern .. pick(items) end
  for _ = 1, pick{ 0, 2, 4, 7 } do subject = subject .. pick{ "a", "a", "b", "1", " " } end
  everyWay(subject, pattern)
end
