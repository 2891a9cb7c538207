package cli

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/pflag"

	"github.com/ncsrun/ncs/cmd/internal/console"
	"github.com/ncsrun/ncs/internal/quantity"
	"github.com/ncsrun/ncs/runtime"
)

// archive is the snapshots and recordings of a run: its flags, then its open files.
type archive struct {
	save, load, record, replay, saves string
	hashEvery, saveEvery              count

	recording recordingFile
	input     *os.File
}

func (f *archive) addFlags(flags *pflag.FlagSet) {
	flags.Func("save", "write a snapshot to `FILE` at the end, also after Ctrl-C", fileName(&f.save))
	flags.Var(&f.saveEvery, "save-every", "with --save, also save after each tick that is a multiple of `N`")
	flags.Func("load", "start from the snapshot in `FILE`", fileName(&f.load))
	flags.Func("saves", "keep the slots of ncs.save in `DIR`, not in saves beside the script", fileName(&f.saves))
	flags.Func("record", "log the run to `FILE`, with its sources, settings and input", fileName(&f.record))
	flags.Func("replay", "run the recording in `FILE` again, and compare its hashes", fileName(&f.replay))
	flags.Var(&f.hashEvery, "hash-every", "with --record, log a hash every `N` ticks; 0 suits it to the size of the world")
}

// open puts the flags' files in options.
func (f *archive) open(options *runtime.Options, progress *progress) (err error) {
	options.Saves = f.saves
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

func (f *archive) check() error {
	switch {
	case f.replay != "" && f.load != "":
		return usagef("--replay cannot go with --load: a recording holds the snapshot that it began with")
	case f.replay != "" && f.record != "":
		return usagef("--replay cannot go with --record")
	case f.saveEvery > 0 && f.save == "":
		return usagef("--save-every needs --save")
	case f.hashEvery > 0 && f.record == "":
		return usagef("--hash-every needs --record")
	}
	return nil
}

func openInput(what, path string) (*os.File, error) {
	file, err := os.Open(path)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, usagef("%s %s: %w", what, path, failure.Err)
	}
	return file, err
}

// replay stands in for the startups and the ticks.
func (a *app) replay(ctx context.Context, game *runtime.Runtime, f runFlags, loop runtime.Loop) error {
	if f.limited && f.ticks == 0 {
		return usagef("--replay with --ticks 0 would play nothing")
	}
	if a.flags.config != "" {
		a.log(runtime.Message{Text: "--config is not read: a recording holds its own config"})
	}
	err := game.Replay(ctx, loop)
	if err == nil && !a.flags.quiet {
		a.say(fmt.Sprintf("replayed %s to tick %d, and found no difference", f.archive.replay, game.Tick()), "replayed", console.Green)
	}
	return err
}
