local positions = { -10, -3, -1, 0, 1, 2, 3, 4, 10, 1.9, "2" }
each(string.sub, { "", "abc", 1234 }, positions, positions)
each(string.byte, { "", "abc" }, positions, positions)
each(string.byte, { "", "\200b" }, positions)
each(string.find, { "", "abcb" }, { "", "b", "b?", "^b", "$" }, positions)
each(string.match, { "abcb" }, { "b()", "^.", "" }, positions)
each(string.char, { 0, 65, 255, 256, -1, 65.9, "66", "x" })
each(string.rep, { "", "ab", 1 }, { -1, 0, 1, 3, 2.9, "x" })
for _, name in ipairs{ "len", "lower", "upper", "reverse" } do
  each(string[name], { "", "aBc@[`{1", "\200\233\0z", 1.5, {} })
  try(string[name])
end
local integers = { 0, 1, -1, 42, 3.9, -3.9, 2 ^ 31, 2 ^ 53, "7", "x" }
each(string.format, { "%d", "%5d", "%-5d|", "%05d", "%+d", "% d", "%.3d", "%8.3d", "%08.3d", "%.0d", "%i", "%+05d" }, integers)
each(string.format, { "%u", "%x", "%X", "%#x", "%#X", "%#08x", "%o", "%#o", "%#.0o", "%.4x", "%+x" }, { 0, 8, 255, 2 ^ 40, 2 ^ 63, -1 })
each(string.format, { "%f", "%.0f", "%#.0f", "%10.3f", "%-10.2f|", "%010.2f", "%+.1f", "%e", "%.2E", "%#.0e", "%g", "%G", "%.0g", "%.3g",
  "%.10g", "%.17g", "%#g", "%#.3g", "% g", "%.99f" },
  { 0, 1, -1.5, 0.5, 2.5, 100, 100000, 1e6, 123456789, 0.0001, 0.00001234, 99999.95, 1e100, 0.1, 1 / 0, -1 / 0 })
each(string.format, { "%s", "%5s", "%-5s|", "%.2s", "%5.1s", "%q", "%05s" }, { "", "abc", "é", 'q"\\\r\n', 1.5, true, {} })
each(string.format, { "%c", "%3c", "%", "%y", "%ld", "%123d", "%1.123f", "%------d", "%%%d%%", "%d %d", "plain", "%*d" }, { 65 })
lines[[
return ("a.b"):find(".", 1, true)
return ("%q"):format("\0001\200")
return string.char(), string.gfind("a", "a")()
("x"):rep({})
("x"):nothing()
return ("abc"):gsub("%w", "%")
return ("abc"):gsub("%w", "%2")
return ("abc"):gsub("%w", { a = 1, b = true })
return ("abc"):gsub("%w", { a = 1, b = false })
return ("abc"):gsub("(%w)()", function(c, i) if i > 2 then return c .. i end end)
return ("abc"):gsub("%w", setmetatable({}, { __index = function(_, k) return k:upper() end }))
return ("abc"):gsub("%w", true)
return ("a"):rep(40):match(("(a)"):rep(33))
return #("a"):rep(300000):match("^(.-)$"), #("a"):rep(300000):match(".*")
]]
each(function(n) return ("abab"):gsub("", "-", n) end, { -1, 0, 1, 3, 9 })
