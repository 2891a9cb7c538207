package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ncsrun/ncs/internal/atomicfile"
	"github.com/ncsrun/ncs/runtime"
)

const configName = "config.yaml"

// A flagFile is a path, and what messages call its place on the command line.
type flagFile struct{ flag, path string }

// checkOutputs finds out before a long run, not after it, that a file cannot be
// written or would take the place of one that matters.
func checkOutputs(options runtime.Options, f runFlags) error {
	outputs := []flagFile{{"--save", f.archive.save}, {"--record", f.archive.record}, {"--report", f.report}, {"--profile", f.profile}, {"--png", f.view.png}}
	inputs := []flagFile{{"the script", options.Script}, {"--config", options.Config}, {"--replay", f.archive.replay}, {"--load", f.archive.load}}
	for i, output := range outputs {
		if output.path == "" || output == (flagFile{"--report", "-"}) {
			continue
		}
		for _, other := range slices.Concat(outputs[i+1:], inputs) {
			if sameFile(output.path, other.path) && (output.flag != "--save" || other.flag != "--load") {
				return usagef("%s %s would overwrite the file of %s", output.flag, output.path, other.flag)
			}
		}
		if err := output.checkWritable(); err != nil {
			return usagef("%s: %w", output.flag, err)
		}
	}
	return nil
}

// checkWritable leaves the file as it was.
func (f flagFile) checkWritable() error {
	if f.path == "-" {
		return errors.New("only the report can go to standard output; name a file")
	}
	target := atomicfile.Target(f.path)
	for _, path := range []string{f.path, target} {
		switch {
		case strings.EqualFold(filepath.Ext(path), ".lua"):
			return fmt.Errorf("%s is the name of a script", path)
		case filepath.Base(path) == configName:
			return fmt.Errorf("%s is the name of a config", path)
		}
	}
	if f.flag == "--save" {
		if err := atomicfile.Check(f.path); err != nil {
			return fmt.Errorf("cannot save %s: %w", f.path, atomicfile.Cause(err))
		}
		return nil
	}
	info, absent := os.Stat(f.path)
	if absent == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return nil // Opening a pipe would wait for its reader, and closing it would end it.
	}
	file, err := os.OpenFile(f.path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	file.Close()
	if errors.Is(absent, fs.ErrNotExist) {
		return os.Remove(target)
	}
	return nil
}

func sameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	if first != nil && second != nil {
		return first.Mode().IsRegular() && os.SameFile(first, second)
	}
	return b != "" && atomicfile.Target(a) == atomicfile.Target(b)
}

// writeOutput fills the file of a flag, if it was given, with what write writes.
func writeOutput(flag, path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return fmt.Errorf("%s: %w", flag, err)
	}
	if err := os.WriteFile(path, content.Bytes(), 0o666); err != nil {
		return usagef("%s: %w", flag, err)
	}
	return nil
}

// writeReport hashes the world only if there is a report to put the hash in.
func (a *app) writeReport(path string, game *runtime.Runtime) error {
	if path == "" {
		return nil
	}
	report := game.Report()
	report.Hash = game.Hash()
	text, err := json.MarshalIndent(report, "", "  ")
	if err != nil {
		return err
	}
	if path == "-" {
		return a.print(string(text))
	}
	return writeOutput("--report", path, func(out io.Writer) error {
		_, err := out.Write(append(text, '\n'))
		return err
	})
}
