// Package docs_test follows the manual as a reader would, each page from top to bottom in a folder of its own.
package docs_test

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

var root, binaries string

func TestMain(m *testing.M) {
	if err := installAndRun(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func installAndRun(m *testing.M) (err error) {
	if root, err = filepath.Abs(".."); err != nil {
		return err
	}
	if binaries, err = os.MkdirTemp("", "ncs-docs"); err != nil {
		return err
	}
	defer os.RemoveAll(binaries)
	install := exec.Command("go", "install", "-buildvcs=false", "-ldflags=-s -w", "./cmd/...")
	install.Dir, install.Env = root, append(os.Environ(), "GOBIN="+binaries)
	if output, err := install.CombinedOutput(); err != nil {
		return fmt.Errorf("%w\n%s", err, output)
	}
	m.Run()
	return nil
}

func TestExamples(t *testing.T) {
	for _, page := range pages(t) {
		t.Run(page.name, func(t *testing.T) {
			t.Parallel()
			r := newReader(t, page)
			for _, example := range page.examples {
				t.Run(fmt.Sprint("line ", example.line), func(t *testing.T) { r.follow(t, example) })
			}
		})
	}
}

// A reader works in a folder with the clone's scripts/, and with the RTS as game.lua.
type reader struct {
	page   page
	folder string
	within string // where go and npm commands run; cd changes it until the block ends
	script string // what a YAML block configures
	source string // the tutorial's script so far
}

func newReader(t *testing.T, page page) *reader {
	r := &reader{page: page, folder: t.TempDir(), script: "game.lua"}
	scripts := os.DirFS(filepath.Join(root, "scripts"))
	must(t, os.CopyFS(r.folder, scripts))
	must(t, os.CopyFS(filepath.Join(r.folder, "scripts"), scripts))
	must(t, os.Rename(filepath.Join(r.folder, "rts.lua"), filepath.Join(r.folder, r.script)))
	return r
}

func (r *reader) follow(t *testing.T, example example) {
	r.within = root
	switch example.kind {
	case "lua":
		r.lua(t, example.text)
	case "yaml":
		write(t, filepath.Join(r.folder, "example.yaml"), example.text)
		r.ncsrun(t, "check", "--strict", r.script, "--config", "example.yaml")
		r.ncsrun(t, r.script, "--config", "example.yaml")
	case "csv": // the tutorial's
		write(t, filepath.Join(r.folder, "strays.csv"), example.text)
	case "json":
		must(t, json.Unmarshal([]byte(example.text), new(any)))
	case "sh":
		if strings.HasPrefix(example.text, "parallel ") {
			r.sweep(t, example.text)
			return
		}
		for line := range strings.Lines(strings.ReplaceAll(example.text, "\\\n", " ")) {
			for command := range strings.SplitSeq(line, " && ") {
				r.command(t, split(command))
			}
		}
	case inline:
		r.mention(t, split(example.text))
	case "go": // TestGoSnippets compiles them all at once
	case "text": // output, data and diagrams
	default:
		t.Fatalf("no way to run a block of kind %q; use lua, yaml, csv, json, sh, go or text", example.kind)
	}
}

// command prepares a program that is killed if it hangs.
func command(t *testing.T, folder, program string, arguments ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	t.Cleanup(cancel)
	prepared := exec.CommandContext(ctx, program, arguments...)
	prepared.Dir = folder
	prepared.Env = append(prepared.Environ(), "GOWORK=")
	if slices.Contains(arguments, "game.lua") || slices.Contains(arguments, "scripts/rts.lua") {
		// The RTS has a million units unless told otherwise.
		prepared.Env = append(prepared.Env, "NCS_PARAMS_UNITS=1000", "NCS_PARAMS_ACTIVE=100")
	}
	return prepared
}

// run returns the standard output of a program that must succeed.
func run(t *testing.T, folder, program string, arguments ...string) string {
	t.Helper()
	var problems strings.Builder
	prepared := command(t, folder, program, arguments...)
	prepared.Stderr = &problems
	output, err := prepared.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", prepared, err, output, &problems)
	}
	return string(output)
}

func installed(name string) string { return filepath.Join(binaries, name) }

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func write(t *testing.T, path, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	must(t, os.WriteFile(path, []byte(text), 0o666))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
