package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"
)

var game = Declarations{
	Params:   []Param{{"units", 5.0, "game.lua:1"}, {"Fog-Of-War", false, "game.lua:2"}, {"map.name", "plain", "game.lua:3"}},
	Profiles: []Tuning{{Name: "rts", Keys: map[string]any{"hot_capacity": 11, "warm_capacity": 12, "sorted": true}, Where: "game.lua:4"}},
	Arenas:   []Tuning{{Name: "active_paths", Profile: "rts", Keys: map[string]any{"warm_capacity": 22, "migrate": false}, Where: "game.lua:5"}},
}

// resolve loads a file under a name, and returns "value <- source" by key.
func resolve(name, text string, sources Sources) (map[string]string, []string, error) {
	sources.Script, sources.File, sources.FS = "game.lua", name, fstest.MapFS{name: {Data: []byte(text)}}
	c, err := Load(sources)
	if err != nil {
		return nil, nil, err
	}
	warnings, err := c.Verify(game)
	if err != nil {
		return nil, nil, err
	}
	settings, err := c.Effective(game)
	found := map[string]string{}
	for _, setting := range settings {
		found[setting.Key] = fmt.Sprintf("%v <- %s", setting.Value, setting.Source)
	}
	return found, warnings, err
}

func expect(t *testing.T, name, text string, sources Sources, want map[string]string) {
	t.Helper()
	got, warnings, err := resolve(name, text, sources)
	if err != nil || len(warnings) > 0 {
		t.Fatalf("%q: error %v, warnings %q", text, err, warnings)
	}
	for key, value := range want {
		if got[key] != value {
			t.Errorf("%q: %s is %q, want %q", text, key, got[key], value)
		}
	}
}

func TestDefaults(t *testing.T) {
	for _, text := range []string{"", "# nothing\n", "---\n", "params:\narenas: {}\nscripts: ~\n"} {
		expect(t, "c.yaml", text, Sources{}, map[string]string{
			"tick_rate": "60 <- default", "seed": "1 <- default", "threads": "0 <- default",
			"max_entities": "50000000 <- default", "memory_limit": "0 <- default", "timeout": "10s <- default",
			"params.units": "5 <- game.lua:1", "arenas.active_paths.sweep": "tick <- default",
		})
	}
}

func TestSourcesStackFromFileToFlags(t *testing.T) {
	expect(t, "c.yaml", `tick_rate: 1
seed: 1
threads: 1
max_entities: 1
params: { units: 1, fog_of_war: yes }
scripts:
  Game: { seed: 2, threads: 2, max_entities: 2, params: { UNITS: 2 } }
  other: { tick_rate: 9, params: { birds: 9 } }
`, Sources{
		Environ: []string{"NCS_THREADS=3", "NCS_MAX_ENTITIES=3", "NCS_SEED=", "HOME=/x"},
		Set:     []string{"max-entities=9", "MAX_ENTITIES=4", "scripts.game.params.map.name=a=b"},
	}, map[string]string{
		"tick_rate": "1 <- c.yaml:1", "seed": "2 <- c.yaml:7", "threads": "3 <- NCS_THREADS",
		"max_entities": "4 <- --set MAX_ENTITIES=4", "params.units": "2 <- c.yaml:7",
		"params.Fog-Of-War": "true <- c.yaml:5", "params.map.name": "a=b <- --set scripts.game.params.map.name=a=b",
	})
}

func TestArenaKeysStackFromDefaultToConfiguredArena(t *testing.T) {
	expect(t, "c.yaml", `profiles:
  RTS: { hot_capacity: 1M, warm_capacity: 1 }
arenas:
  Active-Paths: { migrate: On }
`, Sources{Environ: []string{"NCS_ARENAS_ACTIVE_PATHS_ENABLE_FALLBACK=no"}}, map[string]string{
		"arenas.active_paths.enable_reverse_lookup": "true <- default",
		"arenas.active_paths.sorted":                "true <- game.lua:4 (profile rts)",
		"arenas.active_paths.hot_capacity":          "1000000 <- c.yaml:2 (profile rts)",
		"arenas.active_paths.warm_capacity":         "22 <- game.lua:5",
		"arenas.active_paths.migrate":               "true <- c.yaml:4",
		"arenas.active_paths.enable_fallback":       "false <- NCS_ARENAS_ACTIVE_PATHS_ENABLE_FALLBACK",
	})
}

func TestConfigCanSwitchToItsOwnProfile(t *testing.T) {
	expect(t, "c.yaml", "profiles: { lean: { hot_capacity: ~ } }\narenas: { active_paths: { profile: Lean } }", Sources{}, map[string]string{
		"arenas.active_paths.hot_capacity": "0 <- c.yaml:1 (profile lean)", "arenas.active_paths.sorted": "false <- default",
	})
}

func TestAnchorsAndMerges(t *testing.T) {
	expect(t, "c.yaml", "profiles:\n  rts: &base\n    sorted: no\n    sweep: manual\narenas:\n  active_paths:\n    <<: *base\n    sweep: 25%\n", Sources{},
		map[string]string{"arenas.active_paths.sorted": "false <- c.yaml:3", "arenas.active_paths.sweep": "0.25 <- c.yaml:8"})
}

func TestStringParametersKeepTheirText(t *testing.T) {
	for _, text := range []string{"010", "1.50", "yes", "2024-01-02", "Zoë"} {
		expect(t, "c.yaml", "params:\n  map.name: "+text, Sources{}, map[string]string{"params.map.name": text + " <- c.yaml:2"})
	}
}

func TestFormatsAndEncodings(t *testing.T) {
	const yaml = "# caf\u00e9\r\nparams:\r\n  units: 10K\r\n"
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(yaml)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	for name, text := range map[string]string{
		"mark.yaml": "\ufeff" + yaml, "wide.yml": string(wide), "latin.yaml": strings.ReplaceAll(yaml, "\u00e9", "\xe9"),
		"a.json": "{\n\t\"params\": {\n\t\t\"units\": \"10K\"}}", "b.JSON": "\ufeff{\"Params\":\n\n{\"units\": 1e4}}",
		"a.toml": "seed = 2\n[params]\nunits = 10_000\n", "b.toml": "\n\nscripts.game.params = { units = '10k' }\n",
	} {
		expect(t, name, text, Sources{}, map[string]string{"params.units": "10000 <- " + name + ":3"})
	}
}

func TestFileErrorsNameTheLine(t *testing.T) {
	for _, c := range []struct{ text, where, message string }{
		{"seed: 1\ntick_rat: 3", "c.yaml:2", `(did you mean "tick_rate"?)`},
		{"\narenas:\n  a:\n    hot_capcity: 1", "c.yaml:4", `in arenas.a (did you mean "hot_capacity"?)`},
		{"profiles: { a: { profile: b } }", "c.yaml:1", `unknown key "profile"`},
		{"hot_capacity: 1", "c.yaml:1", "belongs under an arena"},
		{"scripts:\n  other:\n    sed: 1", "c.yaml:3", `"seed"`},
		{"scripts:\n  a:\n    scripts: {}", "c.yaml:3", "inside scripts"},
		{"tick_rate: 1\nTick-Rate: 2", "c.yaml:2", "twice"},
		{"seed:", "c.yaml:1", "no value"},
		{"params:\n  units: ~", "c.yaml:2", "no value"},
		{"arenas:\n  a:\n    hot_capacity:\n", "c.yaml:3", "no value"},
		{"seed: [1]", "c.yaml:1", "not a list"},
		{"params:\n  units:\n    a: 1", "c.yaml:2", "single value"},
		{"params:\n  units: many", "c.yaml:2", "not a number"},
		{"params:\n  fog_of_war: 1", "c.yaml:2", "not true or false"},
		{"arenas:\n  - a", "c.yaml:1", "not a list"},
		{"arenas:\n  a: 5", "c.yaml:2", "key: value"},
		{"tick_rate:60", "c.yaml:1", "space after the colon"},
		{"params: {units:5}", "c.yaml:1", "space after the colon"},
		{"\nparams: { units: 1,000 }", "c.yaml:2", `"1,000" is ambiguous`},
		{"params:\n\tunits: 1", "c.yaml:2", "tab"},
		{"params:\n\u00a0\u00a0units: 1", "c.yaml:2", "no-break"},
		{"seed: 1\nparams:\n    a: 1\n    b: 1\n  c: 1", "c.yaml:5", "indentation"},
		{"seed:\u00a01\nthreads: 2", "c.yaml:1", "no-break"},
		{"\nseed =\u00a01", "c.toml:2", "no-break"},
		{"```json\n{}\n```", "c.json:1", "code fence"},
		{"seed: 1\n\nthreads: *x", "c.yaml:3", "anchor"},
		{"seed: 1\n---\nseed: 2", "c.yaml:2", "second document"},
		{"params: &a\n  <<: *a", "c.yaml:2", "too deeply"},
		{"params:\n  map.name: caf\xe9", "c.yaml:2", "UTF-8"},
		{"params:\n  map.name: !x y", "c.yaml:2", "quotes"},
		{"arenas:\n  active_paths:\n    profile: rst", "c.yaml:3", `(did you mean "rts"?)`},
		{"{\n\"seed\": 1,\n}", "c.json:3", "JSON"},
		{"{\"seed\": 1,\n\"seed\": 2}", "c.json:2", "twice"},
		{"{\n\"seed\": 1.9}", "c.json:2", "fraction"},
		{"seed = 1\nmax_entities = 5M", "c.toml:2", "quotes"},
		{"seed = 1\nseed = 2", "c.toml:2", "twice"},
		{"[arenas.a]\n\nsorted = 3", "c.toml:3", "true or false"},
	} {
		name, _, _ := strings.Cut(c.where, ":")
		_, _, err := resolve(name, c.text, Sources{})
		var failure *Error
		if !errors.As(err, &failure) || failure.Where != c.where || !strings.Contains(failure.Message, c.message) {
			t.Errorf("%q: got %v, want %s: ...%s...", c.text, err, c.where, c.message)
		}
	}
}

func TestBadFlagsAndVariables(t *testing.T) {
	for want, sources := range map[string]Sources{
		`-p unit=1: the script declares no parameter "unit" (did you mean "units"?)`: {Params: []string{"unit=1"}},
		`-p units: write it as name=value`:                                           {Params: []string{"units"}},
		`-p units=: parameter units: "" is not a number`:                             {Params: []string{"units="}},
		`no arena "paths" (did you mean "active_paths"?)`:                            {Set: []string{"arenas.paths.sorted=true"}},
		`no profile "rt"`:                      {Set: []string{"profiles.rt.sorted=true"}},
		`write it as arenas.NAME.KEY=value`:    {Set: []string{"arenas.sorted=true"}},
		`"arena" (did you mean "arenas"?)`:     {Set: []string{"arena.a.sorted=true"}},
		`seed takes a single value`:            {Set: []string{"seed.a=1"}},
		`the script being run is "game"`:       {Set: []string{"scripts.other.seed=1"}},
		`NCS_TICK_RATE: tick_rate: "fast" is `: {Environ: []string{"NCS_TICK_RATE=fast"}, Set: []string{"tick_rate=1"}},
	} {
		if _, _, err := resolve("c.yaml", "", sources); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestUndeclaredNamesWarnOnce(t *testing.T) {
	_, got, err := resolve("c.yaml", "params: { unit: 1 }\narenas:\n  active_path: { sorted: true, migrate: true }\nprofiles:\n  rst:\n",
		Sources{Environ: []string{"NCS_TICKRATE=1", "NCS_ARENAS_ACTIVE_PATHS_HOT_CAPACTY=1"}})
	want := []string{
		`NCS_ARENAS_ACTIVE_PATHS_HOT_CAPACTY names no setting (did you mean "NCS_ARENAS_ACTIVE_PATHS_HOT_CAPACITY"?)`,
		`NCS_TICKRATE names no setting (did you mean "NCS_TICK_RATE"?)`,
		`c.yaml:1: the script declares no parameter "unit" (did you mean "units"?)`,
		`c.yaml:3: the script declares no arena "active_path" (did you mean "active_paths"?)`,
		`c.yaml:5: the script declares no profile "rst" (did you mean "rts"?)`,
	}
	if err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestNamesThatDifferOnlyInCaseAreNotGuessedAt(t *testing.T) {
	c, err := Load(Sources{FS: fstest.MapFS{}, Params: []string{"n=1"}})
	if err != nil {
		t.Fatal(err)
	}
	if _, err := c.Verify(Declarations{Params: []Param{{Name: "n"}, {Name: "N"}}}); err == nil || !strings.Contains(err.Error(), "n and N") {
		t.Errorf("got %v", err)
	}
}

func TestFileBesideTheScriptBeatsTheWorkingFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	sources := Sources{Script: filepath.Join("game", "main.lua")}
	if err := os.Mkdir("game", 0o755); err != nil {
		t.Fatal(err)
	}
	for i, name := range []string{"config.yaml", filepath.Join("game", "config.yaml")} {
		if err := os.WriteFile(name, fmt.Appendf(nil, "seed: %d", i+7), 0o644); err != nil {
			t.Fatal(err)
		}
		if c, err := Load(sources); err != nil || c.File != name || c.Seed != uint64(i+7) {
			t.Errorf("after writing %s: %+v, %v", name, c, err)
		}
	}
	sources.File = "missing.yaml"
	if _, err := Load(sources); err == nil || !strings.HasPrefix(err.Error(), "missing.yaml: cannot read") {
		t.Errorf("got %v", err)
	}
}

func FuzzLoad(f *testing.F) {
	f.Add("params: &a { units: 1M }\narenas:\n  active_paths: { <<: *a }")
	f.Add(`{"scripts": {"game": {"seed": 3}}}`)
	f.Add("[arenas.active_paths]\nsorted = true")
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"c.yaml", "c.json", "c.toml"} {
			if _, _, err := resolve(name, text, Sources{}); err != nil && !strings.HasPrefix(err.Error(), name+":") {
				t.Errorf("the error does not name the file: %v", err)
			}
		}
	})
}
