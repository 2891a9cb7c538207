package runtime

import (
	"bytes"
	"strings"
	"testing"
	"testing/fstest"
)

func TestLiveSettingsLastAndAreReplayed(t *testing.T) {
	const system = `local sum = ncs.resource("sum", { n = 0 }); ncs.system("add", function() sum.n = sum.n + step end)`
	script := &fstest.MapFile{Data: []byte(`local step = ncs.param("step", 1);` + system)}
	var recording bytes.Buffer
	options := Options{Script: "main.lua", FS: fstest.MapFS{"main.lua": script}, Record: &recording, Log: func(Message) {}}
	game, err := Open(t.Context(), options)
	must := func(_ any, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	must(nil, err)
	defer game.Close()

	must(inspectorGame{game}.Configure([]string{"params.step=5"}, nil))
	must(inspectorGame{game}.Configure([]string{"params.step=10"}, nil))
	for assignment, want := range map[string]string{"params.stop=1": `"step"`, "params.step=many": "many"} {
		if _, err := (inspectorGame{game}).Configure([]string{assignment}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", assignment, err)
		}
	}
	must(nil, game.Step())
	must(game.Reload())
	must(nil, game.Step())
	script.Data = []byte(`local step = 100;` + system)
	must(game.Reload())
	must(nil, game.Step())
	must(nil, game.EndRecording())

	options.Record, options.Replay = nil, &recording
	again, err := Open(t.Context(), options)
	must(nil, err)
	defer again.Close()
	must(nil, again.Replay(t.Context(), Loop{Fast: true}))
	if sum, _ := again.Resource("sum"); sum.(map[string]any)["n"] != 120.0 {
		t.Errorf("the sum is %v", sum)
	}
}

func TestALiveSettingIsNotRefusedForTheWarningsThatItBrings(t *testing.T) {
	files := fstest.MapFS{"config.yaml": {Data: []byte("params: { detail: 2 }")}, "main.lua": {Data: []byte(`
		local Position = ncs.component("Position", { x = 0 })
		ncs.system("idle", function() end)
		if ncs.param("debug", false) then
			ncs.system("show", { Position }, function(e, pos) print(pos.z) end)
		else
			ncs.param("detail", 1)
		end`)}}
	var warnings string
	game, err := Open(t.Context(), Options{Script: "main.lua", FS: files, Watch: true, Log: func(m Message) { warnings += m.Text }})
	if err != nil {
		t.Fatal(err)
	}
	defer game.Close()
	if _, err := (inspectorGame{game}).Configure([]string{"params.debug=true"}, nil); err != nil || len(game.Explain()) != 2 {
		t.Fatalf("the setting was not applied: %v", err)
	}
	if !strings.Contains(warnings, `no field "z"`) || !strings.Contains(warnings, `no parameter "detail"`) {
		t.Errorf("the warnings are %q", warnings)
	}
}
