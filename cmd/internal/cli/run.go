package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/ncsrun/ncs/cmd/internal/console"
	"github.com/ncsrun/ncs/internal/runtools"
	"github.com/ncsrun/ncs/runtime"
)

// runFlags are those of the plain `ncsrun script.lua`.
type runFlags struct {
	ticks           count
	realtime, watch bool
	report, plots   string
	archive         archive
	profile         string
	view            viewFlags

	limited   bool // --ticks was given
	keepAlive bool // --watch or --ui was given, so a script without systems waits for some
}

func (a *app) runCommand() *cobra.Command {
	var f runFlags
	command := &cobra.Command{
		Use:   "ncsrun SCRIPT.lua",
		Short: "Run a game or simulation written in Lua",
		Long: "Run a game or simulation written in Lua.\n\n" +
			"With no flags it runs in real time and reloads on every save, until Ctrl-C or ncs.stop().",
		Example: "  ncsrun game.lua\n  ncsrun game.lua --ticks 600 -p units=10M --report run.json",
		RunE: func(command *cobra.Command, args []string) error {
			if err := f.settle(command); err != nil {
				return err
			}
			return a.run(append(args, "")[0], f)
		},
	}
	f.addFlags(command)
	return a.scriptCommand(command)
}

func (f *runFlags) addFlags(command *cobra.Command) {
	command.Args = func(command *cobra.Command, args []string) error {
		if len(args) == 0 && f.archive.replay != "" {
			return nil
		}
		return oneScript(command, args)
	}
	flags := command.Flags()
	flags.Var(&f.ticks, "ticks", "run `N` ticks as fast as possible, without watching, then exit")
	flags.BoolVar(&f.realtime, "realtime", false, "keep to tick_rate (on unless --ticks is given)")
	flags.BoolVar(&f.watch, "watch", false, "reload on save (on unless --ticks is given)")
	flags.Func("report", "write the JSON report to `FILE` at the end; - for standard output", fileName(&f.report))
	flags.Func("plots", "write every point of every ncs.plot series to `FILE`, as CSV", fileName(&f.plots))
	flags.Func("profile", "write the time of each system and line to `FILE`, for go tool pprof", fileName(&f.profile))
	f.view.addFlags(flags)
	f.archive.addFlags(flags)
}

// settle gives each flag that was left out the default that the others imply.
func (f *runFlags) settle(command *cobra.Command) error {
	given := command.Flags().Changed
	if given("save-every") && f.archive.saveEvery == 0 {
		return usagef("--save-every must be at least 1")
	}
	f.limited, f.keepAlive = given("ticks"), f.watch || f.view.ui
	if !given("realtime") {
		f.realtime = !f.limited && (f.archive.replay == "" || f.view.ui)
	}
	if !given("watch") {
		f.watch = !f.limited
	}
	return nil
}

func (a *app) run(script string, f runFlags) error {
	options := a.options(script)
	files := newFileGuard(options, f)
	if err := cmp.Or(f.archive.check(), files.check()); err != nil {
		return err
	}
	saver := a.newSaver(f.archive, files)
	options.Watch, options.KeepPlots, options.Log = f.watch, f.plots != "", saver.log
	progress := a.showProgress(uint64(f.ticks))
	defer progress.hide()
	if err := f.archive.open(&options, progress); err != nil {
		return err
	}
	game, err := runtime.Open(a.interrupts.atOnce, options)
	if err != nil {
		return a.ignoreStop(err)
	}
	defer game.Close()
	if f.profile != "" {
		runtools.Of(game).StartProfile()
	}
	if f.archive.load != "" {
		f.archive.input.Close() // Windows cannot replace a file that is open, as --save may have to.
	}
	if err = files.follow(game); err == nil {
		err = a.serveInspector(game, f.view)
	}
	if err != nil {
		game.Close()
		f.archive.recording.discard()
		return err
	}

	writePlots := plotCheckpoint(files, f.plots, game)
	afterTick := func() {
		if saver.afterTick(game) {
			writePlots()
		}
	}
	var outcome error
	if a.window != nil {
		outcome = a.playInWindow(script, game, f, progress, afterTick)
	} else {
		outcome = a.play(a.interrupts.afterTick, game, f, progress, afterTick, nil)
	}
	a.interrupts.ticksEnded()
	// Before the shutdowns, so that a loaded world goes on as if it had never stopped.
	finishSave, finishPNG := saver.atEnd(game, outcome), a.drawPNG(files, f.view.png, game)
	progress.hide()
	code := a.shutDown(game, outcome)
	// A failed run's figures are written too: they show how far it came.
	for _, err := range []error{
		finishSave(), finishPNG(), f.archive.recording.close(files, game.EndRecording()),
		a.writeReport(files, f.report, game), files.write("--plots", f.plots, game.WritePlots),
		files.write("--profile", f.profile, func(out io.Writer) error { return writeProfile(out, game) }),
	} {
		if err != nil {
			code = cmp.Or(code, a.fail(err))
		}
	}
	return exitCode(code)
}

// shutDown ends a run, given how its ticks ended, and returns the exit code.
func (a *app) shutDown(game *runtime.Runtime, outcome error) int {
	err := a.ignoreStop(outcome)
	if err == nil {
		if err = game.Shutdown(); readerLeft(err) {
			err = nil
		}
	}
	if err != nil {
		return a.fail(err)
	}
	if report := game.Report(); !a.flags.quiet && len(report.Systems) > 0 {
		a.console.Say(summary(a.console.Err, report))
	}
	code, _ := game.Stopped()
	return code
}

// play runs the startups and the ticks, until ctx ends.
func (a *app) play(ctx context.Context, game *runtime.Runtime, f runFlags, progress *progress, afterTick, idle func()) error {
	loop := func() runtime.Loop {
		show := progress.follow(game)
		return runtime.Loop{Ticks: uint64(f.ticks), Fast: !f.realtime, Idle: idle, AfterTick: func() error {
			if afterTick(); show == nil {
				return nil
			}
			return show()
		}}
	}
	if f.archive.replay != "" {
		return a.replay(ctx, game, f, loop())
	}
	progress.enter("running the startups")
	if err := game.Start(); err != nil {
		return err
	}
	if f.limited && f.ticks == 0 || !f.limited && !f.keepAlive && len(game.Report().Systems) == 0 {
		return nil
	}
	err := game.Run(ctx, loop())
	if err == nil && f.limited && ctx.Err() != nil {
		a.say(fmt.Sprintf("interrupted after tick %d", game.Tick()), "interrupted", console.Yellow)
	}
	return err
}

// ignoreStop drops the errors that are only a request to stop: Ctrl-C, os.exit and a closed pipe.
func (a *app) ignoreStop(err error) error {
	switch where, inScript := errors.AsType[*runtime.ScriptError](err); {
	case inScript && where.ExitCode != nil:
		return exitCode(*where.ExitCode)
	case errors.Is(err, context.Canceled):
		text := "interrupted"
		if inScript {
			text += " at " + where.Position.String()
			if where.System != "" {
				text += ", in " + where.System
			}
		}
		a.say(text, "interrupted", console.Yellow)
		return nil
	case errors.Is(err, runtime.ErrOutput) && readerLeft(err):
		if !a.flags.quiet {
			a.console.Say("stopping: standard output was closed")
		}
		return nil
	}
	return err
}
