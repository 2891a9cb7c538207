package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ncsrun/ncs/cmd/internal/console"
	"github.com/ncsrun/ncs/cmd/internal/tune"
	"github.com/ncsrun/ncs/cmd/internal/yamledit"
	"github.com/ncsrun/ncs/internal/quantity"
	"github.com/ncsrun/ncs/runtime"
)

func (a *app) tuneCommand() *cobra.Command {
	ticks, rounds := count(120), count(5)
	var budget uint64
	var write bool
	command := &cobra.Command{
		Use:   "tune SCRIPT.lua",
		Short: "Try arena settings on the real workload and print a config block",
		RunE: func(_ *cobra.Command, args []string) error {
			if ticks < 1 || rounds < 3 || rounds > 1000 {
				return usagef("tune needs --ticks of 1 or more, and --rounds from 3 to 1000 to tell a gain from noise")
			}
			plan := tune.Plan{Options: a.silentOptions(args[0]), Ticks: uint64(ticks), Rounds: int(rounds), Budget: int(budget)}
			return a.tune(plan, write)
		},
	}
	flags := command.Flags()
	flags.Var(&ticks, "ticks", "run `N` ticks for each measurement")
	flags.Var(&rounds, "rounds", "measure each candidate `N` times")
	flags.Func("budget", "keep all arenas together within `SIZE`, such as 64MB", func(text string) (err error) {
		budget, err = quantity.ParseBytes(text)
		return err
	})
	flags.BoolVar(&write, "write", false, "put the recommendation into the config file, keeping its comments")
	return a.scriptCommand(command)
}

func (a *app) tune(plan tune.Plan, write bool) error {
	script := plan.Options.Script
	path, err := a.configPath(plan.Options)
	if err != nil {
		return err
	}
	if extension := strings.ToLower(filepath.Ext(path)); write && (extension == ".toml" || extension == ".json") {
		return usagef("--write edits only YAML, and the config is %s", path)
	}
	arenas, err := a.measure(plan)
	if err != nil {
		return err
	}
	if len(arenas) == 0 {
		return a.print(script + " declares no arenas, so there is nothing to tune")
	}
	// Read after the runs, which may have taken long enough for an edit.
	file, err := yamledit.Read(path)
	if err != nil {
		return err
	}
	block, err := putChoices(nil, file.Document, script, arenas, true)
	if err != nil {
		return err
	}
	if err := a.print(tuningTables(a.console.Out, arenas) + "# for " + path + "\n" + strings.TrimSpace(string(block))); err != nil || !write {
		return err
	}
	edited, err := putChoices(file.Document, file.Document, script, arenas, false)
	if err == nil && slices.Equal(edited, file.Document) {
		a.console.Say("left " + path + " as it was")
		return nil
	}
	if file.Document = edited; err == nil {
		err = file.Write()
	}
	if err != nil {
		return usagef("cannot update %s: %w; paste the block above instead", path, err)
	}
	a.console.Say("updated " + path)
	return nil
}

// configPath is the config file in use, or where a new one would go.
func (a *app) configPath(options runtime.Options) (string, error) {
	options.Log = func(runtime.Message) {}
	game, err := runtime.Open(a.interrupts.afterTick, options)
	if err != nil {
		return "", err
	}
	defer game.Close()
	return cmp.Or(game.ConfigFile(), filepath.Join(filepath.Dir(options.Script), configName)), nil
}

func (a *app) measure(plan tune.Plan) ([]*tune.Arena, error) {
	progress := a.showProgress(0)
	defer progress.hide()
	quarter := -1
	plan.Progress = func(done, total int, doing string) {
		progress.enter(console.Bar(uint64(done), uint64(total)) + " " + doing)
		// A log gets a line now and then in place of the bar.
		if now := 4 * done / total; now > quarter && !progress.visible && !a.flags.quiet {
			quarter = now
			a.console.Say(fmt.Sprintf("tuning: %d%%, %s", 25*now, doing))
		}
	}
	arenas, err := tune.Run(a.interrupts.afterTick, plan)
	if errors.Is(err, context.Canceled) {
		err = errors.New("interrupted before tuning had finished; nothing was written")
	}
	return arenas, err
}

// putChoices writes the chosen changes into a document, at the places where
// they would take effect in config. With complete, it writes the unchanged keys too.
func putChoices(into, config yamledit.Document, script string, arenas []*tune.Arena, complete bool) (_ yamledit.Document, err error) {
	section := []string{"scripts", strings.TrimSuffix(filepath.Base(script), ".lua")}
	for _, arena := range arenas {
		// An arena stays where it is configured. A new one joins the scripts
		// section if there is one, where it cannot disturb other scripts.
		path := []string{"arenas", arena.Name}
		if own := slices.Concat(section, path); config.Has(own...) || config.Has("scripts") && !config.Has(path...) {
			path = own
		}
		keys := tune.Keys{}
		if complete {
			maps.Copy(keys, arena.Current)
		}
		maps.Copy(keys, arena.Chosen.Changes)
		// Each new key goes first in its mapping, so this leaves them in order.
		for _, key := range slices.Backward(slices.Sorted(maps.Keys(keys))) {
			if into, err = into.Set(append(path, key), keys[key]); err != nil {
				return nil, err
			}
		}
	}
	return into, nil
}

func tuningTables(palette console.Palette, arenas []*tune.Arena) string {
	var text strings.Builder
	for _, arena := range arenas {
		fmt.Fprintf(&text, "%s: peak %s members, median %s, churn %s a tick\n", palette.Paint(console.Bold, "arena "+arena.Name),
			quantity.Count(arena.Peak), quantity.Count(arena.Median), quantity.Count(arena.Churn))
		var rows [][]string
		for _, c := range arena.Candidates {
			row := []string{c.Changes.String(), "-", "-", "-", "-"}
			if c.Err == nil {
				spread := 50 * float64(c.Times[len(c.Times)-1]-c.Times[0]) / float64(max(c.Time(), 1))
				row = append(row[:1], quantity.Duration(c.Time()), fmt.Sprintf("±%.0f%%", spread), quantity.Bytes(c.Bytes), quantity.Count(c.Overflows))
			}
			rows = append(rows, append(row, remarks(arena, c)))
		}
		text.WriteString(palette.Table("lrrrrl", []string{"candidate", "time per tick", "noise", "bytes", "overflows", ""}, rows) + "\n")
		if arena.Growing {
			text.WriteString("The arena was still filling when the run ended; raise --ticks to see its real peak.\n")
		}
		for _, c := range arena.Candidates {
			if c.Clusters() && c.Err == nil && c.HashDiffers && c.Time() < arena.Chosen.Time() {
				text.WriteString("Clustering is faster, but this game's results follow the order of visits. If any repeatable order will do, set clustered: true yourself.\n")
			}
		}
		switch {
		case arena.Chosen.OverBudget:
			text.WriteString("No candidate fits the budget; the smallest is recommended.\n")
		case len(arena.Chosen.Changes) == 0:
			text.WriteString("No candidate with the same hash is faster beyond the noise; keep the current settings.\n")
		}
		text.WriteString("\n")
	}
	return text.String()
}

func remarks(arena *tune.Arena, c *tune.Candidate) string {
	if c.Err != nil {
		return "fails: " + c.Err.Error()
	}
	var notes []string
	note := func(applies bool, text string) {
		if applies {
			notes = append(notes, text)
		}
	}
	note(c == arena.Chosen, "recommended")
	note(c.Changes["clustered"] != "", "changes the order of visits")
	note(c.HashDiffers, "world hash differs")
	note(c.OverBudget, "over budget")
	note(c.Rejected > 0, "refused "+quantity.Count(c.Rejected))
	return strings.Join(notes, ", ")
}
