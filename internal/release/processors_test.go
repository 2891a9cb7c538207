package release_test

import (
	"debug/elf"
	"debug/gosym"
	"encoding/binary"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	goruntime "runtime"
	"slices"
	"strings"
	"testing"

	"github.com/ncsrun/ncs/runtime"
)

var emulate = flag.Bool("emulate", false, "build ncsrun for both processors, and run the other one's under qemu-user")

const root = "../.."

// A processor is a build of ncsrun for Linux.
type processor struct{ architecture, emulator, simd, program string }

func (p *processor) build(t *testing.T) {
	p.program = filepath.Join(t.TempDir(), "ncsrun")
	build := exec.Command("go", "build", "-buildvcs=false", "-o", p.program, root+"/cmd/ncsrun")
	build.Env = append(os.Environ(), "GOOS=linux", "GOARCH="+p.architecture, "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

// run returns what the script printed, and then the hash.
func (p *processor) run(t *testing.T, args ...string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "report.json")
	args = append([]string{p.program, "--quiet", "--report", file}, args...)
	if p.architecture != goruntime.GOARCH {
		args = append([]string{p.emulator}, args...)
	}
	var stderr strings.Builder
	command := exec.CommandContext(t.Context(), args[0], args[1:]...)
	command.Dir, command.Stderr = root, &stderr
	printed, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", p.architecture, err, &stderr)
	}
	text, err := os.ReadFile(file)
	must(t, err)
	var report runtime.Report
	must(t, json.Unmarshal(text, &report))
	if report.SIMD != p.simd || report.Fallback != "" {
		t.Errorf("%s: the report has simd %q and fallback %q", p.architecture, report.SIMD, report.Fallback)
	}
	return string(printed) + report.Hash
}

// shortRuns has the flags that make a script quick even when emulated. Any other runs for two ticks.
var shortRuns = map[string]string{
	"boids.lua":                  "--ticks 60 -p birds=200",
	"brawl.lua":                  "--ticks 160 -p brawlers=100",
	"colony.lua":                 "--ticks 160",
	"combat.lua":                 "--ticks 160 -p fighters=100",
	"predator_prey.lua":          "--ticks 160 -p rabbits=100",
	"rts.lua":                    "--ticks 100 -p units=2000 -p active=200",
	"schelling.lua":              "--ticks 30 -p size=16",
	"tower_defence.lua":          "--ticks 160 -p creeps=60",
	"wolf_sheep.lua":             "--ticks 100 -p size=30",
	"bench/everyday/bullets.lua": "--ticks 60 -p n=300",
	"bench/everyday/fire.lua":    "--ticks 30 -p size=30",
	"bench/everyday/heat.lua":    "--ticks 10 -p size=16",
}

func TestProcessorsAgree(t *testing.T) {
	if !*emulate {
		t.Skip("it needs -emulate")
	}
	amd64 := &processor{architecture: "amd64", emulator: "qemu-x86_64", simd: "avx2"}
	arm64 := &processor{architecture: "arm64", emulator: "qemu-aarch64", simd: "neon"}
	amd64.build(t)
	arm64.build(t)
	t.Run("unfused", func(t *testing.T) { checkUnfused(t, arm64.program) })

	folder := filepath.Join(root, "scripts")
	games, _ := filepath.Glob(filepath.Join(folder, "*.lua"))
	programs, _ := filepath.Glob(filepath.Join(folder, "bench", "everyday", "*.lua"))
	if len(games) == 0 || len(programs) == 0 {
		t.Fatal("found no scripts")
	}
	for _, path := range slices.Concat(games, programs) {
		script := strings.TrimPrefix(path, folder+"/")
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			flags := strings.Fields("--ticks 2 " + shortRuns[script])
			var outcomes []string
			for _, pair := range [][2]*processor{{amd64, arm64}, {arm64, amd64}} {
				recording := filepath.Join(t.TempDir(), "run.ncr")
				outcomes = append(outcomes,
					pair[0].run(t, append([]string{"scripts/" + script, "--record", recording}, flags...)...),
					pair[1].run(t, "--replay", recording))
			}
			if len(slices.Compact(slices.Clone(outcomes))) != 1 {
				t.Errorf("the run on amd64, its replay, the run on arm64 and its replay gave %q", outcomes)
			}
		})
	}
}

// onlyShows matches code whose numbers are drawn, and never reach a world.
var onlyShows = regexp.MustCompile(`/internal/(picture|scene|inspector|console)/`)

// checkUnfused fails where Go has fused a product and a sum of ours on its own accord,
// which rounds once where amd64 rounds twice. Writing float64(a*b) + c prevents that.
func checkUnfused(t *testing.T, program string) {
	file, err := elf.Open(program)
	must(t, err)
	defer file.Close()
	text := file.Section(".text")
	code, err := text.Data()
	must(t, err)
	lines, err := file.Section(".gopclntab").Data()
	must(t, err)
	table, err := gosym.NewTable(nil, gosym.NewLineTable(lines, text.Addr))
	must(t, err)
	folder, err := filepath.Abs(root)
	must(t, err)
	const multiplyAdd = 0x1f // the top byte of FMADD, FMSUB, FNMADD and FNMSUB
	deliberate := 0
	for at := 0; at+4 <= len(code); at += 4 {
		if binary.LittleEndian.Uint32(code[at:])>>24 != multiplyAdd {
			continue
		}
		path, line, _ := table.PCToLine(text.Addr + uint64(at))
		// With -trimpath, paths start with the module's.
		path = strings.Replace(path, "github.com/ncsrun/ncs", folder, 1)
		if !strings.HasPrefix(path, folder) || onlyShows.MatchString(path) {
			continue
		}
		source, err := os.ReadFile(path)
		must(t, err)
		if strings.Contains(strings.Split(string(source), "\n")[line-1], "math.FMA(") {
			deliberate++
		} else {
			t.Errorf("%s:%d has a fused multiply-add", path, line)
		}
	}
	if deliberate == 0 {
		t.Error("found none of the calls of math.FMA, so the search is broken")
	}
}
