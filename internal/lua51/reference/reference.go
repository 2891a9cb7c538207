// Package reference runs Lua's own interpreter, for tests to compare with.
package reference

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// Name is the file name under which Run runs a program.
const Name = "program.lua"

// Run returns what a program prints under lua5.1, or skips the test if that is
// not installed.
func Run(t testing.TB, program string) string {
	t.Helper()
	if _, err := exec.LookPath("lua5.1"); err != nil {
		t.Skip("lua5.1 is not installed, so there is nothing to compare with")
	}
	command := exec.CommandContext(t.Context(), "lua5.1", Name)
	var problems bytes.Buffer
	command.Dir, command.Stderr = t.TempDir(), &problems
	if err := os.WriteFile(filepath.Join(command.Dir, Name), []byte(program), 0o600); err != nil {
		t.Fatal(err)
	}
	output, err := command.Output()
	if err != nil {
		t.Fatalf("lua5.1: %v\n%s", err, &problems)
	}
	return strings.ReplaceAll(string(output), "\r\n", "\n")
}
