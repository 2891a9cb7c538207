package lua51_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/ncsrun/ncs/internal/lua51"
	"github.com/ncsrun/ncs/internal/lua51/reference"
)

func eachProgram(t *testing.T, pattern string, test func(t *testing.T, path string)) {
	paths, _ := filepath.Glob(filepath.Join("testdata", pattern))
	if len(paths) == 0 {
		t.Fatal("no programs match", pattern)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) { test(t, path) })
	}
}

func TestKnownFaultsAreMended(t *testing.T) {
	eachProgram(t, "faults/*.lua", func(t *testing.T, path string) {
		sameLines(t, outputOf(t, readText(t, path)), readText(t, strings.TrimSuffix(path, ".lua")+".out"))
	})
}

func TestLibrariesAgreeWithLua(t *testing.T) {
	harness := readText(t, "testdata/compare.lua")
	eachProgram(t, "compare/*.lua", func(t *testing.T, path string) {
		program := harness + readText(t, path)
		want, s := reference.Run(t, program), open(t, lua51.Options{AllowIO: true})
		s.mustRun(t, program)
		sameLines(t, strings.ReplaceAll(s.output.String(), "\r\n", "\n"), want)
	})
}

// These cover what lua5.1 lacks or does otherwise, and check themselves.
func TestDialectBeyondLua(t *testing.T) {
	eachProgram(t, "dialect/*.lua", func(t *testing.T, path string) { outputOf(t, readText(t, path)) })
}

func TestTypicalLibrariesRunUnchanged(t *testing.T) {
	const want = "FAIL a failure is located: suite.lua:5: expected 2, got 1\n9 passed, 1 failed\n"
	s := open(t, lua51.Options{FS: os.DirFS("testdata/libraries")})
	s.mustRun(t, `require "suite"`)
	sameLines(t, s.output.String(), want)
	t.Run("and the same under lua5.1", func(t *testing.T) {
		folder, _ := filepath.Abs("testdata/libraries")
		got := reference.Run(t, "package.path = [["+folder+"/?.lua]] require 'suite'")
		sameLines(t, got, want)
	})
}
