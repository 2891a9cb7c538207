-- Hot calls of the string library take a path of their own. Both modes must reach one sum.
local SUBJECTS = { "", "a", "Hello, big World 42", "x=1, y=22", "^a(b", ("ab "):rep(2000), ("a"):rep(30) }
local PATTERNS = { "", "a", "%a+", "^%a", "(%a)=(%d+)", "()b", "%d*", "[", "(a", "%", ".-b", "a*a*a*a*b", "^a(", "%1" }
local FORMATS = { "%d", "%5.2f|%s", "%s%s", "100%% %-4d|", "%x %c", "%q", "%y", "%123d", "%d %d %d", "%", "%.3s %03i" }
local NUMBERS = { -3, -1, 0, 1, 2.5, 65, 1e300 }

local CALLS = {
  function(s, p, n) local r = s:sub(n) return r, s:sub(2, n), s:upper(), s:lower() end,
  function(s, p, n) local r = s:find(p) return r, (s:find(p, n)), (s:find(p, n, true)), (s:find(p, 1, false)) end,
  function(s, p, n) local r = s:match(p) return r, (s:match(p, n)) end,
  function(s, p, n) local r = s:gsub(p, "<%0>") return r, (s:gsub(p, "%2")) end,
  function(s, p, n) local all = 0 for found in s:gmatch(p) do all = all + #tostring(found) + 1 end return all end,
  function(s, p, n, format) local r = format:format(n, n) return r, (format:format(s, n)) end,
}

ncs.test("hot string calls give the interpreter's results and errors", function()
  local sum = 0
  local function add(...)
    for i = 1, select("#", ...) do
      local text = tostring((select(i, ...))):gsub("^.-%.lua:", "")
      for j = 1, math.min(#text, 60) do sum = (sum * 31 + text:byte(j) + #text) % 1000000007 end
    end
  end
  for _, call in ipairs(CALLS) do
    for i = 1, 700 do
      local s = SUBJECTS[i % 50 == 0 and 6 or i % 49 == 0 and 7 or i % 5 + 1]
      add(pcall(call, s, PATTERNS[i % #PATTERNS + 1], NUMBERS[math.floor(i / 3) % #NUMBERS + 1], FORMATS[i % #FORMATS + 1]))
    end
  end
  assert(sum == 880882403, sum)
end)
