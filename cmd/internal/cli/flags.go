package cli

import (
	"errors"
	"io"
	"os"
	"slices"
	"strconv"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ncsrun/ncs/internal/quantity"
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
	flags.Func("set", "set any config key, as `key.path=value` (repeats)", f.addSetting)
	flags.Func("config", "read this `FILE` (YAML, TOML or JSON) in place of config.yaml", fileName(&f.config))
	flags.Func("seed", "seed math.random with `N`", f.shorthandFor("seed"))
	flags.Func("threads", "use `N` threads; 0 for every core", f.shorthandFor("threads"))
	flags.StringArrayVar(&f.paths, "path", nil, "let the script require and read files in `DIR` (repeats)")
	flags.BoolVar(&f.allowIO, "allow-io", false, "give the script all of Lua's io and os")
	flags.BoolVar(&f.noCompile, "no-compile", false, "interpret every function")
	flags.BoolVar(&f.noSIMD, "no-simd", false, "use the portable kernels")
	flags.BoolVarP(&f.quiet, "quiet", "q", false, "show no status or summary; errors, warnings and reloads still appear")
	flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Value.Type() == "bool" {
			flag.Value = switchFlag{flag.Value}
		}
	})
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

// addSetting stands in for pflag's string array, whose first use would drop what a shorthand has added.
func (f *scriptFlags) addSetting(assignment string) error {
	f.set = append(f.set, assignment)
	return nil
}

// shorthandFor makes a flag that stands for --set key=N.
func (f *scriptFlags) shorthandFor(key string) func(string) error {
	return func(text string) error {
		if _, err := quantity.ParseCount(text); err != nil {
			return err
		}
		return f.addSetting(key + "=" + text)
	}
}

// options turns the flags into what the runtime takes.
func (a *app) options(script string) runtime.Options {
	f := &a.flags
	options := runtime.Options{
		Script: script, Paths: f.paths, AllowIO: f.allowIO,
		Config: f.config, Environ: os.Environ(), Set: slices.Clip(f.set), Params: f.params,
		NoCompile: f.noCompile, NoSIMD: f.noSIMD, SetMemoryLimit: os.Getenv("GOMEMLIMIT") == "",
		Stdout: a.console, Log: a.log,
	}
	if a.packed != nil {
		return a.packed.Options(options)
	}
	return options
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

// A switchFlag also takes the spellings of config.yaml, such as --watch=no.
type switchFlag struct{ pflag.Value }

func (s switchFlag) IsBoolFlag() bool { return true }

func (s switchFlag) Set(text string) error {
	on, err := quantity.ParseSwitch(text)
	if err == nil {
		text = strconv.FormatBool(on)
	}
	if s.Value.Set(text) != nil {
		return err
	}
	return nil
}

// fileName refuses the empty name that an unset shell variable gives.
func fileName(target *string) func(string) error {
	return func(name string) error {
		if *target = name; name == "" {
			return errors.New("name a file")
		}
		return nil
	}
}
