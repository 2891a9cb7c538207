package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/ncsrun/ncs/cmd/internal/console"
	"github.com/ncsrun/ncs/runtime"
)

func (a *app) checkCommand() *cobra.Command {
	var strict bool
	command := &cobra.Command{
		Use:   "check SCRIPT.lua...",
		Short: "Find mistakes in a script and its config without running it",
		Args: func(command *cobra.Command, args []string) error {
			return oneScript(command, args[:min(len(args), 1)])
		},
		RunE: func(_ *cobra.Command, scripts []string) error {
			worst := 0
			for _, script := range scripts {
				worst = max(worst, a.check(script, strict))
			}
			return exitCode(worst)
		},
	}
	command.Flags().BoolVar(&strict, "strict", false, "fail on warnings too")
	return a.scriptCommand(command)
}

// check reports on one script and returns its exit code.
func (a *app) check(script string, strict bool) int {
	failures, warnings := 0, 0
	options := a.silentOptions(script)
	options.Log = func(message runtime.Message) {
		warnings++
		a.log(message)
	}
	game, err := runtime.Open(a.interrupts.afterTick, options)
	if err != nil {
		return a.fail(err)
	}
	defer game.Close()
	for _, finding := range game.Check() {
		if finding.Warning {
			warnings++
			a.say("warning: "+runtime.Describe(finding), "warning:", console.Yellow)
		} else {
			failures++
			a.fail(finding)
		}
	}
	switch {
	case a.flags.quiet:
	case failures+warnings == 0:
		a.console.Say(script + ": " + a.console.Err.Paint(console.Green, "ok"))
	default:
		a.console.Say(fmt.Sprintf("%s: %s, %s", script, counted(failures, "error", "errors"), counted(warnings, "warning", "warnings")))
	}
	if failures > 0 || strict && warnings > 0 {
		return exitFailure
	}
	return 0
}
