-- table.sort is stable, and survives an order function that is not one.
local t = {}
for i = 1, 200 do t[i] = { key = i * 7 % 5, arrival = i } end
table.sort(t, function(a, b) return a.key < b.key end)
for i = 2, #t do assert(t[i - 1].key < t[i].key or t[i - 1].arrival < t[i].arrival) end
table.sort(t, function() return true end)
assert(#t == 200)

-- pairs goes through the array, then other keys in order of arrival.
local keys = {}
for k in pairs{ z = 1, "first", a = 1, [0.5] = 1, "second" } do keys[#keys + 1] = k end
assert(table.concat(keys, " ") == "1 2 z a 0.5")
assert(next(math) == "abs" and next(_G) == "_G")

-- Printed addresses are the same in every run.
assert(tostring(t) == "table: 0x00000001" and tostring(print) == "function: 0x00000002" and tostring(t) == "table: 0x00000001")
