// Ncsrun runs games and simulations written in Lua. See docs/cli.md, or run
// `ncsrun help`.
package main

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/ncsrun/ncs/cmd/ncsrun/internal/console"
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
}

func main() {
	paceCollector()
	a := &app{console: console.New()}
	a.interrupts = catchInterrupts(a.console)
	os.Exit(a.execute())
}

func (a *app) execute() (code int) {
	defer func() {
		if cause := recover(); cause != nil {
			code = a.fail(fmt.Errorf("internal error, please report it: %v", cause))
		}
	}()
	root := a.runCommand()
	root.AddCommand(a.checkCommand(), a.explainCommand(), a.configCommand(), a.tuneCommand(), a.testCommand(), a.dumpCommand(), a.initCommand(), a.versionCommand())
	root.SilenceErrors, root.SilenceUsage = true, true
	root.Version = version()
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
