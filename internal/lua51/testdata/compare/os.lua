local moments = { 0, 86400 * 45 + 3600 * 15, 951782400, 1072915199, 1104537600, 1230768000, 1719835507.9, -86400, "60" }
for directive in ("aAbBcCdDeFgGhHIjklmMnpPrRsStTuUVwWxXyYzZ%qQ"):gmatch(".") do
  -- C's %s takes even a universal time for a local one.
  each(os.date, { (directive == "s" and "%" or "!%") .. directive }, moments)
end
each(os.date, { "!*t", "*t", "%c", "%H %Z", "!", "", "!%", "!at %d%%, 2006 Jan", "!*tail", 7, true }, { 0, 1719835507, "x" })
show(type(os.date()), type(os.date(nil)), type(os.date("*t", nil)), type(os.time()), type(os.time(nil)))
each(os.time, {
  { year = 2024, month = 2, day = 29 }, { year = 2024, month = 14, day = -3, hour = 25, min = 61, sec = -1 },
  { year = "2001", month = "09", day = "09", hour = 1.9 }, { year = 2024, month = 1, day = 1, isdst = false },
  { year = 2024, month = 7, day = 1, isdst = true }, { year = 2024, month = 1 }, { day = 1 }, {}, 5,
})
show(os.time(os.date("*t", 1719835507)))
each(os.difftime, { 10, 10.9, "3" }, { 4, -0.5, false })
try(os.difftime, 5)
try(os.difftime)
each(os.getenv, { "PATH", "NO_SUCH_VARIABLE", 1, {} })
each(os.setlocale, { "C", "POSIX", "xx_YY" }, { "all", "time", "none" })
try(os.setlocale)
each(os.execute, { "exit 0", "exit 3", "kill -9 $$", {} })
try(os.execute)

local name = os.tmpname()
show(name ~= os.getenv("HOME"), os.rename(name, name .. "2"), os.remove(name .. "2"))
each(os.remove, { "/no/such/file", true })
each(os.rename, { "/no/such/file" }, { "/no/other", true })
