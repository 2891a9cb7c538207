local expect = require "expect"
local equal, fails = expect.equal, expect.fails

local Other = ncs.component("Other", { n = 0 })
local Tag = ncs.component("Tag")

for _, storage in ipairs{ "table", "sparse" } do
  local C = ncs.component("C " .. storage, { n = 0, list = {} }, { storage = storage })
  local seen, held, requeue = {}, false, false
  local function watch(name, spec, body)
    ncs.system(name .. storage, spec, function(e, ...)
      seen[name] = seen[name] or {}
      table.insert(seen[name], e)
      if body then body(e, ...) end
    end)
  end
  watch("added", { added = C })
  watch("changed", { changed = C })
  watch("both", { changed = { C, Other } })
  watch("either", { changed_any = { C, Other }, with = C })
  watch("slow", { changed = C, every = 3 })
  watch("held", { changed = C, when = function() return not held end })
  watch("writer", { C, changed = C, with = Tag }, function(e, c)
    c.n = c.n + 1
    if requeue then ncs.add(e, C{ n = 0 }) end
  end)

  local function step()
    seen = {}
    ncs.step()
    return seen
  end
  local function test(name, body) ncs.test(name .. " (" .. storage .. ")", body) end

  test("a first run sees everything, and the next nothing", function()
    local e = ncs.spawn(C)
    equal(step(), { added = { e }, changed = { e }, either = { e }, held = { e } })
    equal(step(), {})
    equal(step(), { slow = { e } })
  end)

  test("assigning the same value counts, and editing a table in place does not", function()
    local a, b = ncs.spawn(C), ncs.spawn(C)
    step()
    ncs.get(a, C).n = 0
    ncs.get(b, C).list[1] = true
    equal({ step().changed, seen.added }, { { a } })
  end)

  test("a move between archetypes is no change, and adding again is", function()
    local e = ncs.spawn(C)
    step()
    ncs.add(e, Other)
    equal(step(), { either = { e } })
    ncs.remove(e, C)
    ncs.add(e, C, Other{ n = 1 })
    equal({ step().added, seen.both }, { { e }, { e } })
  end)

  test("a system's own field writes do not count, and its queued changes do", function()
    local e = ncs.spawn(C, Tag)
    equal(step().writer, { e })
    equal({ step().changed, seen.writer }, { { e } })
    requeue, ncs.get(e, C).n = true, 5
    step()
    equal(step().writer, { e })
  end)

  test("changed keeps counting while a system is held back", function()
    local e = ncs.spawn(C)
    step()
    held, ncs.get(e, C).n = true, 1
    ncs.step(2)
    held = false
    equal(step().held, { e })
  end)
end
