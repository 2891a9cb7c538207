// Package cli is the command lines of ncsrun and ncsplay, which share their flags
// and the course of a run. See docs/cli.md.
package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ncsrun/ncs/cmd/internal/console"
	"github.com/ncsrun/ncs/cmd/internal/play"
	"github.com/ncsrun/ncs/runtime"
)

const (
	exitFailure = 1 // a script error or a failed check
	exitUsage   = 2 // bad flags, config or input file
)

// An exitCode ends the process without a message: all has been said.
type exitCode int

func (code exitCode) Error() string { return fmt.Sprintf("exit code %d", int(code)) }

// app is what every command shares.
type app struct {
	console    *console.Console
	interrupts *interrupts
	flags      scriptFlags
	release    string
	// window is set in ncsplay, and packed too if the program holds a game.
	window func(play.Session) error
	packed *play.Bundle
}

func newApp(release string) *app {
	paceCollector()
	a := &app{console: console.New(), release: release}
	a.interrupts = catchInterrupts(a.console)
	return a
}

// Run is ncsrun, and returns its exit code. Release is the version of a packaged build.
func Run(release string) int {
	a := newApp(release)
	return a.execute(func() *cobra.Command {
		root := a.runCommand()
		root.AddCommand(a.checkCommand(), a.explainCommand(), a.configCommand(), a.tuneCommand(), a.testCommand(), a.dumpCommand(), a.initCommand(), a.versionCommand())
		return root
	})
}

func (a *app) execute(command func() *cobra.Command) (code int) {
	defer func() {
		if cause := recover(); cause != nil {
			code = a.fail(fmt.Errorf("internal error, please report it: %v", cause))
		}
	}()
	root := command()
	root.SilenceErrors, root.SilenceUsage = true, true
	root.Version = a.version(root.Name())
	root.SetVersionTemplate("{{.Version}}\n")
	root.SetFlagErrorFunc(flagError)
	cobra.EnableCommandSorting = false
	refuseUnknownTopics(root)
	if err := root.Execute(); err != nil {
		return a.fail(err)
	}
	return 0
}

// fail tells the user of an error and returns its exit code.
func (a *app) fail(err error) int {
	if code := exitCode(0); errors.As(err, &code) {
		return int(code)
	}
	a.say("error: "+runtime.Describe(err), "error:", console.Red)
	if errors.As(err, new(usageError)) || errors.As(err, new(*runtime.InputError)) {
		return exitUsage
	}
	return exitFailure
}

// say prints a message on standard error, with its opening words in colour.
func (a *app) say(text, opening string, colour console.Colour) {
	a.console.Say(a.console.Err.Paint(colour, opening) + strings.TrimPrefix(text, opening))
}

func (a *app) log(message runtime.Message) {
	switch message.Kind {
	case runtime.Warning:
		a.say(message.String(), "warning:", console.Yellow)
	case runtime.Reloaded:
		a.say(message.String(), "reloaded", console.Green)
	case runtime.ReloadFailed:
		a.say(message.String(), "reload failed", console.Red)
	case runtime.Suspended:
		a.say(message.String(), "error:", console.Red)
	}
}

// print writes a command's result on standard output. A reader that has left
// has all it wanted.
func (a *app) print(text string) error {
	if _, err := fmt.Fprintln(a.console, text); err != nil && !readerLeft(err) {
		return fmt.Errorf("cannot write the result: %w", err)
	}
	return nil
}
