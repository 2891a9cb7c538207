package main

import (
	"os"
	"testing"
)

func TestNoOutputTakesThePlaceOfAnotherFile(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game", chatty, "config.yaml", "seed: 2", "own.yaml", "seed: 3")
	for _, flag := range []string{"--save", "--record", "--report", "--profile", "--png"} {
		refused := func(path, want string, more ...string) {
			p.run(append(more, "game", "--ticks", "1", flag, path)...).exits(2, flag, want).prints("")
		}
		refused("game", "the file of the script")
		refused("own.yaml", "the file of --config", "--config", "own.yaml")
		refused("config.yaml", "the name of a config")
		refused("module.lua", "the name of a script")
		refused("", "name a file")
		if flag != "--report" {
			refused("-", "standard output")
			refused("twice", "would overwrite", "--report", p.path("twice"))
		}
	}
	if left, _ := os.ReadDir(p.folder); len(left) != 3 || p.read("game")+p.read("config.yaml")+p.read("own.yaml") != chatty+"seed: 2seed: 3" {
		t.Errorf("the folder has changed: %v", left)
	}
}

func TestOutputsAreKnownThroughLinks(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game.lua", oneDot, "config.yaml", "seed: 2", "saves/module.lua", "")
	for link, target := range map[string]string{"latest": "world", "folder": "saves", "settings": "config.yaml", "code": "saves/module.lua"} {
		if err := os.Symlink(target, p.path(link)); err != nil {
			t.Skip(err)
		}
	}
	run := func(flags ...string) outcome { return p.run(append(flags, "game.lua", "--ticks", "1")...) }
	run("--save", "latest", "--report", "world").exits(2, "would overwrite")
	run("--save", "saves/world", "--png", "folder/world").exits(2, "would overwrite")
	run("--report", "settings").exits(2, "the name of a config")
	run("--save", "code").exits(2, "the name of a script")
	run("--report", "latest", "--load", "missing").exits(2, "missing")
	if _, err := os.Stat(p.path("world")); err == nil {
		t.Error("the check has left a file behind")
	}
	run("--save", "latest").exits(0)
	run("--load", "world", "--save", "latest").exits(0, "at tick 2")
}

func TestAnOutputThatCannotBeWrittenExitsWithTwo(t *testing.T) {
	t.Parallel()
	const fullDisk = "/dev/full"
	if _, err := os.Stat(fullDisk); err != nil {
		t.Skip("there is no", fullDisk)
	}
	p := newProject(t, "game.lua", oneDot)
	for _, flag := range []string{"--save", "--record", "--report", "--profile", "--png"} {
		p.run("game.lua", "--ticks", "1", flag, fullDisk).exits(2, "no space left")
	}
}
