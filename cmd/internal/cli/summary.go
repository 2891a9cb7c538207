package cli

import (
	"fmt"
	"slices"
	"time"

	"github.com/ncsrun/ncs/cmd/internal/console"
	"github.com/ncsrun/ncs/internal/quantity"
	"github.com/ncsrun/ncs/runtime"
)

// summary is the table shown at the end of a run.
func summary(palette console.Palette, report runtime.Report) string {
	times := report.TickTimes
	text := fmt.Sprintf("\n%s, %s, %s, %s\ntick: median %s, 99th percentile %s, worst %s (%s, SIMD %s)\n\n",
		counted(report.Ticks, "tick", "ticks"), counted(report.Entities, "entity", "entities"),
		counted(report.Archetypes, "archetype", "archetypes"), counted(report.ArchetypeMoves, "archetype move", "archetype moves"),
		quantity.Duration(times.P50), quantity.Duration(times.P99), quantity.Duration(times.Max),
		counted(report.Threads, "thread", "threads"), report.SIMD)
	if report.Fallback != "" {
		text += report.Fallback + "\n\n"
	}

	var rows [][]string
	for i, system := range slices.Concat(report.Systems, report.Startups) {
		mode, median, perVisit := system.Mode, "-", "-"
		if system.Runs > 0 {
			median = quantity.Duration(system.P50)
		}
		share := percent(system.Total, times.Total)
		if i >= len(report.Systems) {
			system.Name, share = "startup "+system.Name, "-"
		}
		if system.Suspended {
			mode += " (suspended)"
		}
		if each := float64(system.Total) / float64(system.Visits); system.Visits > 0 {
			if perVisit = quantity.Duration(time.Duration(each)); each < 100 {
				perVisit = fmt.Sprintf("%.1f ns", each)
			}
		}
		rows = append(rows, []string{
			system.Name, mode, quantity.Count(system.Runs), quantity.Count(system.Visits), quantity.Count(system.SideExits),
			median, perVisit, percent(system.Interpreted, system.Total), share,
		})
	}
	text += palette.Table("llrrrrrrr", []string{"system", "mode", "runs", "visits", "side exits", "median", "per visit", "interpreted", "share"}, rows)
	if len(report.Arenas) == 0 {
		return text
	}

	rows = nil
	for _, arena := range report.Arenas {
		row := []string{arena.Name}
		for _, figure := range []int{arena.Count, arena.Hot, arena.Warm, arena.Fallback, arena.Peak, arena.Overflows, arena.Rejected} {
			row = append(row, quantity.Count(figure))
		}
		rows = append(rows, append(row, quantity.Bytes(arena.Bytes), quantity.Count(arena.InPlace)))
	}
	return text + "\n\n" + palette.Table("lrrrrrrrrr", []string{"arena", "members", "hot", "warm", "fallback", "peak", "overflows", "rejected", "memory", "in place"}, rows)
}

func percent(part, whole time.Duration) string {
	return fmt.Sprintf("%.0f%%", 100*float64(part)/float64(max(whole, 1)))
}

func counted[T int | uint64](count T, one, many string) string {
	if count == 1 {
		return "1 " + one
	}
	return quantity.Count(count) + " " + many
}
