package main

import (
	"encoding/json"
	"os"
	goruntime "runtime"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/ncsrun/ncs/runtime"
)

// bothTiers has a system for each kind of machine code.
const bothTiers = `local P = ncs.component("P", { x = 0 })
local total = 0
ncs.startup("fill", function() ncs.spawn_many(1000, { P }, function(_, i, p) p.x = i end) end)
ncs.system("lanes", { P }, function(_, p) p.x = p.x * 1.5 + math.sin(p.x) end)
ncs.system("in order", { P }, function(_, p) total = total / 2 + p.x; p.x = total end)`

// When asked to, the test binary gives up the right to executable memory, as under
// systemd's MemoryDenyWriteExecute, and becomes the program in its arguments.
func init() {
	if os.Getenv("NCSRUN_TEST_HARDENED") == "" {
		return
	}
	if err := unix.Prctl(unix.PR_SET_MDWE, unix.PR_MDWE_REFUSE_EXEC_GAIN, 0, 0, 0); err != nil {
		panic(err)
	}
	panic(unix.Exec(os.Args[1], os.Args[1:], os.Environ()))
}

// fallsBack checks that a command gives the usual world without machine code, and says why.
func fallsBack(t *testing.T, why string, run func(p *project, args ...string) outcome) {
	p := newProject(t, "game.lua", bothTiers)
	args := []string{"game.lua", "--ticks", "3", "--report", "report.json"}
	var usual, report runtime.Report
	p.run(args...).exits(0)
	p.must(json.Unmarshal([]byte(p.read("report.json")), &usual))
	run(p, args...).exits(0, why)
	p.must(json.Unmarshal([]byte(p.read("report.json")), &report))
	if report.Hash != usual.Hash || report.SIMD != "none" || usual.Fallback != "" {
		t.Errorf("the report is %+v, and usually %+v", report, usual)
	}
	contains(t, report.Fallback, why)
	contains(t, run(p, "version").exits(0).stdout, "SIMD none", why)
}

func TestRefusedExecutableMemoryFallsBack(t *testing.T) {
	if _, err := unix.PrctlRetInt(unix.PR_GET_MDWE, 0, 0, 0, 0); err != nil {
		t.Skip("this kernel cannot refuse it: ", err)
	}
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	fallsBack(t, "the system refuses executable memory", func(p *project, args ...string) outcome {
		p.environ = []string{"NCSRUN_TEST_HARDENED=1"}
		return p.finish(p.command(self, append([]string{binary}, args...)...))
	})
}

func TestAProcessorWithoutAVXFallsBack(t *testing.T) {
	if goruntime.GOARCH != "amd64" {
		t.Skip("this is no x86-64")
	}
	fallsBack(t, "this processor has no back end", func(p *project, args ...string) outcome {
		p.environ = []string{"GODEBUG=cpu.avx=off,cpu.avx2=off"}
		return p.run(args...)
	})
}
