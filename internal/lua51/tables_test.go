package lua51_test

import (
	"runtime"
	"testing"

	"github.com/ncsrun/ncs/internal/lua51"
)

func TestTablesCostWhatTheyHold(t *testing.T) {
	const few = 200_000
	for code, most := range map[string]int64{
		"for i = 1, 20 do t[i * 250 * 4096 + 7] = true end":                       few,
		"for bit = 0, 31 do t[2 ^ bit] = bit end":                                 few,
		"for i = 1, 2e5 do t[i] = i t[i - 8] = nil end":                           few,
		"t[6e7] = 1 for i = 1, 2e5 do t[i] = i t[i - 8] = nil end":                few,
		"for i = 1, 5e4 do t['k' .. i] = i t['k' .. i - 8] = nil end":             2 * few,
		"for i = 1, 1e5 do t[i] = i end while table.remove(t) do end":             few,
		"for i = 1, 1e5 do t[i] = i end while next(t) do t[next(t)] = nil end":    few,
		"for i = 1, 1e4 do local o = {} o.x = i o.y = i t[i] = o end":             900 * 1e4,
		"for i = 1, 1e4 do t[i] = { x = i, y = i } end":                           900 * 1e4,
		"for i = 1, 1e4 do t[i] = { i, math.abs(i) } end":                         200 * 1e4,
		"for i = 1, 1e4 do local o = {} o[1] = i t[i] = o end":                    250 * 1e4,
		"for i = 1, 1e4 do local o = setmetatable({}, t) o[6e7] = i t[i] = o end": 1000 * 1e4,
	} {
		s := open(t, lua51.Options{})
		before := liveBytes()
		table := s.mustRun(t, "local t = {} "+code+" return t")
		if used := liveBytes() - before; used > most {
			t.Errorf("%s: %d bytes", code, used)
		}
		runtime.KeepAlive(table)
	}
}
