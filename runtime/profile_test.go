package runtime_test

import (
	"strings"
	"testing"

	"github.com/ncsrun/ncs/runtime"
)

func TestAReloadWarnsOnlyOfARealSlowdown(t *testing.T) {
	const (
		head = `local P = ncs.component("P", { x = 0 })
			local q = ncs.query{ P }
			ncs.startup("s", function() ncs.spawn(P) end)
			ncs.system("flow", function() `
		once = head + "if ncs.tick == 1 then q:each(function(e, p) p.x = 1 end) end end)"
	)
	for edited, warns := range map[string]bool{
		once + " -- a comment": false,
		head + "end)":          false,
		head + "for e, p in q:iter() do p.x = 1 end end)":     true,
		head + "q:each(function(e, p) io.write('') end) end)": true,
	} {
		var log string
		disk := files(once)
		game := open(t, runtime.Options{FS: disk, Log: func(message runtime.Message) { log += message.Text }})
		must(t, game.Step())
		disk["main.lua"].Data = []byte(edited)
		_, err := game.Reload()
		must(t, err)
		must(t, game.Step())
		if strings.Contains(log, "has dropped from vector") != warns {
			t.Errorf("%s\nlogged %q", edited, log)
		}
	}
}
