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
