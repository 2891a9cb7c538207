package main

import (
	"os/exec"
	"strings"
	"testing"
)

// The command fails by itself if a script and its Go twin compute different results.
func TestEveryWorkloadRunsAndAgreesWithGo(t *testing.T) {
	out, err := exec.Command("go", "run", ".", "-scripts", "../../scripts", "-shrink", "500", "-rounds", "1").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	for _, workload := range workloads {
		if !strings.Contains(string(out), workload.name+"\n  ") {
			t.Errorf("no figures for %s in:\n%s", workload.name, out)
		}
	}
}
