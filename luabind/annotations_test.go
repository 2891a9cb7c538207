package luabind

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/ncsrun/ncs/internal/api/calls"
	"github.com/ncsrun/ncs/internal/tooling"
)

func TestAnnotationsAndReferenceCoverEveryFunction(t *testing.T) {
	reference, err := os.ReadFile("../docs/lua.md")
	if err != nil {
		t.Fatal(err)
	}
	var annotated []string
	for _, match := range regexp.MustCompile(`(?m)^function ([\w.:]+)\(`).FindAllStringSubmatch(Annotations(), -1) {
		annotated = append(annotated, strings.ToLower(strings.ReplaceAll(match[1], ":", ".")))
	}
	for _, call := range calls.All() {
		name := call.Name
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
		if calls.Find(name) == nil {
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
	g.must(tooling.Of(g.script).RunTest("every mine goes off"))
}
