package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ncsrun/ncs/internal/quantity"
	"github.com/ncsrun/ncs/internal/spell"
	"github.com/ncsrun/ncs/runtime"
)

// scriptFlags are those of every command that loads a script.
type scriptFlags struct {
	config                            string
	set, params, paths                []string
	allowIO, noCompile, noSIMD, quiet bool
}

// scriptCommand gives a command the flags and the completion of one that loads a script.
func (a *app) scriptCommand(command *cobra.Command) *cobra.Command {
	f, flags := &a.flags, command.Flags()
	flags.SortFlags = false
	flags.StringArrayVarP(&f.params, "param", "p", nil, "set a script's parameter, as `name=value` (repeats)")
	flags.StringArrayVar(&f.set, "set", nil, "set any config key, as `key.path=value` (repeats)")
	flags.StringVar(&f.config, "config", "", "read this `FILE` (YAML, TOML or JSON) in place of config.yaml")
	flags.Func("seed", "seed math.random with `N`", f.shorthandFor("seed"))
	flags.Func("threads", "use `N` threads; 0 for every core", f.shorthandFor("threads"))
	flags.StringArrayVar(&f.paths, "path", nil, "let the script require and read files in `DIR` (repeats)")
	flags.BoolVar(&f.allowIO, "allow-io", false, "give the script all of Lua's io and os")
	flags.BoolVar(&f.noCompile, "no-compile", false, "interpret every function")
	flags.BoolVar(&f.noSIMD, "no-simd", false, "use the portable kernels")
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "show no status or summary; errors, warnings and reloads still appear")
	command.ValidArgsFunction = cobra.FixedCompletions([]string{"lua"}, cobra.ShellCompDirectiveFilterFileExt)
	if command.Args == nil {
		command.Args = oneScript
	}
	command.PreRunE = func(*cobra.Command, []string) error {
		for _, path := range f.paths {
			if info, err := os.Stat(path); err != nil || !info.IsDir() {
				return usagef("--path %s: there is no such folder", path)
			}
		}
		return nil
	}
	return command
}

// shorthandFor makes a flag that stands for --set key=N.
func (f *scriptFlags) shorthandFor(key string) func(string) error {
	return func(text string) error {
		_, err := quantity.ParseCount(text)
		f.set = append(f.set, key+"="+text)
		return err
	}
}

func oneScript(command *cobra.Command, args []string) error {
	if len(args) == 0 {
		return usagef("name a script, as in `%s game.lua`; see `%[1]s --help`", command.CommandPath())
	}
	if _, err := os.Stat(args[0]); err != nil && !command.HasParent() && !strings.ContainsAny(args[0], `./\`) {
		if args[0] == "run" {
			return usagef("there is no run command; write `ncsrun %s`", append(args, "game.lua")[1])
		}
		names := subcommandNames(command)
		if _, err := os.Stat(args[0] + ".lua"); err == nil {
			names = []string{args[0] + ".lua"}
		}
		return usagef("%q is neither a script nor a command%s", args[0], spell.Hint(args[0], names))
	}
	switch {
	case len(args) == 1:
		return nil
	case strings.Contains(args[1], "="):
		return usagef("unexpected argument %q; to set a parameter, write -p %[1]s", args[1])
	case command.Flags().Changed("ui") && strings.ContainsAny(args[1], ":0123456789") && !strings.HasSuffix(args[1], ".lua"):
		return usagef("unexpected argument %q; an address goes after =, as in --ui=%[1]s", args[1])
	case args[1] == "true" || args[1] == "false":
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
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		var names []string
		command.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
		typed := "--" + unknown.GetSpecifiedName()
		if short := unknown.GetSpecifiedShortnames(); short != "" {
			typed = "--" + short
		}
		err = fmt.Errorf("%w%s", err, spell.Hint(typed, names))
	}
	return usageError{err}
}

// options turns the flags into what the runtime takes.
func (a *app) options(script string) runtime.Options {
	f := &a.flags
	return runtime.Options{
		Script: script, Paths: f.paths, AllowIO: f.allowIO,
		Config: f.config, Environ: os.Environ(), Set: slices.Clip(f.set), Params: f.params,
		NoCompile: f.noCompile, NoSIMD: f.noSIMD,
		Stdout: a.console, Log: a.log,
	}
}

// silentOptions drops what the script prints, for a command whose own result is the output.
func (a *app) silentOptions(script string) runtime.Options {
	options := a.options(script)
	options.Stdout = io.Discard
	return options
}

// count is a flag that takes the spellings of config.yaml, such as 10K.
type count uint64

func (c *count) String() string { return strconv.FormatUint(uint64(*c), 10) }

func (c *count) Type() string { return "count" }

func (c *count) Set(text string) error {
	value, err := quantity.ParseCount(text)
	*c = count(value)
	return err
}
