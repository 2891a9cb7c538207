package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/ncsrun/ncs/runtime"
)

// write fills the file of a flag, if it was given, with what write writes.
func (g *fileGuard) write(flag, path string, write func(io.Writer) error) error {
	if path == "" {
		return nil
	}
	var content bytes.Buffer
	if err := write(&content); err != nil {
		return fmt.Errorf("%s: %w", flag, err)
	}
	path, diverted := g.divert(flagFile{flag, path})
	if err := os.WriteFile(path, content.Bytes(), 0o666); err != nil {
		return usagef("%s: %w", flag, err)
	}
	if diverted != nil {
		return usagef("%w; it is written to %s instead", diverted, path)
	}
	return nil
}

// writeReport hashes the world only if there is a report to put the hash in.
func (a *app) writeReport(files *fileGuard, path string, game *runtime.Runtime) error {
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
	return files.write("--report", path, func(out io.Writer) error {
		_, err := out.Write(append(text, '\n'))
		return err
	})
}

// plotCheckpoint returns a function that writes --plots in the middle of a run.
// The file grows, so it skips turns to stay under a tenth of the run's time.
// A file of another kind, which the script may yet read, stays until the end.
func plotCheckpoint(files *fileGuard, path string, game *runtime.Runtime) func() {
	var due time.Time
	return func() {
		if began := time.Now(); began.After(due) && !holdsOther(path, "tick") && files.checkContents(flagFile{"--plots", path}) == nil {
			_ = files.write("--plots", path, game.WritePlots) // The write at the end reports a failure.
			due = began.Add(10 * time.Since(began))
		}
	}
}
