package luabind

import "testing"

// sameWhenCompiled runs a script for some ticks with and without the compiler.
func sameWhenCompiled(t *testing.T, ticks int, source string) {
	t.Helper()
	compiled, interpreted := newGame(t), newGame(t)
	interpreted.options.NoCompile = true
	got, want := compiled.reload(source).step(ticks), interpreted.reload(source).step(ticks)
	if got.output.String() != want.output.String() || want.output.Len() == 0 {
		t.Errorf("compiled, it prints\n%s\ninterpreted,\n%s", &got.output, &want.output)
	}
	if got.world.Hash() != want.world.Hash() {
		t.Error("the hashes differ")
	}
}

func TestCountersBehaveAsFloats(t *testing.T) {
	sameWhenCompiled(t, 2, `
		local bounds = { 0, 1, -3, 7, 0.5, -2.25, 2^29 - 2, 2^29 + 1, -2^29 - 1, 2^31, 2^53 - 4, 2^63, 1/0, -1/0, 0/0 }
		local body = [[
			local first, last, sum, rounds = ...
			for i = first, last, STEP do
				local square = i * i
				sum = sum + square * square * i % 1009 + (i + 2^52 + 2^52) % 7 + math.min(1 / (i * -1), 3) + math.atan2(i * 0, -1) + (-i) % 3
				for j = i, i + 2 do
					if j < 2.5 or j == i + 1 or j >= 2^31 then sum = sum + 1 end
					rounds = rounds + 1
					if rounds > 30 then return sum end
				end
			end
			return sum]]
		ncs.system("count", function()
			for _, step in ipairs{ "1", "-1", "3", "0", "0.5", "2^29", "-2^29", "2^31", "last" } do
				local count = loadstring((body:gsub("STEP", step)))
				for _ = 1, 400 do count(1, 4, 0, 0) count(4, 1, 0, 0) end
				for _, first in ipairs(bounds) do
					for _, last in ipairs(bounds) do print(("%.17g"):format(count(first, last, 0, 0))) end
				end
			end
		end)`)
}

func TestLoopsOverCellsAgreeWithTheInterpreter(t *testing.T) {
	sameWhenCompiled(t, 2, `
		local layers = {}
		for i, default in ipairs{ 0, ncs.u8(0), ncs.i32(0), ncs.f32(0), 0, ncs.u8(0) } do
			layers[i] = ncs.cells("c" .. i, { width = 5 + i % 3, height = 4 + i % 2, default = default, wrap = i > 3 })
		end
		local kinds = ncs.cells("kinds", { width = 6, height = 5, default = ncs.enum("a", "b", "c") })
		local twins = ncs.cells("twins", { width = 6, height = 5, default = ncs.enum("a", "b", "c"), wrap = true })
		local other = ncs.cells("other", { width = 6, height = 5, default = ncs.enum("c", "a", "z"), wrap = true })
		local body = [[
			local a, b, c, kinds, twins, other = ...
			local weights = { a = 1, b = 2, c = 3 }
			return function(low, high)
				local sum, same, last = 0, 0, nil
				for y = ROWS do
					for x = COLUMNS do
						local here, up, kind = a:get(x, y), b:get(x, y - 1), kinds:get(x, y)
						sum = sum + (here or 7) + (up or 5) * 3 + (c:get(x + 1, y + 2) or 1) + (a:get(y, y) or 2) + (a:get(x / 2, y + 0.5) or 4)
						if here == up then same = same + 1 end
						if sum % 3 ~= 1 then same = same - 0.5 end
						if here and not (here / here <= 0.5) then same = same + 2 end
						if kind == twins:get(x, y + 1) then same = same + 1 end
						if kind == other:get(x - 1, y) or kind == "z" or kind == last then sum = sum + 1 end
						if here then a:set(x, y, math.random(0, 2)) a:add(x, y, 1) end
						if kind then
							sum, last = sum + weights[kind] + #kind, kind
							twins:set(x * 9, y, kind)
							kinds:set(x, y, sum % 2 == 0 and "b" or "c")
						end
					end
				end
				return sum, same, last
			end]]
		local spans = { "0, 3", "1, 4", "-2, 7", "6, -1, -1", "0, 9, 3", "low, high", "high, low, -2" }
		ncs.system("scan", function()
			for i, rows in ipairs(spans) do
				for j, columns in ipairs(spans) do
					local make = loadstring((body:gsub("ROWS", rows):gsub("COLUMNS", columns)))
					local scan = make(layers[i % 6 + 1], layers[j % 6 + 1], layers[(i + j) % 6 + 1], kinds, twins, other)
					for round = 1, 30 do print(scan(round % 5 - 2 - round % 7 * 2, round % 9 + (round % 11 == 0 and 0.5 or 0))) end
				end
			end
		end)`)
}

func TestLoopsOverNeighboursAgreeWithTheInterpreter(t *testing.T) {
	sameWhenCompiled(t, 3, `
		local Position, Mass = ncs.component("Position", { x = 0, y = 0 }), ncs.component("Mass", { kg = 1 })
		local space, kept = ncs.space("space", { Position, Mass, cell = 4, wrap = { 30, 30 } })
		ncs.startup("fill", function()
			for _ = 1, 200 do ncs.spawn(Position{ x = math.random() * 30, y = math.random() * 30 }, Mass) end
		end)
		local function weigh(x, y, depth)
			local total = 0
			for other, dx, dy, mass in space:near(x, y, 2) do
				mass.kg = (mass.kg + dx) % 3
				if mass.kg > 2.5 then break end
				total = total + mass.kg + dy + (depth > 0 and other % 3 == 0 and weigh(x + dx, y + dy, depth - 1) or 0)
			end
			return total
		end
		ncs.system("feed", { Position, Mass }, function(e, pos, mass)
			local before = kept and kept()
			kept = space:near(pos.x, pos.y, 1)
			if e % 2 == 0 then for _ in kept do mass.kg = mass.kg + 1 end end
			print(before, weigh(pos.x, pos.y, 5))
		end)
		ncs.system("outside", function() print(weigh(3, 3, 5)) end)`)
}
