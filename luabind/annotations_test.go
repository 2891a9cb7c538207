package luabind

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/plain"
)

// installedFunctions names those of ncs and the methods of what it declares.
func installedFunctions(t *testing.T) (names []string) {
	m := play(t, `owners = { ncs, ncs.input, ncs.query{}, ncs.arena("a"), ncs.event("e"), ncs.grid("g", { rows = "." }),
		ncs.space("s", ncs.component("P", { x = 0, y = 0 })) }`).script.module
	for _, owner := range plain.Entries(m.State.L.GetGlobal("owners").(*lua.LTable)) {
		if owner.Type() == lua.LTUserData {
			owner = owner.(*lua.LUserData).Metatable.(*lua.LTable).RawGetString("__index")
		}
		for _, member := range plain.Entries(owner.(*lua.LTable)) {
			if function, ok := member.(*lua.LFunction); ok {
				names = append(names, m.Name(function))
			}
		}
	}
	return names
}

func TestAnnotationsAndReferenceCoverEveryFunction(t *testing.T) {
	reference, err := os.ReadFile("../docs/lua.md")
	if err != nil {
		t.Fatal(err)
	}
	var annotated []string
	for _, match := range regexp.MustCompile(`(?m)^function ([\w.:]+)\(`).FindAllStringSubmatch(Annotations(), -1) {
		annotated = append(annotated, strings.ToLower(strings.ReplaceAll(match[1], ":", ".")))
	}
	installed := installedFunctions(t)
	for _, name := range installed {
		if !slices.Contains(annotated, name) {
			t.Errorf("ncs.d.lua lacks %s", name)
		}
		mention := name
		if owner, method, _ := strings.Cut(name, "."); owner != "ncs" {
			mention = ":" + method
		}
		if !regexp.MustCompile(regexp.QuoteMeta(mention) + `\b`).Match(reference) {
			t.Errorf("docs/lua.md lacks %s", name)
		}
	}
	for _, name := range annotated {
		if !slices.Contains(installed, name) {
			t.Errorf("ncs.d.lua has %s, which does not exist", name)
		}
	}
}

func TestAnnotationsAreLua(t *testing.T) { play(t, Annotations()) }

func TestTheReferenceOpensWithAWorkingGame(t *testing.T) {
	reference, err := os.ReadFile("../docs/lua.md")
	if err != nil {
		t.Fatal(err)
	}
	example := regexp.MustCompile("(?s)```lua(.*?)```").FindSubmatch(reference)[1]
	g := newGame(t)
	g.must(g.commit(string(example)))
	g.must(g.script.RunTest("every mine goes off"))
}
