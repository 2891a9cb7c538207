package inspector

import (
	"fmt"
	"strings"
	"testing"
)

func TestAFloodLeavesItsEndWithTrueLineNumbers(t *testing.T) {
	var j Journal
	j.Add(Failure, "kept")
	var flood []byte
	for line := 1; line <= 100_000; line++ {
		flood = fmt.Appendln(flood, line)
	}
	for ; len(flood) > 0; flood = flood[min(len(flood), 64<<10):] {
		_, _ = j.Write(flood[:min(len(flood), 64<<10)])
	}
	entries := j.after(0)
	if len(entries) != 2 || entries[0].Text != "kept" {
		t.Fatalf("%d entries, the first %.50q", len(entries), entries[0].Text)
	}
	lines := strings.Split(entries[1].Text, "\n")
	if len(lines) != mostLines || lines[0] != fmt.Sprint(entries[1].Line) || lines[mostLines-1] != "100000" {
		t.Errorf("%d lines from number %d: %s to %s", len(lines), entries[1].Line, lines[0], lines[len(lines)-1])
	}
}
