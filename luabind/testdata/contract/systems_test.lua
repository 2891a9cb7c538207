local expect = require "expect"
local equal, fails = expect.equal, expect.fails

local log = {}
local function logger(text) return function() log[#log + 1] = text .. ncs.tick end end
local open, draws = false, {}

ncs.startup("first", logger "first")
ncs.startup("second", logger "second")
ncs.system("late", { after = "early" }, logger "late")
ncs.system("third", { every = 3, offset = 1 }, logger "third")
ncs.system("early", logger "early")
ncs.system("gated", { when = function() return open end, every = 2 }, logger "gated")
ncs.system("draw", function() draws[#draws + 1] = math.random(1e9) end)
ncs.system("draw again", function() draws[#draws + 1] = math.random(1e9) end)

local Tag = ncs.component("Tag")
ncs.system("tags", { Tag }, function(_, tag) equal(tostring(tag), "Tag{}") end)
local Nested = ncs.component("Nested")
ncs.system("steps", { Nested }, function() ncs.step() end)

local score = ncs.resource("score", { kills = 0 })
local size, same = ncs.param("size", 4), ncs.param("size", 4)

ncs.test("a test starts in an empty world, and startups run once, at tick 0", function()
  equal({ log, ncs.count(), ncs.tick, ncs.time }, { {}, 0, 0, 0 })
  ncs.start()
  ncs.start()
  equal(log, { "first0", "second0" })
end)

ncs.test("systems run in order, when they are due", function()
  ncs.step(4)
  equal(table.concat(log, " "), "third1 early1 late1 early2 late2 early3 late3 third4 early4 late4")
  equal({ ncs.tick, ncs.dt, ncs.time }, { 4, 1 / 60, 4 * (1 / 60) })
end)

ncs.test("when is asked only when the system is due", function()
  open = true
  ncs.step(3)
  equal(select(2, table.concat(log):gsub("gated", "")), 1)
end)

ncs.test("draws differ by system and by tick", function()
  ncs.step(2)
  local seen = {}
  for _, draw in ipairs(draws) do assert(not seen[draw]); seen[draw] = true end
  equal(#draws, 4)
end)

ncs.test("stats counts runs and visits", function()
  ncs.spawn_many(3, { Tag })
  ncs.step(2)
  local stats, byName = ncs.stats(), {}
  for _, system in ipairs(stats.systems) do byName[system.name] = system end
  equal({ stats.ticks, stats.entities, byName.tags.runs, byName.tags.visits, byName.gated.runs }, { 2, 3, 2, 6, 0 })
end)

ncs.test("only a test can step", function()
  ncs.spawn(Nested)
  fails("only the function of an ncs.test", ncs.step)
  fails("inside a pass", function() ncs.query{ Nested }:each(function() ncs.step() end) end)
end)

ncs.test("a resource is a plain table, and a parameter its default", function()
  equal({ score, getmetatable(score) == nil, size, same }, { { kills = 0 }, true, 4, 4 })
end)

ncs.test("read gives a file's text, within reach only", function()
  assert(ncs.read("expect.lua"):find("^%-%- Assertions"))
  fails("outside", ncs.read, "../../doc.go")
  fails("missing.txt", ncs.read, "missing.txt")
end)

ncs.test("stats has the hash of that moment, however it is reached", function()
  local hash, kept, whole, key = ncs.hash(), ncs.stats(), { ncs.stats() }, "hash"
  local function report() return ncs.stats() end
  local returned = report()
  local computed = ncs.stats()[key]
  local _, protected = pcall(ncs.stats)
  ncs.spawn(Tag)
  equal({ kept.hash, whole[1].hash, returned.hash, computed, protected.hash }, { hash, hash, hash, hash, hash })
  equal(ncs.stats().hash, ncs.hash())
end)

ncs.test("the clock is read-only", function()
  ncs.spawn_many(100, { Tag })
  local all = ncs.query{ Tag }
  fails("ncs.dt is read-only", function() ncs.dt = 1 end)
  fails("ncs.time is read-only", function() ncs.time = nil end)
  fails("ncs.tick is read-only", all.each, all, function() ncs.tick = ncs.tick + 1 end)
  fails("ncs.dt is read-only", all.each, all, function() ncs.dt = 2 end)
  equal({ ncs.tick, ncs.time, ncs.dt }, { 0, 0, 1 / 60 })
end)
