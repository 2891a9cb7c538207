local function edited(f, size)
  return function(...)
    local t = { unpack({ "a", "b", "c" }, 1, size) }
    return { f(t, ...) }, t
  end
end
local positions = { -2, 0, 1, 2, 3, 4, 6, 1.5, "2", "x" }
for _, size in ipairs{ 0, 3 } do
  each(edited(table.insert, size), positions, { "new" })
  each(edited(table.insert, size), { "end", false })
  each(edited(table.remove, size), positions)
  try(edited(table.remove, size))
  try(edited(table.insert, size))
  try(edited(table.insert, size), 1, 2, 3)
  each(edited(table.concat, size), { "", ", ", 1 }, { 0, 1, 2, 4 }, { 0, 1, 3, 4 })
end
for _, name in ipairs{ "concat", "getn", "maxn", "remove", "sort", "setn", "foreach", "foreachi" } do
  try(table[name])
  each(table[name], { 1, {}, { 0.1 + 0.2, 2 }, { [7.5] = 1, [-9] = 1 }, { {} } })
end
lines[[
local t = { "b", "a", "C", "", "ab" } table.sort(t) return t
local t = {} for i = 1, 100 do t[i] = i * 37 % 101 end table.sort(t, function(a, b) return a > b end) return table.concat(t, " ")
table.sort({ {}, {} })
table.sort({ 1, 2 }, 3)
local m = { __lt = function(a, b) return a[1] < b[1] end } local t = { setmetatable({ 2 }, m), setmetatable({ 1 }, m) } table.sort(t) return t
return table.foreach({ a = 1 }, function(k, v) return k .. v end), table.foreachi({ 5, 6 }, function(i, v) if i == 2 then return v end end)
local t = {} for i = 1, 100 do t[i] = i end for i = 100, 41, -1 do t[i] = nil end table.insert(t, "x") return #t, t[41], table.remove(t), #t
local t = { 1, 2, 3 } for i = 1, 3 do t[i] = nil end t[#t + 1] = "x" return t, #t
local t = setmetatable({}, { __newindex = error, __index = error }) table.insert(t, 1) return table.concat(t), table.remove(t)
local t = { [2e6] = "a" } t[2 ^ 21], t[1e9] = "b", "c" return t, t[2e6], t[2e6 + 1]
return #{ 1, nil, 3 }, #{ nil }, #{ 1, 2, nil }, #{ nil, nil, 3 }, #{ n = 1 }
return #setmetatable({ 1 }, { __len = function() return 9 end })
]]
