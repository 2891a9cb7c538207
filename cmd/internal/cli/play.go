package cli

import (
	"cmp"
	"context"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/ncsrun/ncs/cmd/internal/play"
	"github.com/ncsrun/ncs/runtime"
)

// Play is ncsplay: a run of ncsrun's, shown by window. A packed game keeps its slots
// under dataFolder. It returns the exit code.
func Play(window func(play.Session) error, dataFolder string) int {
	a := newApp("")
	a.window = window
	if program, err := os.Executable(); err == nil {
		a.packed = play.OpenBundle(program)
	}
	return a.execute(func() *cobra.Command { return a.playCommand(dataFolder) })
}

func (a *app) playCommand(dataFolder string) *cobra.Command {
	var f runFlags
	command := &cobra.Command{
		Use:     "ncsplay SCRIPT.lua",
		Short:   "Play a game written in Lua, in a window",
		Long:    "Play a game written in Lua, in a window, and reload it on every save.\n\nA folder stands for its main.lua.",
		Example: "  ncsplay game.lua\n  ncsplay game.lua --ui --record run.ncslog\n  ncsplay pack mygame",
		RunE: func(command *cobra.Command, args []string) error {
			if err := f.settle(command); err != nil {
				return err
			}
			f.realtime, f.keepAlive = f.realtime || !command.Flags().Changed("realtime"), true
			script := append(args, "")[0]
			if info, err := os.Stat(script); err == nil && info.IsDir() {
				game, err := play.FindGame(script)
				if err != nil {
					return usageError{err}
				}
				script = filepath.Join(script, game.Script)
			}
			if a.packed != nil {
				f.watch, a.flags.quiet = false, true
				f.archive.saves = cmp.Or(f.archive.saves, filepath.Join(dataFolder, a.packed.Name, "saves"))
			}
			return a.run(script, f)
		},
	}
	f.addFlags(command)
	flags := command.Flags()
	flags.Lookup("ticks").Usage = "play `N` ticks, without watching, then exit"
	flags.Lookup("realtime").Usage = "keep to tick_rate (on unless =false is given)"
	if a.packed == nil {
		command.AddCommand(a.packCommand())
	} else {
		command.Use, command.Long, command.Example = filepath.Base(os.Args[0]), "Play "+a.packed.Name+".", ""
		command.Args = func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return usagef("unexpected argument %q; this program holds its own game", args[0])
			}
			return nil
		}
		flags.Lookup("watch").Hidden = true
		cobra.MousetrapHelpText = "" // or Windows could not start it with a double click
	}
	return a.scriptCommand(command)
}

// playInWindow is play, on another goroutine than the window's.
func (a *app) playInWindow(script string, game *runtime.Runtime, f runFlags, progress *progress, afterTick func()) error {
	title := cmp.Or(script, f.archive.replay)
	if a.packed != nil {
		title = a.packed.Name
	} else if found, err := play.FindGame(script); err == nil {
		title = found.Name
	}
	session := play.Session{
		Game: game, Title: title, Paced: f.realtime && !f.view.ui, Linger: !f.limited && f.archive.replay == "", Interrupted: a.interrupts.afterTick,
		Warn: func(text string) { a.log(runtime.Message{Text: text}) },
	}
	f.realtime = f.realtime && !session.Paced
	session.Run = func(ctx context.Context, show, idle func()) error {
		return a.play(ctx, game, f, progress, func() { afterTick(); show() }, idle)
	}
	return a.window(session)
}
