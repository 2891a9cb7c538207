package inspector_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/png"
	"strings"
	"testing"

	"github.com/ncsrun/ncs/runtime"
	"github.com/ncsrun/ncs/runtime/internal/picture"
)

const heroX = "ncs.get(" + heroID + ", Position).x"

func editHero(path, value string) string {
	return fmt.Sprintf(`{"entity": %s, "component": "Hero", "path": %s, "value": %s}`, heroID, path, value)
}

func TestTheWorldCanBeRead(t *testing.T) {
	s := startPaused(t, runtime.Options{})
	s.post("step", `{"ticks": 3}`, `"tick":3,`, `"paused":true`, `"entities":31`)
	s.get("archetypes", `{"components":["Position","Moth"],"count":30`, `"total":2`)
	s.get("entity?id="+heroID, `{"path":["bag",1,"gold"],"kind":"number","value":1}`, `"value":"calm","choices":["calm","wild"]`, `"kind":"entity","value":null`)
	s.get("entities?with=Position&without=Hero&arena=awake", `"total":6`, `"arenas":["awake"]`)
	if page := s.get("entities?offset=28&limit=5", `"total":31`); strings.Count(page, `"id"`) != 3 {
		t.Errorf("the last page is %s", page)
	}
	s.get("resources", `{"path":["flags","lit"],"kind":"boolean","value":true}`)
	s.get("plots", `{"name":"x","ticks":[1,2,3],"values":[20,20,20]}`)
	s.get("systems", `"name":"flutter"`, `"suspended":false`, `"visits":`, `"history":{"name":"ns","ticks":[1,2,3]`, `game.lua:17"`)
	s.get("arenas", `"hot":4,"warm":0,"fallback":2`, `"fallback":{"name":"fallback","ticks":[0,1,2,3],"values":[2,2,2,2]}`)
	s.get("grid?layer=map", `"width":40`)
}

func TestThePictureHoldsWhatIsInView(t *testing.T) {
	s := startPaused(t, runtime.Options{})
	marks := func(query, want string) {
		t.Helper()
		var frame picture.Frame
		s.must(json.Unmarshal([]byte(s.get("picture"+query)), &frame))
		var counts []int
		for _, layer := range frame.Layers {
			counts = append(counts, len(layer.Marks)/picture.MarkBytes)
		}
		if fmt.Sprint(counts) != want {
			t.Errorf("picture%s has %v marks, want %s", query, counts, want)
		}
	}
	s.post("step", ``)
	marks("", "[0 30 1 0]")
	marks("?top=15", "[0 0 1 0]")
	s.post("edit", editHero(`["level"]`, "2"))
	marks("", "[0 30 1 1]")
}

func TestTheDisplayListSendsAnImageOnce(t *testing.T) {
	s := startPaused(t, runtime.Options{})
	s.reload(script + `ncs.system("show", function() ncs.camera(20, 30, 32) ncs.text(0.5, 0, "<hi>", { align = "right" }) end)`)
	s.post("step", ``)
	var frame struct {
		Items  []byte
		Images map[string][]byte
	}
	whole := s.get("display", `"start":1,"end":31,"in_view":30`, `"camera":{"left":4,"top":21,"right":36,"bottom":39}`, `"texts":[{"align":1,`)
	s.must(json.Unmarshal([]byte(whole), &frame))
	if len(frame.Items) != 33*40 || len(frame.Images) != 1 {
		t.Fatalf("the map, 31 entities and a text are %s", whole)
	}
	for digest, file := range frame.Images {
		if size, err := png.DecodeConfig(bytes.NewReader(file)); err != nil || size.Width != 40 {
			t.Errorf("the map's image is %d wide: %v", size.Width, err)
		}
		s.get("display?camera=1&have=0,"+digest, `"images":{}`, `"image":"`+digest, `"start":1,"end":1,"in_view":0`, `"origin":[20,30]`)
	}
}

func TestLookingChangesNothing(t *testing.T) {
	watched, alone := startPaused(t, runtime.Options{}), open(t, runtime.Options{})
	for range 10 {
		for _, name := range strings.Fields("display picture systems arenas plots archetypes entities entities?arena=awake resources settings") {
			watched.get(name)
		}
		watched.post("step", ``)
		alone.must(alone.game.Step())
	}
	watched.get("hash", alone.game.Hash())
}

func TestEditsAreCheckedAndStick(t *testing.T) {
	s := startPaused(t, runtime.Options{})
	for path, value := range map[string]string{`["mood"]`: `"wild"`, `["friend"]`: heroID, `["bag", 1, "gold"]`: "7"} {
		s.post("edit", editHero(path, value))
	}
	s.post("edit", `{"resource": "tally", "path": ["flags", "lit"], "value": false}`)
	s.refused("edit", editHero(`["level"]`, "300"), "0 to 255")
	s.refused("edit", editHero(`["lewel"]`, "3"), "level")
	s.refused("edit", editHero(`["level", 1]`, "3"), "no table")
	s.refused("edit", editHero(`[null]`, "3"), "strings and numbers")
	s.refused("edit", `{"resource": "tally", "path": ["presses"], "value": "1O"}`, "cannot take")
	s.refused("edit", `{"entity": 5, "component": "Hero", "path": ["level"], "value": 1}`, "not alive")
	s.post("step", ``)
	s.evaluates("local h = ncs.get("+heroID+", Hero) return h.mood, h.friend, h.bag, h.level, tally.flags.lit", `"wild" `+heroID+` { { gold = 7 } } 1 false`)
	s.evaluates("ncs.get(ncs.spawn(Hero), Hero).bag[1].gold", "1")
}

func TestValuesThatJSONCannotHoldAreStillListed(t *testing.T) {
	s := startPaused(t, runtime.Options{})
	s.lua("tally.presses, tally.self, tally.again, tally.f = 0 / 0, tally, tally, print")
	s.get("resources", `"kind":"number","value":"nan"`, `"value":"a function"`)
	s.lua("for i = 1, 500 do tally[i] = i end ncs.get(" + heroID + ", Hero).bag = { [true] = 1 }")
	s.get("resources", `"truncated":true`)
	s.get("entity?id="+heroID, `"truncated":true`)
}

func TestSettingsChangeLiveOrNotAtAll(t *testing.T) {
	s := startPaused(t, runtime.Options{})
	s.post("set", `{"set": ["arenas.awake.hot_capacity=1K", "params.speed=5"]}`)
	s.refused("set", `{"set": ["arenas.awake.hot_capacity=2", "arenas.awake.enable_fallback=false"]}`, "awake")
	s.get("arenas", `"count":6`, `"hot_capacity":1000`, `"enable_fallback":true`)
	s.get("settings", `{"key":"params.speed","value":"5"`)
	s.post("input", `{"pressed": ["right"]}`)
	s.post("step", `{"ticks": 3}`)
	s.evaluates(heroX+", tally.presses", "25 1")
}

func TestASystemStaysOffAcrossAReload(t *testing.T) {
	s := startPaused(t, runtime.Options{})
	s.post("switch", `{"system": "walk", "on": false}`)
	s.post("set", `{"set": ["params.speed=2"]}`)
	for _, want := range []string{"20", "22"} {
		s.post("input", `{"pressed": ["right"]}`)
		s.post("step", ``)
		s.evaluates(heroX, want)
		s.post("switch", `{"system": "walk", "on": true}`)
	}
}

func TestTheConsoleSeesTheScript(t *testing.T) {
	s := startPaused(t, runtime.Options{})
	s.evaluates("awake:count(), map.width, SPEED, hero:count()", "6 40 1 1")
	s.evaluates("mine = 3 print('said')", "")
	s.evaluates("mine, _G.mine, ncs.get("+heroID+", Position)", "3 nil Position{ x = 20, y = 20 }")
	s.evaluates("ncs.query{ Position }:each(function(e, pos) pos.x = mine end)", "")
	s.evaluates(heroX, "3")
	s.refused("console", `{"code": "ncs.query{ Moth }:each(function(e) ncs.despawn(e) error('halt') end)"}`, "halt")
	s.evaluates("ncs.count()", "30")
	s.refused("console", `{"code": "ncs.component('Late')"}`, "top level")
	s.refused("console", `{"code": "1 +"}`)
	s.get("log", `"kind":"print","text":"said"`, `"kind":"result","text":"30"`, `"kind":"thrown"`)
}
