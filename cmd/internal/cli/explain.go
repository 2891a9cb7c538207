package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ncsrun/ncs/cmd/internal/console"
	"github.com/ncsrun/ncs/internal/quantity"
	"github.com/ncsrun/ncs/internal/runtools"
	"github.com/ncsrun/ncs/runtime"
)

// mostLines is how many of a system's costliest lines are shown.
const mostLines = 6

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
				runtools.Of(game).StartProfile()
				progress := a.showProgress(uint64(ticks))
				err = a.ignoreStop(a.play(a.interrupts.afterTick, game, runFlags{ticks: ticks, limited: true}, progress, func() {}, nil))
				progress.hide()
			}
			sections, unsure := explainAll(a.console.Out, game, showIR)
			if unsure && ticks == 0 && !a.flags.noCompile {
				sections = append(sections, "Nothing was run. A system without a query, such as one that calls query:each, shows its real mode only after it has run: add --ticks 1.")
			}
			return cmp.Or(err, a.print(cmp.Or(strings.Join(sections, "\n\n"), args[0]+" declares no systems")))
		},
	}
	command.Flags().Var(&ticks, "ticks", "run `N` ticks first, to find the lines that cost most and the side exits that are taken")
	command.Flags().BoolVar(&showIR, "ir", false, "print each kernel's IR")
	return a.scriptCommand(command)
}

// explainAll has a section for each system, and then for each startup that has run.
func explainAll(palette console.Palette, game *runtime.Runtime, showIR bool) (sections []string, unsure bool) {
	profiles, systems := runtools.Of(game).Profiles(), game.Explain()
	startups := profiles[:len(profiles)-len(systems)]
	for i, system := range systems {
		sections = append(sections, explain(palette, system, profiles[len(startups)+i], showIR))
		unsure = unsure || system.Mode == "interpreted" || system.Mode == "serial" && len(system.Reads)+len(system.Writes) == 0
	}
	for _, startup := range startups {
		if figures := startup.Figures; figures.Runs > 0 {
			heading := runtime.Explanation{System: "startup " + figures.Name, Position: startup.Position, Mode: figures.Mode}
			sections = append(sections, explain(palette, heading, startup, false))
		}
	}
	return sections, unsure
}

func explain(palette console.Palette, system runtime.Explanation, profile runtools.Profile, showIR bool) string {
	figures := profile.Figures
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
		add("took    ", quantity.Duration(figures.Total)+", "+percent(figures.Interpreted, figures.Total)+" of it interpreted")
	}
	for _, line := range costsOf(profile).costliest(mostLines, figures.Total) {
		add(fmt.Sprintf("%6s  ", percent(line.time, figures.Total)), describeLine(palette, line))
		for _, inner := range line.within.costliest(mostLines/2, figures.Total) {
			add(fmt.Sprintf("%14s  in ", percent(inner.time, figures.Total)), describeLine(palette, inner))
		}
	}
	for _, note := range system.Notes {
		reason := note.Reason
		if figures.Visits > 0 && note.Exits == 0 && strings.HasPrefix(reason, "side exit") && system.Mode != "interpreted" {
			continue // it was never taken
		}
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

func describeLine(palette console.Palette, line *costlyLine) string {
	const longest = 80
	source := line.source
	if runes := []rune(source); len(runes) > longest {
		source = string(runes[:longest]) + "..."
	}
	return palette.Paint(console.Yellow, line.position.String()) + "  " + source
}
