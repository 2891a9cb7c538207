package docs_test

import (
	"encoding/csv"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// sweep runs a block that uses GNU parallel in a shell, on this machine alone, and checks what it leaves.
func (r *reader) sweep(t *testing.T, block string) {
	for _, program := range []string{"parallel", "jq"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(program, "is not installed")
		}
	}
	write(t, filepath.Join(r.folder, "machines.txt"), ":\n")
	shell := command(t, r.folder, "sh", "-ec", block)
	shell.Env = append(shell.Env, "PATH="+binaries+string(os.PathListSeparator)+os.Getenv("PATH"), "PARALLEL_HOME="+t.TempDir())
	if output, err := shell.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	if strings.Contains(block, "machines.txt") {
		if reports, _ := filepath.Glob(filepath.Join(r.folder, "far-*.json")); len(reports) != 6 {
			t.Errorf("the reports are %q", reports)
		}
		return
	}
	rows, err := csv.NewReader(strings.NewReader(read(t, filepath.Join(r.folder, "results.csv")))).ReadAll()
	must(t, err)
	var runs []string
	speeds := map[string]bool{}
	for _, row := range rows {
		runs, speeds[row[2]] = append(runs, row[0]+"/"+row[1]), true
	}
	if strings.Join(runs, " ") != "1/100 2/100 3/100 1/200 2/200 3/200" || len(speeds) != 6 {
		t.Errorf("the results are %q", rows)
	}
}
