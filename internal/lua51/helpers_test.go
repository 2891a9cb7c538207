package lua51_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51"
	"github.com/ncsrun/ncs/internal/lua51/reference"
)

// session is a state whose output is kept.
type session struct {
	*lua51.State
	output strings.Builder
}

func open(t testing.TB, options lua51.Options) *session {
	s := &session{}
	options.Stdout = &s.output
	s.State = lua51.New(options)
	t.Cleanup(s.Close)
	return s
}

func (s *session) run(program string) (lua.LValue, error) {
	main, err := s.LoadSource(reference.Name, []byte(program))
	if err != nil {
		return lua.LNil, err
	}
	return s.Call(main)
}

func (s *session) mustRun(t testing.TB, program string) lua.LValue {
	t.Helper()
	result, err := s.run(program)
	if err != nil {
		t.Fatal(describe(asError(t, err)))
	}
	return result
}

func (s *session) mustFail(t testing.TB, program string) *lua51.Error {
	t.Helper()
	_, err := s.run(program)
	return asError(t, err)
}

func asError(t testing.TB, err error) *lua51.Error {
	t.Helper()
	failure, ok := errors.AsType[*lua51.Error](err)
	if !ok {
		t.Fatalf("got %v, want an *Error", err)
	}
	return failure
}

// describe gives the message, the source line and the traceback, on lines of their own.
func describe(e *lua51.Error) string {
	return fmt.Sprintf("%v\n  %d | %s\n%s", e, e.Line, strings.TrimSpace(e.SourceLine), e.Traceback)
}

func outputOf(t testing.TB, program string) string {
	t.Helper()
	s := open(t, lua51.Options{})
	defer s.Close()
	s.mustRun(t, program)
	return s.output.String()
}

func readText(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// sameLines reports the first few lines that differ.
func sameLines(t testing.TB, got, want string) bool {
	t.Helper()
	gotLines, wantLines := strings.Split(got, "\n"), strings.Split(want, "\n")
	reported := 0
	for i := range min(len(gotLines), len(wantLines)) {
		if gotLines[i] != wantLines[i] && reported < 12 {
			reported++
			t.Errorf("line %d:\n got %q\nwant %q", i+1, gotLines[i], wantLines[i])
		}
	}
	if len(gotLines) != len(wantLines) {
		t.Errorf("got %d lines, want %d", len(gotLines), len(wantLines))
	}
	return got == want
}
