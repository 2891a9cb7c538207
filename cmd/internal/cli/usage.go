package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ncsrun/ncs/internal/quantity"
	"github.com/ncsrun/ncs/internal/spell"
)

// A usageError is a mistake on the command line.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// oneScript checks the arguments, and guesses what a stray one was meant to be.
func oneScript(command *cobra.Command, args []string) error {
	if len(args) == 0 {
		return usagef("name a script, as in `%s game.lua`; see `%[1]s --help`", command.CommandPath())
	}
	if _, err := os.Stat(args[0]); err != nil && !command.HasParent() && !strings.ContainsAny(args[0], `./\`) {
		if args[0] == "run" {
			return usagef("there is no run command; write `%s %s`", command.Name(), append(args, "game.lua")[1])
		}
		names := subcommandNames(command)
		if _, err := os.Stat(args[0] + ".lua"); err == nil {
			names = []string{args[0] + ".lua"}
		}
		return usagef("%q is neither a script nor a command%s", args[0], spell.Hint(args[0], names))
	}
	if len(args) == 1 {
		return nil
	}
	switch _, notSwitch := quantity.ParseSwitch(args[1]); {
	case strings.Contains(args[1], "="):
		return usagef("unexpected argument %q; to set a parameter, write -p %[1]s", args[1])
	case command.Flags().Changed("ui") && strings.ContainsAny(args[1], ":0123456789") && !strings.HasSuffix(args[1], ".lua"):
		return usagef("unexpected argument %q; an address goes after =, as in --ui=%[1]s", args[1])
	case notSwitch == nil:
		return usagef("unexpected argument %q; a switch takes its value after =, as in --watch=%[1]s", args[1])
	}
	return usagef("unexpected argument %q; name one script only", args[1])
}

func subcommandNames(command *cobra.Command) (names []string) {
	for _, sub := range command.Commands() {
		names = append(names, sub.Name())
	}
	return names
}

// refuseUnknownTopics mends cobra's help and completion, which answer a word
// that they do not know with a page of help and success.
func refuseUnknownTopics(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		switch command.Name() {
		case "help":
			command.Args = func(_ *cobra.Command, args []string) error {
				if names := subcommandNames(root); len(args) > 0 && !slices.Contains(names, args[0]) {
					return usagef("there is no command %q%s", args[0], spell.Hint(args[0], names))
				}
				return nil
			}
		case "completion":
			command.Args = cobra.ArbitraryArgs
			command.RunE = func(*cobra.Command, []string) error {
				return usagef("name one of these shells: %s", strings.Join(subcommandNames(command), ", "))
			}
		}
	}
}

func flagError(command *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return usageError{err}
	}
	typed := cmp.Or(unknown.GetSpecifiedShortnames(), unknown.GetSpecifiedName())
	// A lone letter, or another command's flag, is no misspelling.
	root := command.Root()
	if len(typed) == 1 || slices.ContainsFunc(append(root.Commands(), root), func(other *cobra.Command) bool {
		return other != command && other.Flags().Lookup(typed) != nil && command.Flags().Lookup(typed) == nil
	}) {
		return usagef("%w; `%s --help` lists the flags of this command", err, command.CommandPath())
	}
	var names []string
	command.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
	return usagef("%w%s", err, spell.Hint("--"+typed, names))
}
