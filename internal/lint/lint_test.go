package lint_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lint"
	"github.com/ncsrun/ncs/internal/lua51"
)

const fakeAPI = `local function nothing() end
ncs = { system = nothing, startup = nothing, shutdown = nothing, test = nothing, get = nothing, spawn_many = nothing,
  resource = function(_, t) return t end }
Position, Health, moving = {}, {}, {}`

// expect runs main.lua, which may require lib, and compares a check's findings
// with the comments of the form `--! part of the message`.
func expect(t *testing.T, main, library string, check func(*lua51.State, lua.LValue) []lint.Finding) {
	t.Helper()
	s := lua51.New(lua51.Options{FS: fstest.MapFS{"main.lua": {Data: []byte(main)}, "lib.lua": {Data: []byte(library)}}})
	defer s.Close()
	api, _ := s.Call(s.L.GetGlobal("loadstring"), lua.LString(fakeAPI))
	if _, err := s.Call(api); err != nil {
		t.Fatal(err)
	}
	result, err := s.Call(s.L.GetGlobal("dofile"), lua.LString("main.lua"))
	if err != nil {
		t.Fatal(err)
	}
	findings := check(s, result)
	for _, file := range s.Files() {
		for i, line := range strings.Split(file.Text, "\n") {
			_, want, expected := strings.Cut(line, "--! ")
			found := slices.IndexFunc(findings, func(f lint.Finding) bool {
				return strings.HasPrefix(f.String(), fmt.Sprintf("%s:%d: ", file.Name, i+1)) && strings.Contains(f.Message, want)
			})
			if expected && found < 0 {
				t.Errorf("missed: %s", line)
			} else if expected {
				findings = slices.Delete(findings, found, found+1)
			}
		}
	}
	for _, finding := range findings {
		t.Errorf("false alarm: %v", finding)
	}
}

func undefined(s *lua51.State, _ lua.LValue) []lint.Finding { return lint.UndefinedGlobals(s) }
func changed(s *lua51.State, _ lua.LValue) []lint.Finding   { return lint.ChangedVariables(s, nil) }

func TestUndefinedGlobals(t *testing.T) {
	expect(t, `require "lib"
local speed, game_over = 1, false
_G.exported = 1
function later() made_later = true end
local object = {}
function object:method(a, ...)
  print(self, a, arg, speed, exported, made_later, from_library, ncs)
  print(sped) --! undefined global "sped" (did you mean "speed"?)
  pirnt(1) --! did you mean "print"
  print(nowhere) --! undefined global "nowhere"
  helper() --! on line 22 is not in scope
  if jit then jit.off() end
  if DEBUG or type(love) == "table" or bit32 ~= nil then print(DEBUG, love, bit32) end
  if game_ovr then end --! did you mean "game_over"
  for i = 1, 2 do local inner = i end
  print(inner) --! on line 15 is not in scope
  repeat local done = true until done
  print(math.flor(1)) --! math has no field "flor" (did you mean "floor"?)
  print(os.time()) --! --allow-io
  print((table.unpack or unpack)({}), math.clamp)
end
local function helper() end
function math.clamp() end
print(unset_at_the_top)`, `from_library = 1
local function save() return io.open(missing) end --! undefined global "missing"`, undefined)
}

func TestNilsAtTheTopLevel(t *testing.T) {
	expect(t, `require "lib"
local busy, utf8, unpack = {}, utf8, unpack or nowhere
ncs.system("a", { Position, arena = bussy }) --! "bussy" is nil here (did you mean "busy"?)
ncs.system("b", { Position, without = { Dead } }) --! on line 11 is not in scope
ncs.system("c", { Position, Velocity }) --! "Velocity" is nil here
ncs.system("d", { with = Late }) --! "Late" is nil here (it is first assigned on line 12)
local spec = { Position, arena = buzy } --! did you mean "busy"
ncs.system("e", { from_library, sample = SAMPLE or 1, when = DEBUG and print })
ncs.system("f", { Position }, function() return Late, inside end)
local compatible = { bit = bit, jit = jit }
local Dead = {}
Late = {}
ncs.system("g", { Late, Dead })`, `from_library = 1`,
		func(s *lua51.State, _ lua.LValue) []lint.Finding { return lint.NilsAtTheTopLevel(s) })
}

func TestNilsInCodeThatNeedNotRun(t *testing.T) {
	expect(t, `local wanted, args, busy = false, {}, {}
if wanted then require "extra" ncs.system("a", { Extra }) end
local _ = wanted and ncs.system("b", { Extra })
for i = 1, 2 do
  if i == 2 then ncs.system("c", { Second }) else Second = {} end
end
if wanted then ncs.system("d", { arena = bussy }) end --! did you mean "busy"
local kept = { arg = arg }
ncs.system("e", { Velocity }) --! "Velocity" is nil here
if not wanted then return end
ncs.system("f", { Extra })`, "",
		func(s *lua51.State, _ lua.LValue) []lint.Finding { return lint.NilsAtTheTopLevel(s) })
}

func TestGlobalsThatTheTreesDoNotShow(t *testing.T) {
	expect(t, `local count
function define(name) _G[name] = 1 end
function use()
  print(defined_by_name)
  print(cuont) --! did you mean "count"
end`, "", undefined)
	expect(t, `require "lib"`, `module(...) function f() return _NAME end`, undefined)
}

func TestChangedVariables(t *testing.T) {
	expect(t, `local lib = require "lib"
local score = ncs.resource("score", { kills = 0 })
local frames, player, tested, closing = 0
local log, config, grid, names, queue = {}, { limits = { top = 1 } }, {}, {}, {}
local holder, aliases = { score = score }, {}
aliases[1] = score
for y = 1, 2 do grid[y] = {} end
local function define(name) names[#names + 1] = name end
define("only at the top level")
local function note(text) table.insert(log, text) end --! the table in file-level local "log" changes
local handlers = { idle = function() queue[1] = 1 end } --! "queue"
local made, ticks = 0, 0
local function factory() made = made + 1 return function() ticks = ticks + 1 end end --! "ticks"
ncs.system("made", factory())
ncs.startup("start", function() player = 1 end) --! file-level local "player" changes at run time, and a reload would reset it
ncs.system("tick", { when = function() asked = true end }, function(e, pos) --! global "asked"
  frames = frames + 1 --! "frames"
  frames = 0
  config.limits.top = 2 --! "config"
  grid[1][e] = true --! "grid"
  score.kills, holder.score.kills, aliases[1].kills, pos.x = 1, 1, 1, 1
  local log, sum = {}, 0
  log[1] = names[1]
  table.sort(log, function() sum = sum + 1 end)
  note("x")
  handlers[pos.state]()
  lib.bump()
end)
ncs.test("t", function() tested = true end)
ncs.shutdown("s", function() closing = true end)`, `local M, calls, setting = {}, 0
function M.bump() calls = calls + 1 end --! "calls"
function M.configure(value) setting = value end
return M`, changed)
}

func TestFields(t *testing.T) {
	position := &lint.Shape{Name: "Position", Fields: []string{"x", "y"}}
	health := &lint.Shape{Name: "Health", Fields: []string{"points"}}
	check := func(s *lua51.State, result lua.LValue) []lint.Finding {
		views := map[lua.LValue]*lint.Shape{s.L.GetGlobal("Position"): position, s.L.GetGlobal("Health"): health}
		shapes := map[lua.LValue]*lint.Shape{
			s.L.GetGlobal("ncs"): {
				Name: "ncs", Fields: []string{"dt", "get", "spawn_many"},
				Call: func(field string, arguments []lua.LValue) (call lint.Call) {
					switch field {
					case "get":
						call.Results = []*lint.Shape{views[arguments[1]]}
					case "spawn_many":
						call.Callback = []*lint.Shape{nil, nil, views[s.L.GetTable(arguments[1], lua.LNumber(1))]}
					}
					return call
				},
			},
			s.L.GetGlobal("moving"): {
				Name: "the arena", Fields: []string{"iter", "contains"},
				Call: func(string, []lua.LValue) lint.Call { return lint.Call{Results: []*lint.Shape{nil, health}} },
			},
		}
		entry := lint.Entry{Function: result.(*lua.LFunction), Parameters: []*lint.Shape{nil, position, health, position}}
		return lint.Fields(s, []lint.Entry{entry}, func(v lua.LValue) *lint.Shape { return shapes[v] })
	}
	expect(t, `local lib, arena = require "lib", moving
local function length(v) return v.x + v.why end --! Position has no field "why"
local function either(kind, v) if kind == 1 then return v.x end return v.points end
local function forever(v) return forever(v) + v.deep end --! "deep"
return function(e, pos, hp, replaced)
  pos.x = pos.y * ncs.dt + e.anything
  pos.z = 1 --! Position has no field "z"
  hp.pionts = 0 --! (did you mean "points"?)
  print(ncs.td) --! ncs has no field "td" (did you mean "dt"?)
  arena:kontains(e) --! the arena has no field "kontains"
  local alias = pos
  print(alias.w) --! "w"
  do local pos = {} print(pos.free) end
  replaced = {} print(replaced.free)
  print(length(pos), either(1, pos), either(2, hp), forever(pos), lib.heal(hp), lib:hurt(hp))
  local function inner(v) return v.nested + inner(v) end --! Health has no field "nested"
  inner(hp)
  print(function(hp) return hp.free + pos.captured end) --! "captured"
  local other = ncs.get(e, Health)
  print(other.x) --! Health has no field "x"
  for _, view in arena:iter() do print(view.y) end --! Health has no field "y"
  ncs.spawn_many(9, { Position{ x = 1 } }, function(e, i, p) p.points = i.free end) --! Position has no field "points"
end`, `local M = {}
function M.heal(h) if h then h.point = 1 end end --! Health has no field "point"
function M:hurt(h) h.armour = self.free end --! "armour"
return M`, check)
}

func TestNeverReading(t *testing.T) {
	expect(t, `local function use() end
local function f(key)
  use(ncs.stats().ticks) --! unread
  local s = ncs.stats() --! unread
  use(s.ticks, s.arenas[1].hash)
  use(ncs.stats().hash)
  use(ncs.stats())
  use(ncs.stats()[key])
  use(ncs.stats().ticks, ncs.stats()) --! unread
  local passed = ncs.stats()
  local captured = ncs.stats()
  local receiver = ncs.stats()
  use(passed, receiver:method(), function() return captured.hash end)
  for _ in ncs.stats() do end
  return ncs.stats()
end`, "", func(s *lua51.State, _ lua.LValue) (findings []lint.Finding) {
		for call, unread := range lint.NeverReading(s, "stats", "hash") {
			if unread {
				findings = append(findings, lint.Finding{File: "main.lua", Line: call.Line(), Message: "unread"})
			}
		}
		return findings
	})
}
