// Package backendtest helps to test the back ends.
package backendtest

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var objdump = map[string][]string{
	"amd64": {"x86_64-linux-gnu-objdump", "-m", "i386:x86-64", "-M", "intel"},
	"arm64": {"aarch64-linux-gnu-objdump", "-m", "aarch64"},
}

// Disassemble returns what binutils makes of code for a GOARCH, without the sizes
// of memory operands, comments or spare spaces. It skips the test if that is not installed.
func Disassemble(t *testing.T, architecture string, code []byte) (instructions []string) {
	t.Helper()
	program, arguments := objdump[architecture][0], objdump[architecture][1:]
	if _, err := exec.LookPath(program); err != nil {
		t.Skip(program, " is not installed")
	}
	file := filepath.Join(t.TempDir(), "code")
	if err := os.WriteFile(file, code, 0o600); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command(program, append(arguments, "-D", "-b", "binary", "--no-show-raw-insn", file)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	noise := regexp.MustCompile(`[A-Z]+ PTR |\+riz\*1|\s*//.*`)
	for _, line := range regexp.MustCompile(`(?m)^ *[0-9a-f]+:\t(.*)$`).FindAllStringSubmatch(string(out), -1) {
		instructions = append(instructions, strings.ReplaceAll(strings.Join(strings.Fields(noise.ReplaceAllString(line[1], "")), " "), ", ", ","))
	}
	return instructions
}
