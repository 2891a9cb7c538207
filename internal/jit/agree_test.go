package jit

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51"
	samples "github.com/ncsrun/ncs/internal/lua51/profile"
	"github.com/ncsrun/ncs/internal/lua51/reference"
	"github.com/ncsrun/ncs/internal/sim"
)

var (
	programs  = flag.Uint64("programs", 60, "how many generated programs to compare")
	firstSeed = flag.Uint64("seed", 0, "the seed of the first generated program")
	keep      = flag.String("keep", "", "a folder in which to save the programs that disagree")
	within    = flag.Duration("within", time.Hour, "start no further program after this long")
)

// noModule is a state without ncs, as at the top level of a script.
type noModule struct{ Module }

func (noModule) World() *sim.Simulation     { return nil }
func (noModule) Name(*lua.LFunction) string { return "" }

// never is a HotAfter that leaves everything to the interpreter.
const never = -1

var usualHotAfter = HotAfter

// A machine is a Lua state, its engine if it has one, and what it has printed.
type machine struct {
	*lua51.State
	engine *Engine
	out    strings.Builder
}

// start sets HotAfter, so tests here cannot be parallel.
func start(t *testing.T, hotAfter int, options lua51.Options) *machine {
	t.Helper()
	m := &machine{}
	options.Stdout = &m.out
	m.State = lua51.New(options)
	if HotAfter = hotAfter; hotAfter != never {
		if m.engine = Attach(m.State, noModule{}); m.engine == nil {
			t.Skip("this system has no scalar machine code")
		}
	}
	return m
}

func (m *machine) run(t *testing.T, program string) error {
	t.Helper()
	function, err := m.LoadSource("program.lua", []byte(program))
	if err != nil {
		t.Fatalf("%v\n%s", err, program)
	}
	_, err = m.Call(function)
	return err
}

// observe returns all that a program shows of itself, and how often it entered machine code.
func observe(t *testing.T, hotAfter int, program string) (string, uint64) {
	t.Helper()
	m := start(t, hotAfter, lua51.Options{Timeout: 20 * time.Second})
	defer m.Close()
	// Profiling polls at every line, and with host code any step may break an assumption.
	m.L.SetGlobal("profile", m.L.NewFunction(func(*lua.LState) int {
		m.StartSampling()
		m.SampleInto(&samples.Tree{})
		return 0
	}))
	m.L.SetGlobal("host", m.L.NewFunction(func(*lua.LState) int {
		m.AdmitHostCode(func() {})
		return 0
	}))
	if err := m.run(t, program); err != nil {
		failure, _ := errors.AsType[*lua51.Error](err)
		fmt.Fprintln(&m.out, failure, failure.Traceback)
	}
	return m.out.String(), m.Loop().Clock.MachineRuns
}

// agree fails unless a program does the same wherever compiling starts. It returns the output.
func agree(t *testing.T, name, program string, hotAfter ...int) string {
	t.Helper()
	want, _ := observe(t, never, program)
	for _, hot := range hotAfter {
		got, runs := observe(t, hot, program)
		if runs == 0 {
			t.Errorf("%s, hot after %d: nothing was compiled", name, hot)
		}
		if got != want {
			if *keep != "" {
				_ = os.WriteFile(filepath.Join(*keep, name+".lua"), []byte(program), 0o600)
			}
			t.Errorf("%s, hot after %d: %s", name, hot, firstDifference(got, want))
			break
		}
	}
	return want
}

func firstDifference(got, want string) string {
	a, b := strings.Split(got, "\n"), strings.Split(want, "\n")
	i := 0
	for i+1 < min(len(a), len(b)) && a[i] == b[i] {
		i++
	}
	return fmt.Sprintf("line %d is\n%.300q, and interpreted\n%.300q", i+1, a[i], b[i])
}

func TestGeneratedProgramsAgreeWithTheInterpreter(t *testing.T) {
	seed, began := *firstSeed, time.Now()
	defer func() { t.Logf("%d programs, up to but not including seed %d", seed-*firstSeed, seed) }()
	for ; seed < *firstSeed+*programs && time.Since(began) < *within; seed++ {
		first := []string{"if profile then profile() end", "if host then host() end", "", "", ""}[seed%5]
		agree(t, fmt.Sprint("plain-", seed), first+prelude+generate(seed), []int{0, 2, 0, 7}[seed%4])
	}
}

func TestEverydayProgramsAgreeWithLua(t *testing.T) {
	files, _ := filepath.Glob("testdata/*.lua")
	if len(files) == 0 {
		t.Fatal("there are no programs")
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			program, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			got := agree(t, "everyday", string(program), 0, 2, usualHotAfter)
			if want := reference.Run(t, string(program)); got != want {
				t.Errorf("against lua5.1: %s", firstDifference(got, want))
			}
		})
	}
}
