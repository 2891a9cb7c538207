package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ncsrun/ncs/cmd/ncsrun/internal/console"
	"github.com/ncsrun/ncs/runtime"
)

func (a *app) explainCommand() *cobra.Command {
	var ticks count
	var showIR bool
	command := &cobra.Command{
		Use:   "explain SCRIPT.lua",
		Short: "Show how each system runs, and the lines that slow it",
		RunE: func(_ *cobra.Command, args []string) error {
			game, err := runtime.Open(a.interrupts.afterTick, a.silentOptions(args[0]))
			if err != nil {
				return err
			}
			defer game.Close()
			if ticks > 0 {
				progress := a.showProgress(uint64(ticks))
				err = a.ignoreStop(a.play(game, runFlags{ticks: ticks, limited: true}, progress, func() {}))
				progress.hide()
			}
			var sections []string
			figures := game.Report().Systems
			unsure := false
			for i, system := range game.Explain() {
				sections = append(sections, explain(a.console.Out, system, figures[i], showIR))
				unsure = unsure || system.Mode == "interpreted"
			}
			if unsure && ticks == 0 && !a.flags.noCompile {
				sections = append(sections, "Nothing was run. A system that calls query:each shows its real mode only after it has run: add --ticks 1.")
			}
			return cmp.Or(err, a.print(cmp.Or(strings.Join(sections, "\n\n"), args[0]+" declares no systems")))
		},
	}
	command.Flags().Var(&ticks, "ticks", "run `N` ticks first, to count visits and side exits, and to compile what query:each runs")
	command.Flags().BoolVar(&showIR, "ir", false, "print each kernel's IR")
	return a.scriptCommand(command)
}

func explain(palette console.Palette, system runtime.Explanation, figures runtime.SystemReport, showIR bool) string {
	colour := map[string]console.Colour{"vector": console.Green, "interpreted": console.Red}[system.Mode]
	lines := []string{fmt.Sprintf("%s: %s  %s", palette.Paint(console.Bold, system.System),
		palette.Paint(cmp.Or(colour, console.Yellow), system.Mode), palette.Paint(console.Faint, system.Position.String()))}
	add := func(label, text string) {
		if text != "" {
			lines = append(lines, "  "+label+text)
		}
	}
	add("reads   ", strings.Join(system.Reads, ", "))
	add("writes  ", strings.Join(system.Writes, ", "))
	if figures.Runs > 0 {
		add("ran     ", counted(figures.Runs, "time", "times")+", "+counted(figures.Visits, "visit", "visits")+", "+
			counted(figures.SideExits, "side exit", "side exits"))
	}
	for _, note := range system.Notes {
		reason := note.Reason
		if note.Exits > 0 {
			reason += " (taken " + counted(note.Exits, "time", "times") + ")"
		}
		add(palette.Paint(console.Yellow, note.Position.String())+": ", reason)
		add("  ", note.Advice)
	}
	if showIR {
		for line := range strings.Lines(system.IR) {
			add("| ", strings.TrimRight(line, "\n"))
		}
	}
	return strings.Join(lines, "\n")
}
