package main

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
)

func TestInitWritesAGameThatPassesItsChecks(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.run("init", "my game").exits(0, "wrote", "--ui").prints("")
	p.run("test", "my game").exits(0)
	p.run("check", "--strict", "my game/main.lua").exits(0)
	p.run("my game/main.lua", "--ticks", "60").exits(0, "chase")
	contains(t, p.read("my game/.ncs/ncs.d.lua"), "function ncs.draw(")
	contains(t, p.read("my game/.luarc.json"), `".ncs"`)
	contains(t, p.read("my game/config.yaml"), "$schema=.ncs/config.schema.json")
}

func TestInitNeverOverwrites(t *testing.T) {
	t.Parallel()
	p := newProject(t, "main.lua", "-- mine", "config.yaml", "seed: 5", "profiles.lua", "-- mine too")
	p.run("init").exits(0, "kept  main.lua", "wrote .luarc.json")
	p.run("init", "--example", "rts").exits(0, "wrote rts.lua", "kept  profiles.lua", "ncsrun rts.lua --ui")
	p.run("init", "--example", "survivors").exits(0, "night.ogg")
	contains(t, p.read("survivors/main.lua"), "ncsplay survivors/main.lua")
	if got := p.read("main.lua") + p.read("config.yaml") + p.read("profiles.lua"); got != "-- mineseed: 5-- mine too" {
		t.Errorf("the files now hold %q", got)
	}
	p.run("init", "main.lua").exits(2, "main.lua")
	p.run("init", "--example", "bods", "new").exits(2, `did you mean "boids"`, "tower_defence")
	if _, err := os.Stat(p.path("new")); err == nil {
		t.Error("a wrong example left a folder")
	}
}

func TestEveryExampleRunsAndDrawsAwayFromTheRepository(t *testing.T) {
	t.Parallel()
	_, listed, _ := strings.Cut(newProject(t).run("init", "--example", "unknown").exits(2).stderr, "the examples are ")
	names := strings.Split(strings.TrimSpace(listed), ", ")
	if len(names) < 6 || slices.Contains(names, "profiles") {
		t.Fatalf("the examples are %v", names)
	}
	for _, name := range names {
		p := newProject(t)
		p.run("init", "--example", name).exits(0, "wrote main.lua")
		if stderr := p.run("main.lua", "--ticks", "2", "--png", "end.png", "-q").exits(0).stderr; stderr != "" || len(p.colors("end.png")) < 3 {
			t.Errorf("%s drew next to nothing, or said %q", name, stderr)
		}
	}
}

func TestTheSchemaHasExactlyTheKeysOfTheConfig(t *testing.T) {
	t.Parallel()
	type object struct{ Properties map[string]any }
	var schema struct {
		object
		Definitions struct{ Script, Profile, Arena object }
	}
	p := newProject(t)
	p.run("init").exits(0)
	p.must(json.Unmarshal([]byte(p.read(".ncs/config.schema.json")), &schema))
	runKeys, tuningKeys := []string{"params", "profiles", "arenas"}, []string{}
	for _, line := range strings.Split(strings.TrimSpace(p.run("config", "main.lua").exits(0).stdout), "\n")[3:] {
		if path := strings.Split(strings.Fields(line)[0], "."); len(path) == 1 {
			runKeys = append(runKeys, path[0])
		} else if len(path) == 3 && path[2] != "profile" {
			tuningKeys = append(tuningKeys, path[2])
		}
	}
	same := func(got object, want []string, more ...string) {
		keys := slices.Sorted(maps.Keys(got.Properties))
		if want = slices.Sorted(slices.Values(slices.Concat(want, more))); !slices.Equal(keys, want) {
			t.Errorf("the schema has %v, the config %v", keys, want)
		}
	}
	same(schema.object, runKeys, "scripts")
	same(schema.Definitions.Script, runKeys)
	same(schema.Definitions.Profile, tuningKeys)
	same(schema.Definitions.Arena, tuningKeys, "profile")
}
