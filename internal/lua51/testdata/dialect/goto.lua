local function values(functions)
  local got = {}
  for i, f in ipairs(functions) do got[i] = f() end
  return table.concat(got, " ")
end

-- A jump closes the locals it leaves, and no others.
local total, kept = 0, {}
local function add(n) total = total + n end
for i = 1, 3 do
  local outer = i
  kept[#kept + 1] = function() return outer end
  for _, j in next, { 1, 2 } do
    local inner = i * 10 + j
    kept[#kept + 1] = function() return inner end
    if j == 1 then goto continue end
  end
  ::continue::
  local a, b, c, d, e, f, g, h = 0, 0, 0, 0, 0, 0, 0, 0
  outer = -outer
  add(1)
end
assert(total == 3 and values(kept) == "-1 11 -2 21 -3 31", values(kept))

local function backwards(...)
  local made, n = {}, 0
  local function count() return n end
  ::again::
  local fresh = n
  made[#made + 1] = function() return fresh end
  n = n + 1
  if count() < 3 then goto again end
  return values(made)
end
assert(backwards() == "0 1 2")

local odd = {}
for i = 1, 5 do
  if i % 2 == 0 then goto continue end
  local v = i
  odd[#odd + 1] = function() return v end
  ::continue::
end
assert(values(odd) == "1 3 5")

for source, problem in pairs{
  ["\ngoto nowhere"] = "s:2: no visible label 'nowhere' for goto",
  ["::a:: local f = function() goto a end"] = "s:1: no visible label 'a' for goto",
  ["goto a\nlocal x ::a:: print(x)"] = "s:1: <goto a> jumps into the scope of local 'x'",
  ["repeat goto a local x ::a:: until x"] = "s:1: <goto a> jumps into the scope of local 'x'",
  ["::a::\n::a::"] = "s:2: label 'a' already defined on line 1",
} do
  local _, got = loadstring(source, "=s")
  assert(got == problem, got)
end
