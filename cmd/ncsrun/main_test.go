package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ncsrun/ncs/runtime"
)

// binary is the real command, built once for all the tests.
var binary string

// patience ends a test that hangs. It is no measure of speed.
const patience = 2 * time.Minute

func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "ncsrun")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	binary = filepath.Join(folder, "ncsrun.exe")
	if output, err := exec.Command("go", "build", "-buildvcs=false", "-o", binary, ".").CombinedOutput(); err != nil {
		panic(fmt.Sprintf("%v\n%s", err, output))
	}
	m.Run()
}

// A project is a folder of files in which the command runs.
type project struct {
	*testing.T
	folder  string
	environ []string
}

// newProject takes names and contents in turn.
func newProject(t *testing.T, files ...string) *project {
	p := &project{T: t, folder: t.TempDir()}
	for pair := range slices.Chunk(files, 2) {
		p.write(pair[0], pair[1])
	}
	return p
}

func (p *project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) path(name string) string { return filepath.Join(p.folder, name) }

func (p *project) write(name, text string) {
	p.Helper()
	p.must(os.MkdirAll(filepath.Dir(p.path(name)), 0o755))
	p.must(os.WriteFile(p.path(name), []byte(text), 0o644))
}

func (p *project) read(name string) string {
	p.Helper()
	data, err := os.ReadFile(p.path(name))
	p.must(err)
	return string(data)
}

func (p *project) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(p.Context(), patience)
	p.Cleanup(cancel)
	command := exec.CommandContext(ctx, program, args...)
	command.Dir = p.folder
	inherited := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return strings.HasPrefix(variable, "NCS_") || strings.HasPrefix(variable, "NO_COLOR=")
	})
	command.Env = append(inherited, p.environ...)
	return command
}

type outcome struct {
	*testing.T
	code           int
	stdout, stderr string
}

func (p *project) run(args ...string) outcome {
	p.Helper()
	return p.finish(p.command(binary, args...))
}

func (p *project) finish(command *exec.Cmd) outcome {
	p.Helper()
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); command.ProcessState == nil {
		p.Fatal(err)
	}
	return outcome{p.T, command.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// exits checks the exit code, some pieces of standard error, and that Go does not show through.
func (o outcome) exits(code int, pieces ...string) outcome {
	o.Helper()
	if o.code != code || strings.Contains(o.stderr, "goroutine ") || strings.Contains(o.stderr, ".go:") || strings.Contains(o.stderr, "internal error") {
		o.Fatalf("exit code %d, want %d\nstdout: %.2000s\nstderr: %.2000s", o.code, code, o.stdout, o.stderr)
	}
	contains(o.T, o.stderr, pieces...)
	return o
}

func (o outcome) prints(want string) {
	o.Helper()
	if o.stdout != want {
		o.Errorf("stdout is %q, want %q", o.stdout, want)
	}
}

func contains(t *testing.T, text string, pieces ...string) {
	t.Helper()
	for _, piece := range pieces {
		if !strings.Contains(text, piece) {
			t.Errorf("%q is missing from:\n%.3000s", piece, text)
		}
	}
}

func (p *project) report(args ...string) (report runtime.Report) {
	p.Helper()
	p.run(append(args, "--report", "report.json")...).exits(0)
	p.must(json.Unmarshal([]byte(p.read("report.json")), &report))
	return report
}

// A session is a command that is still running.
type session struct {
	*project
	process        *exec.Cmd
	pipe           io.Closer // the reading end of standard output
	stdout, stderr chan string
}

func (p *project) start(args ...string) *session {
	p.Helper()
	s := &session{project: p, process: p.command(binary, args...)}
	follow := func(target *io.Writer) (chan string, *os.File, *os.File) {
		reader, writer, err := os.Pipe()
		p.must(err)
		*target = writer
		lines := make(chan string, 1<<16)
		go func() {
			defer close(lines)
			defer reader.Close()
			for scanner := bufio.NewScanner(reader); scanner.Scan(); {
				lines <- scanner.Text()
			}
		}()
		return lines, reader, writer
	}
	var stdout, stderr *os.File
	s.stdout, s.pipe, stdout = follow(&s.process.Stdout)
	s.stderr, _, stderr = follow(&s.process.Stderr)
	p.must(s.process.Start())
	stdout.Close()
	stderr.Close()
	p.Cleanup(func() { _ = s.process.Wait() }) // The test's context has ended it.
	return s
}

// await skips lines until one starts with prefix, and returns it.
func (s *session) await(lines chan string, prefix string) string {
	s.Helper()
	for line := range lines {
		if strings.HasPrefix(line, prefix) {
			return line
		}
	}
	s.Fatalf("the command ended without a line that starts with %q\nstderr: %s", prefix, s.end().stderr)
	return ""
}

// end waits for the command, and returns the output that await has not taken.
func (s *session) end() outcome {
	rest := func(lines chan string) (text string) {
		for line := range lines {
			text += line + "\n"
		}
		return text
	}
	stdout, stderr := rest(s.stdout), rest(s.stderr)
	_ = s.process.Wait() // The exit code tells.
	return outcome{s.T, s.process.ProcessState.ExitCode(), stdout, stderr}
}
