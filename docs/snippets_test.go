package docs_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

// luaSurroundings is what a fragment takes for granted. Its one entity makes the fragment's systems run.
const luaSurroundings = `local Position = ncs.component("Position", { x = 0, y = 0 })
local Velocity = ncs.component("Velocity", { x = 1, y = 0 })
local Steering = ncs.component("Steering", { x = 0, y = 0 })
local Goal = ncs.component("Goal", { x = 3, y = 0 })
local Unit = ncs.component("Unit", { team = 0 })
local Path = ncs.component("Path")
local map = ncs.grid("surroundings", { width = 4, height = 4 })
local moving -- an arena, if the fragment declares it
%s
ncs.startup("surroundings", function()
  local e = ncs.spawn(Position, Velocity, Steering, Goal, Unit, Path)
  if moving then moving:register_active(e) end
end)
`

// lua checks, runs and tests a block. One that declares no component is a fragment.
func (r *reader) lua(t *testing.T, source string) {
	script := "example.lua"
	switch {
	case r.page.name == "tutorial.md":
		r.source += source
		r.script = "herd.lua"
		script, source = r.script, r.source
	case !strings.Contains(source, "ncs.component("):
		source = fmt.Sprintf(luaSurroundings, source)
		write(t, filepath.Join(r.folder, "level.map"), "..#.\n....\n")
	}
	write(t, filepath.Join(r.folder, script), strings.ReplaceAll(source, "spawn_many(1000000,", "spawn_many(1000,"))
	r.ncsrun(t, "check", script)
	r.ncsrun(t, script)
	if strings.Contains(source, "ncs.test(") {
		r.ncsrun(t, "test", script)
	}
}

// goSurroundings gives each Go snippet, known by how it starts, the function that it stands in.
var goSurroundings = map[string]string{
	"game, err := runtime.Open(": `import ("context"; "log"; "github.com/ncsrun/ncs/runtime")
		func _(ctx context.Context, playing bool, draw func(*ecs.World)) { %s }`,
	"if err := game.SetInput(": `import ("github.com/ncsrun/ncs/display"; "github.com/ncsrun/ncs/runtime")
		func _(_ *ecs.World, game *runtime.Runtime, mouseX, mouseY float64, draw func(*display.List, display.Item)) error { %s
		return nil }`,
	"Systems: []runtime.System{": `import "github.com/ncsrun/ncs/runtime"
		func _(bodies *ecs.Query, integrate func(ecs.Span)) { _ = runtime.Options{ %s } }`,
	"Modules: map[string]": `import ("strings"; lua "github.com/yuin/gopher-lua"; "github.com/ncsrun/ncs/runtime")
		func _(*ecs.World) { _ = runtime.Options{ %s } }`,
	"simulation := luabind.": `import ("os"; "github.com/ncsrun/ncs/luabind")
		func _(world *ecs.World, seed uint64, playing bool) error { %s; return err }`,
	"moving, err := arena.Attach(": `import "github.com/ncsrun/ncs/arena"
		func _(world *ecs.World, velocity *ecs.Component, unit ecs.Entity, steer func([]ecs.Entity)) error { %s; return nil }`,
	"type Position struct": `import "fmt"
		func _() { %s
		}`,
	"for span := range changed.All(": `func _(w *ecs.World, changed *ecs.Query, last ecs.Tick, commands *ecs.Commands, update func(ecs.Span)) error { %s
		return err }`,
}

// TestGoSnippets compiles them in a new module, set up by the commands of the page on embedding.
func TestGoSnippets(t *testing.T) {
	t.Parallel()
	module, setUp := t.TempDir(), ""
	for _, page := range pages(t) {
		for _, example := range page.examples {
			if example.kind == "go" {
				name := fmt.Sprint(strings.TrimSuffix(page.name, ".md"), example.line)
				write(t, filepath.Join(module, name, "snippet.go"), surround(t, example.text))
			}
			if example.kind == "sh" && strings.HasPrefix(example.text, "go mod init") {
				setUp = example.text
			}
		}
	}
	for line := range strings.Lines(setUp) {
		setUpModule(t, module, split(line)[1:])
	}
	run(t, module, "go", "build", "./...")
}

func setUpModule(t *testing.T, folder string, arguments []string) {
	last := len(arguments) - 1
	arguments[last] = strings.Replace(arguments[last], "path/to/clone", root, 1)
	if arguments[last] == "tidy" {
		// Offline, the sums are the clone's, and what only a dependency's tests need may be missing.
		write(t, filepath.Join(folder, "go.sum"), read(t, filepath.Join(root, "go.sum")))
		tidy := command(t, folder, "go", "mod", "tidy", "-e")
		tidy.Env = append(tidy.Environ(), "GOPROXY=off", "GOSUMDB=off")
		must(t, tidy.Run())
		return
	}
	run(t, folder, "go", arguments...)
}

func surround(t *testing.T, snippet string) string {
	for start, surroundings := range goSurroundings {
		if strings.HasPrefix(snippet, start) {
			return "package snippet\nimport \"github.com/ncsrun/ncs/ecs\"\n" + fmt.Sprintf(surroundings, strings.TrimSpace(snippet))
		}
	}
	t.Fatalf("goSurroundings has nothing for:\n%s", snippet)
	return ""
}
