package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/ncsrun/ncs/cmd/ncsrun/internal/console"
	"github.com/ncsrun/ncs/internal/quantity"
	"github.com/ncsrun/ncs/runtime"
)

// archive is the snapshots and recordings of a run: its flags, then its open files.
type archive struct {
	save, load, record, replay string
	hashEvery                  count

	recording lateFile
	input     *os.File
}

func (f *archive) addFlags(flags *pflag.FlagSet) {
	flags.Func("save", "write a snapshot to `FILE` at the end, also after Ctrl-C", fileName(&f.save))
	flags.Func("load", "start from the snapshot in `FILE`", fileName(&f.load))
	flags.Func("record", "log the run to `FILE`, with its sources, settings and input", fileName(&f.record))
	flags.Func("replay", "run the recording in `FILE` again, and compare its hashes", fileName(&f.replay))
	flags.Var(&f.hashEvery, "hash-every", "with --record, log a hash every `N` ticks; 0 suits it to the size of the world")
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

// open checks the flags before a long run, not after it, and puts their files in options.
func (f *archive) open(options *runtime.Options, run runFlags, progress *progress) (err error) {
	if err := f.check(options, run); err != nil {
		return err
	}
	if f.load != "" {
		f.input, err = openInput("--load", f.load)
		options.Snapshot = f.input
	}
	if f.replay != "" {
		f.input, err = openInput("--replay", f.replay)
		options.Replay = f.input
	}
	if f.record != "" {
		f.recording.path = f.record
		options.Record, options.HashEvery = &f.recording, uint64(f.hashEvery)
	}
	options.Progress = func(p runtime.Progress) {
		text := map[bool]string{true: "saving ", false: "loading "}[p.Saving] + quantity.Bytes(p.Done)
		if p.Total > 0 {
			text = console.Bar(uint64(p.Done), uint64(p.Total)) + " " + text
		}
		progress.enter(text)
	}
	return err
}

func (f *archive) check(options *runtime.Options, run runFlags) error {
	switch {
	case f.replay != "" && f.load != "":
		return usagef("--replay cannot go with --load: a recording holds the snapshot that it began with")
	case f.replay != "" && f.record != "":
		return usagef("--replay cannot go with --record")
	case f.record == "-" || f.save == "-":
		return usagef("standard output carries only what the script prints; name a file")
	case f.hashEvery > 0 && f.record == "":
		return usagef("--hash-every needs --record")
	}
	files := [][2]string{
		{"--save", f.save}, {"--record", f.record}, {"--report", run.report}, {"--profile", run.profile},
		{"the script", options.Script}, {"--config", options.Config}, {"--replay", f.replay}, {"--load", f.load},
	}
	for i, output := range files[:4] {
		for _, other := range files[i+1:] {
			if sameFile(output[1], other[1]) && (output[0] != "--save" || other[0] != "--load") {
				return usagef("%s %s would overwrite the file of %s", output[0], output[1], other[0])
			}
		}
	}
	for _, output := range files[:2] {
		if filepath.Ext(output[1]) == ".lua" {
			return usagef("%s %s: that is the name of a script", output[0], output[1])
		}
	}
	if f.save != "" {
		if err := runtime.CheckSaveFile(f.save); err != nil {
			return usagef("--save: %w", err)
		}
	}
	return checkOutputPath("--record", f.record)
}

func sameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	if first != nil && second != nil {
		return first.Mode().IsRegular() && os.SameFile(first, second)
	}
	return a != "" && b != "" && filepath.Clean(a) == filepath.Clean(b)
}

func openInput(what, path string) (*os.File, error) {
	file, err := os.Open(path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, usagef("%s %s: %w", what, path, failure.Err)
	}
	return file, err
}

// close ends the recording.
func (f *archive) close(game *runtime.Runtime) error {
	if f.input != nil {
		f.input.Close()
	}
	err := game.EndRecording()
	if f.recording.file != nil {
		err = cmp.Or(err, f.recording.file.Close())
	}
	if err != nil {
		return usagef("--record %s: %w", f.record, err)
	}
	return nil
}

// A lateFile is created by its first write, so that a script which does not
// load leaves the last recording as it was.
type lateFile struct {
	path string
	file *os.File
}

func (f *lateFile) Write(data []byte) (size int, err error) {
	if f.file == nil {
		if f.file, err = os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666); err != nil {
			return 0, err
		}
	}
	return f.file.Write(data)
}

// saveWorld writes the snapshot of --save, given how the ticks ended. A world
// that an error left halfway must not take the place of a good one.
func (a *app) saveWorld(game *runtime.Runtime, path string, outcome error) error {
	fault, inScript := errors.AsType[*runtime.ScriptError](outcome)
	cut := errors.Is(outcome, context.Canceled) || inScript && fault.ExitCode != nil
	skip := func(reason string) error {
		a.log(runtime.Message{Text: path + " was not saved: " + reason})
		return nil
	}
	switch {
	case path == "":
		return nil
	case cut && inScript && strings.HasPrefix(fault.System, "startup"):
		return skip("the startups had not finished")
	case outcome != nil && !cut && !errors.Is(outcome, runtime.ErrOutput):
		return skip("the run failed")
	case cut && inScript:
		a.log(runtime.Message{Text: fmt.Sprintf("%s holds tick %d only as far as it had run", path, game.Tick())})
	}
	if err := game.SaveFile(path); err != nil {
		return usageError{err}
	}
	if !a.flags.quiet {
		a.say(fmt.Sprintf("saved %s at tick %d", path, game.Tick()), "saved", console.Green)
	}
	return nil
}

// replay stands in for the startups and the ticks.
func (a *app) replay(game *runtime.Runtime, f runFlags, progress *progress) error {
	if f.limited && f.ticks == 0 {
		return usagef("--replay with --ticks 0 would play nothing")
	}
	if a.flags.config != "" {
		a.log(runtime.Message{Text: "--config is not read: a recording holds its own config"})
	}
	loop := runtime.Loop{Ticks: uint64(f.ticks), Fast: !f.realtime, AfterTick: progress.follow(game)}
	err := game.Replay(a.interrupts.polite, loop)
	if err == nil && !a.flags.quiet {
		a.say(fmt.Sprintf("replayed %s to tick %d, and found no difference", f.archive.replay, game.Tick()), "replayed", console.Green)
	}
	return err
}

func (a *app) dumpCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "dump SNAPSHOT",
		Short:   "Print a snapshot as JSON",
		Example: "  ncsrun dump world.ncs | jq .resources",
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return usagef("name one snapshot, as in `ncsrun dump world.ncs`")
			}
			return nil
		},
		RunE: func(_ *cobra.Command, args []string) error {
			file, err := openInput("cannot read", args[0])
			if err != nil {
				return err
			}
			defer file.Close()
			switch err := runtime.Dump(untilInterrupted{a.interrupts.polite, a.console}, file); {
			case errors.Is(err, context.Canceled):
				return exitCode(exitInterrupted)
			case !readerLeft(err):
				return err
			}
			return nil
		},
	}
}

type untilInterrupted struct {
	ctx context.Context
	out io.Writer
}

func (w untilInterrupted) Write(text []byte) (int, error) {
	if err := w.ctx.Err(); err != nil {
		return 0, err
	}
	return w.out.Write(text)
}
