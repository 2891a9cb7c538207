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
		local bounds = { 0, 1, -3, 7, 0.5, -2.25, 2^30 - 2, 2^30 + 1, -2^30 - 1, 2^31, 2^53 - 4, 2^63, 1/0, -1/0, 0/0 }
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
			for _, step in ipairs{ "1", "-1", "3", "0", "0.5", "2^30", "-2^30", "2^31", "last" } do
				local count = loadstring((body:gsub("STEP", step)))
				for _ = 1, 400 do count(1, 4, 0, 0) count(4, 1, 0, 0) end
				for _, first in ipairs(bounds) do
					for _, last in ipairs(bounds) do print(("%.17g"):format(count(first, last, 0, 0))) end
				end
			end
		end)`)
}
