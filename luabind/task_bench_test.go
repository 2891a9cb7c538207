package luabind

import (
	"fmt"
	"testing"
)

const taskRuns = 100_000

// taskWorld has taskRuns entities, with a run for each if the seconds are not "".
func taskWorld(b *testing.B, seconds string, compiled bool) (g *game, bytesPerRun float64) {
	g = newGame(b)
	g.options.NoCompile = !compiled
	script := `local C = ncs.component("C", { n = 0 }) local R = ncs.resource("R", { n = 0 })
		ncs.startup("entities", function() ncs.spawn_many(` + fmt.Sprint(taskRuns) + `, { C }) end)
`
	g.reload(script + `ncs.task("t", function() end)`)
	if seconds == "" {
		return g, 0
	}
	before := heapInUse()
	g.reload(script + `local t = ncs.task("t", function(e, damage)
			for round = 1, 1e9 do
				R.n = R.n + damage
				ncs.wait(` + seconds + `)
			end
		end)
		ncs.startup("runs", function() ncs.query{ C }:each(function(e) t:start_for(e, 2) end) end)`).step(3)
	return g, (float64(heapInUse()) - float64(before)) / taskRuns
}

// BenchmarkTasks times a tick. Its visit does the work of a waking run in an interpreted pass.
func BenchmarkTasks(b *testing.B) {
	for _, c := range []struct {
		name, seconds string
		compiled      bool
	}{{"no runs", "", true}, {"waiting", "1e9", true}, {"waking", "0", true}, {"waking interpreted", "0", false}, {"visit", "", false}} {
		b.Run(c.name, func(b *testing.B) {
			g, bytesPerRun := taskWorld(b, c.seconds, c.compiled)
			if c.name == "visit" {
				g.reload(`local C = ncs.component("C", { n = 0 }) local R = ncs.resource("R", { n = 0 })
					ncs.system("visit", { C }, function(e, c)
						c.n = c.n + 1
						if c.n <= 1e9 then R.n = R.n + 2 end
					end)`)
			}
			for b.Loop() {
				g.step(1)
			}
			b.ReportMetric(bytesPerRun, "B/run")
		})
	}
}
