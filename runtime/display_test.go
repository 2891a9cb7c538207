package runtime_test

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"math"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/ncsrun/ncs/display"
	"github.com/ncsrun/ncs/runtime"
)

var (
	red, green, blue = color.NRGBA{255, 0, 0, 255}, color.NRGBA{0, 255, 0, 255}, color.NRGBA{0, 0, 255, 255}
	white, ground    = color.NRGBA{255, 255, 255, 255}, color.NRGBA{0x0b, 0x0e, 0x14, 255}
)

// sheet has two frames of 2 by 2. The first is red, green over blue, white; the second is all white.
func sheet(first color.NRGBA) *fstest.MapFile {
	pixels := image.NewNRGBA(image.Rect(0, 0, 4, 2))
	for i, c := range []color.NRGBA{first, green, white, white, blue, white, white, white} {
		pixels.SetNRGBA(i%4, i/4, c)
	}
	var file bytes.Buffer
	_ = png.Encode(&file, pixels)
	return &fstest.MapFile{Data: file.Bytes()}
}

func shownFiles(script string) fstest.MapFS {
	return fstest.MapFS{
		"main.lua": {Data: []byte(`local P = ncs.component("P", { x = 0, y = 0 })
			local L = ncs.component("L", { image = "a.png", frame = 1, angle = 0, flip = false, name = "", list = {} }) ` + script)},
		"a.png": sheet(red), "cut.png": {Data: sheet(red).Data[:50]}, "a.wav": {Data: []byte("RIFF")}, "b.ogg": {Data: []byte("OggS")},
	}
}

func showing(t testing.TB, script string, options runtime.Options) *runtime.Runtime {
	t.Helper()
	options.FS = shownFiles(script)
	game := open(t, options)
	must(t, game.Start())
	return game
}

// quarters reads the picture around its centre: top left, top right, bottom left, bottom right.
func quarters(t *testing.T, game *runtime.Runtime) (seen [4]color.NRGBA) {
	t.Helper()
	var file bytes.Buffer
	must(t, game.WritePNG(&file))
	drawn, err := png.Decode(&file)
	if err != nil || drawn.Bounds() != image.Rect(0, 0, 1024, 576) {
		t.Fatalf("the picture is %v: %v", drawn.Bounds(), err)
	}
	for i := range seen {
		seen[i] = color.NRGBAModel.Convert(drawn.At(462+i%2*100, 238+i/2*100)).(color.NRGBA)
	}
	return seen
}

func TestSpritesAreCutTurnedMirroredAndTinted(t *testing.T) {
	const followed = `image = { L, "image" }, frame = { L, "frame" }, angle = { L, "angle" }, flip = { L, "flip" }`
	for keys, want := range map[string][4]color.NRGBA{
		`frame = 1`:                        {red, green, blue, white},
		`frame = 2`:                        {white, white, white, white},
		`flip = true`:                      {green, red, white, blue},
		`angle = math.pi / 2`:              {blue, red, white, green},
		`angle = math.pi / 2, flip = true`: {white, green, blue, red},
	} {
		for _, spec := range []string{`image = "a.png", ` + keys, followed} {
			game := showing(t, `ncs.camera(3, 4, 5) ncs.draw("a", { P, frame_size = { 2, 2 }, `+spec+` })
				ncs.startup("a", function() ncs.spawn(P{ x = 3, y = 4 }, L{ `+keys+` }) end)`, runtime.Options{})
			if got := quarters(t, game); got != want {
				t.Errorf("%s with %s gave %v", spec, keys, got)
			}
		}
	}
	game := showing(t, `ncs.camera(0, 0, 5) ncs.draw("a", { P, image = "a.png", frame_size = { 2, 2 }, frame = { L, "frame" }, color = "#f00" })
		ncs.startup("a", function() ncs.spawn(P, L{ frame = 4.5 }) end)`, runtime.Options{})
	if got := quarters(t, game); got != [4]color.NRGBA{red, red, red, red} {
		t.Errorf("a tinted frame beyond the last gave %v", got)
	}
}

func TestOddNumbersAreMendedWhetherOrNotSizesDiffer(t *testing.T) {
	const keys = `P, image = "a.png", frame_size = { 1, 2 }, frame = { L, "frame" }, angle = { L, "angle" }, flip = { L, "flip" }`
	for odd, frame := range map[string]uint32{"0 / 0": 0, "1 / 0": 0, "-1 / 0": 0, "1e300": 0, "0": 0, "-2": 0, "4.9": 3, "7": 2} {
		game := showing(t, `local S = ncs.component("S", { size = 1 }) ncs.camera(0, 0, 9) ncs.draw("a", { `+keys+` }) ncs.draw("b", { `+keys+`, size = { S, "size" } })
			ncs.startup("a", function() ncs.spawn_many(3000, { P, L, S }, function(_, i, p, l)
				l.flip, l.frame, l.angle, p.x = i % 3 == 0, i == 2 and `+odd+` or 2, i == 1500 and `+odd+` or 1, i > 2000 and 0 / 0 or 0
			end) end)`, runtime.Options{})
		items := game.Display(160, 90).Items
		if len(items) != 4000 || items[1].Index != frame {
			t.Fatalf("%s gave %d items, the second %+v", odd, len(items), items[1])
		}
		for i, item := range items[:2000] {
			if item.Index += 4; item != items[2000+i] || math.IsInf(float64(item.Angle), 0) {
				t.Fatalf("%s gave %+v and %+v", odd, item, items[2000+i])
			}
		}
	}
}

func TestTilesFlipAsInTiled(t *testing.T) {
	for bits, want := range [8][4]color.NRGBA{
		{red, green, blue, white}, {red, blue, green, white}, {blue, white, red, green}, {green, white, red, blue},
		{green, red, white, blue}, {blue, red, white, green}, {white, blue, green, red}, {white, green, blue, red},
	} {
		files := shownFiles(`ncs.camera(1.5, 0.5, 5) ncs.draw("a", { tiled = "maps/a.tmj" })`)
		files["maps/a.tmj"] = &fstest.MapFile{Data: fmt.Appendf(nil, `{"orientation": "orthogonal", "width": 2, "height": 1, "tilewidth": 2, "tileheight": 2,
			"tilesets": [{"firstgid": 1, "image": "../a.png", "tilewidth": 2, "tileheight": 2}], "layers": [
			{"type": "tilelayer", "name": "Floor", "data": [2, %d]}, {"type": "tilelayer", "name": "Hidden", "visible": false, "data": [2, 2]}]}`, bits<<29|1)}
		if got := quarters(t, open(t, runtime.Options{FS: files})); got != want {
			t.Errorf("the flips %03b gave %v", bits, got)
		}
	}
}

func TestCellsAreColouredByValue(t *testing.T) {
	cold, hot := color.NRGBA{0x44, 0x88, 0xff, 255}, color.NRGBA{0xff, 0x5c, 0x5c, 255}
	for keys, want := range map[string][4]color.NRGBA{
		`range = { 0, 4 }`:                  {cold, hot, cold, hot},
		`range = { 0, 4 }, color = "white"`: {ground, white, ground, white},
		`color = "white"`:                   {ground, {0x85, 0x87, 0x8a, 255}, ground, white},
	} {
		game := showing(t, `local c = ncs.cells("c", { width = 2, height = 2 }) ncs.camera(1, 1, 5) ncs.draw("a", { cells = c, `+keys+` })
			ncs.startup("a", function() c:set(1, 0, 4) c:set(1, 1, 8) end)`, runtime.Options{})
		if got := quarters(t, game); got != want {
			t.Errorf("%s gave %v", keys, got)
		}
	}
}

func lines(list *display.List) string {
	var all []string
	for _, item := range list.Items {
		if item.Shape == display.Label {
			all = append(all, fmt.Sprintf("%s@%.4g,%.4g", list.Texts[item.Index].Line, item.X, item.Y))
		}
	}
	return strings.Join(all, " ")
}

func TestLabelsAndAnOverlayThatLastsOneTick(t *testing.T) {
	game := showing(t, `ncs.draw("names", { P, text = { L, "name" } }) ncs.draw("frames", { P, text = { L, "frame" } })
		ncs.startup("a", function() ncs.camera(0, 0, 20) ncs.spawn(P{ x = 1 }, L{ name = "a\r\nb", frame = 0.1 + 0.2 }) ncs.spawn(P) ncs.spawn(P{ x = 99 }, L) end)
		ncs.system("hud", function() if ncs.tick == 1 then ncs.box(0, 0, 0.5, 0.5, "#f00") ncs.text(1, 0, 12, { size = 0.1, align = "right" }) end end)`, runtime.Options{})
	must(t, game.Step())
	const labels = "a@1,-0.6 b@1,0.6 0.3@1,0"
	if got := lines(game.Display(200, 100)); got != labels+" 12@10,-4.5" {
		t.Errorf("got %s", got)
	}
	if got := quarters(t, game); got[0] != red || got[2] != ground {
		t.Errorf("the box gave %v", got)
	}
	must(t, game.Step())
	if list := game.Display(200, 100); lines(list) != labels || len(list.Items) != 3 || !list.Camera {
		t.Errorf("the next tick gave %+v", list)
	}
}

func heard(game *runtime.Runtime) string {
	var all []string
	for _, sound := range game.Display(16, 9).Sounds {
		all = append(all, fmt.Sprint(map[bool]string{true: "stop:"}[sound.Stop], map[bool]string{true: "loop:"}[sound.Loop], sound.Path, "=", sound.Volume))
	}
	return strings.Join(all, " ")
}

func TestSoundsStartOnceAndLoopsFollowTheWorld(t *testing.T) {
	var warnings []string
	const script = `ncs.system("a", function()
		if ncs.tick < 3 then ncs.camera(1, 2, 3) ncs.sound("b.ogg", { loop = true, volume = 0.5 }) end
		if ncs.tick == 1 then for i = 1, 4 do ncs.sound("a.wav", { volume = i % 4 / 4 }) ncs.sound("none.wav") end end
		if ncs.tick == 3 then ncs.silence("b.ogg") end
	end)`
	game := showing(t, script, runtime.Options{Log: func(m runtime.Message) { warnings = append(warnings, m.Text) }})
	var saved bytes.Buffer
	for _, want := range []string{"a.wav=0.75 loop:b.ogg=0.5", "", "stop:b.ogg=0"} {
		saved.Reset()
		must(t, cmp.Or(game.Save(&saved), game.Step()))
		if got := heard(game); got != want {
			t.Errorf("tick %d gave %q, want %q", game.Tick(), got, want)
		}
	}
	if len(warnings) != 1 || !strings.Contains(warnings[0], "none.wav") {
		t.Errorf("the warnings are %q", warnings)
	}
	loaded := showing(t, script, runtime.Options{Snapshot: &saved})
	if got, view := heard(loaded), loaded.Display(3, 1).View; got != "loop:b.ogg=0.5" || view != (display.Box{Left: -0.5, Top: 1.5, Right: 2.5, Bottom: 2.5}) {
		t.Errorf("a loaded world plays %q and shows %v", got, view)
	}
	must(t, loaded.Restart())
	if got := heard(loaded); got != "stop:b.ogg=0" || loaded.Display(3, 1).Camera {
		t.Errorf("a restart gave %q", got)
	}
}

const crowd = `ncs.startup("a", function() ncs.spawn_many(600, { P, L }, function(_, i, p, l) p.x, l.name = i / 600, i % 2 == 0 and "Red" or "#0f08" end) end)
	ncs.system("a", { P, L }, function(_, p, l) p.y = (p.y + p.x) % 1 `

func TestShowingCompilesAgreesAndLeavesTheHashAlone(t *testing.T) {
	const script = crowd + `ncs.camera(p.x, p.y, 1 + p.x) ncs.box(p.x, p.y, 0.1, 0.1, p.x > 0.5 and "red" or "blue")
		ncs.text(p.x, p.y, p.x, { color = l.name, size = p.y / 9, align = "center" }) ncs.text(0, p.y, l.name)
		if p.x > 0.9 then ncs.sound("a.wav", { volume = p.y }) ncs.sound("b.ogg", { loop = p.x > 0.95 }) elseif p.x < 0.01 then ncs.silence() end end)
		ncs.draw("a", { P, image = "a.png" })`
	compiled, interpreted, plain := showing(t, script, runtime.Options{}), showing(t, script, runtime.Options{NoCompile: true}), showing(t, crowd+"end)", runtime.Options{})
	for range 3 {
		must(t, cmp.Or(compiled.Step(), interpreted.Step(), plain.Step()))
		if a, b := compiled.Display(16, 9), interpreted.Display(16, 9); len(a.Texts) < 1000 || len(a.Sounds) < 3 || !reflect.DeepEqual(a, b) {
			t.Fatalf("the lists differ, with %d and %d items and the sounds %v and %v", len(a.Items), len(b.Items), a.Sounds, b.Sounds)
		}
	}
	if system := compiled.Report().Systems[0]; system.Mode != "vector" || system.SideExits != 0 || compiled.Hash() != plain.Hash() {
		t.Errorf("the hashes are %s and %s, after %+v", compiled.Hash(), plain.Hash(), system)
	}
}

func TestDisplayAllocatesNothing(t *testing.T) {
	for _, camera := range []string{"", "ncs.camera(0.5, 0.5, 3)"} {
		game := showing(t, crowd+`end) `+camera+` local some = ncs.arena("some")
			ncs.startup("b", function() some:register_active(ncs.spawn(P, L)) end)
			ncs.system("b", function() ncs.text(0, 0, "a\nb") ncs.box(0, 0, 1, 1, "red") ncs.sound("b.ogg", { loop = true }) end)
			ncs.draw("grid", { grid = ncs.grid("g", { width = 2, height = 2 }) }) ncs.draw("cells", { cells = ncs.cells("c", { width = 2, height = 2 }) })
			ncs.draw("sprites", { P, image = { L, "image" }, color = { L, "name" } }) ncs.draw("labels", { P, text = { P, "y" }, color = { P, "x" } })
			ncs.draw("some", { P, arena = some }) ncs.draw("changed", { P, changed = P })`, runtime.Options{})
		must(t, game.Step())
		if count := testing.AllocsPerRun(5, func() { game.Display(160, 90) }); count > 0 || len(game.Display(160, 90).Items) < 1800 {
			t.Errorf("%v allocations for %d items", count, len(game.Display(160, 90).Items))
		}
	}
}

func TestASavedImageIsTakenUpAndABrokenOneIsNot(t *testing.T) {
	for _, source := range []string{`"a.png"`, `{ L, "image" }`} {
		files := shownFiles(`ncs.camera(0, 0, 5) ncs.draw("a", { P, frame_size = { 2, 2 }, image = ` + source + ` }) ncs.startup("a", function() ncs.spawn(P, L) end)`)
		game := open(t, runtime.Options{FS: files, Log: func(runtime.Message) {}})
		must(t, game.Start())
		before := quarters(t, game)[0]
		files["a.png"] = sheet(blue)
		_, err := game.Reload()
		if after := quarters(t, game)[0]; err != nil || before != red || after != blue {
			t.Errorf("%s went from %v to %v: %v", source, before, after, err)
		}
		files["a.png"] = files["cut.png"]
		_, err = game.Reload()
		if after := quarters(t, game)[0]; (err == nil || after != blue) && after != (color.NRGBA{255, 0, 255, 255}) {
			t.Errorf("%s, cut short, gave %v: %v", source, after, err)
		}
	}
}

func TestMistakesInShowing(t *testing.T) {
	draw := func(keys string) string { return `ncs.draw("a", { ` + keys + ` })` }
	call := func(code string) string { return crowd + "if p.x > 0.5 then " + code + " end end)" }
	for script, want := range map[string]string{
		draw(`P, image = "b.png"`):                                   "cannot open b.png",
		draw(`P, image = "a.wav"`):                                   "a.wav: it is not a PNG",
		draw(`P, image = "cut.png"`):                                 "cut.png: the image is damaged",
		draw(`P, image = { L, "frame" }`):                            "image cannot follow L.frame",
		draw(`P, text = { L, "list" }`):                              "holds a table",
		draw(`P, image = "a.png", frame = 2`):                        "frame needs frame_size",
		draw(`P, image = "a.png", frame_size = 2`):                   "must be { width, height }",
		draw(`P, image = "a.png", frame_size = { 2, 3 }`):            "only 4 by 2 pixels",
		draw(`P, image = "a.png", frame_size = { 2, 2 }, frame = 3`): "there is no frame 3",
		draw(`P, imag = "a.png"`):                                    `did you mean "image"`,
		draw(`P, cells = ncs.cells("c", { width = 1, height = 1 })`): "either cells or entities",
		`ncs.text(0, 0, "a")`:                                        "move it into ncs.system",
		call(`ncs.camera(0, 0, 0.7 - p.x)`):                          "the width must be above 0",
		call(`ncs.camera(0 / 0, 0, 1)`):                              "x must be a finite number",
		call(`ncs.box(0, 0, 1, 1, p.x > 0.7 and "rde" or "red")`):    `not "rde"`,
		call(`ncs.text(0, 0, "a", { colour = "red" })`):              `did you mean "color"`,
		call(`ncs.text(0, 0, "a", { align = "middle" })`):            `align must be`,
		call(`ncs.text(0, 0, nil)`):                                  "a string or a number",
		call(`ncs.sound("a.wav", { loop = 1 })`):                     "loop must be true or false",
		call(`ncs.sound("")`):                                        "the name of a file",
	} {
		var outcomes [2]string
		for i := range outcomes {
			game, err := runtime.Open(t.Context(), runtime.Options{Script: "main.lua", FS: shownFiles(script), NoCompile: i == 1})
			if err == nil {
				err = game.Step()
				outcomes[i] = game.Hash()
				game.Close()
			}
			outcomes[i] += fmt.Sprint(err)
		}
		if !strings.Contains(outcomes[0], want) || outcomes[0] != outcomes[1] {
			t.Errorf("got %q, want %q twice", outcomes, want)
		}
	}
}

func TestCheckKnowsTheOptionsAndAllowsAGuardedHostCall(t *testing.T) {
	game := showing(t, `assert(ncs.hosted("rumble") and not ncs.hosted("flash"))
		ncs.system("a", function() if ncs.hosted("flash") then ncs.host.flash() end ncs.sound("a.wav", { volum = 1 }) end)`,
		runtime.Options{Functions: map[string]runtime.Function{"rumble": func(...any) (any, error) { return nil, nil }}})
	if findings := game.Check(); len(findings) != 1 || !strings.Contains(findings[0].Message, "volum") {
		t.Errorf("got %v", findings)
	}
}

func TestAHostsInputIsRecorded(t *testing.T) {
	var recording, printed bytes.Buffer
	game := showing(t, `local R = ncs.resource("R", { log = "" })
		ncs.system("a", function()
			R.log = R.log .. (ncs.input.pressed("a") and "P" or "") .. (ncs.input.down("a") and "D" or "") .. ncs.input.mouse() .. " "
			if ncs.tick == 5 then print(R.log) end
		end)`, runtime.Options{Record: &recording, Stdout: &printed})
	must(t, cmp.Or(game.SetInput(1, 0, "a"), game.Step(), game.Step(), game.SetInput(2, 0), game.Step()))
	must(t, cmp.Or(game.SetInput(2, 0, "A"), game.SetInput(3, 0), game.Step(), game.Step(), game.EndRecording()))
	if got := printed.String(); got != "PD1 D1 2 PD3 3 \n" {
		t.Errorf("the script saw %q", got)
	}
	replayed := open(t, runtime.Options{Replay: &recording, Stdout: &printed})
	must(t, cmp.Or(replayed.SetInput(9, 9, "a"), replayed.Replay(t.Context(), runtime.Loop{Fast: true})))
	if replayed.Hash() != game.Hash() || game.SetInput(0, 0, "lefft") == nil || game.SetInput(math.NaN(), 0) == nil {
		t.Error("the replay differs, or bad input was taken")
	}
}

func TestAReloadReplacesOnlyTheTopLevelsCamera(t *testing.T) {
	const rest = `ncs.system("a", function() if ncs.tick == 1 then ncs.camera(0, 0, 8) end end)`
	files := shownFiles(`ncs.camera(0, 0, 2) ` + rest)
	game := open(t, runtime.Options{FS: files})
	files["main.lua"] = shownFiles(`ncs.camera(0, 0, 4) ` + rest)["main.lua"]
	for _, want := range []float64{2, 4} {
		_, err := game.Reload()
		if got := game.Display(1, 1).View.Right; err != nil || got != want {
			t.Errorf("the view ends at %v, want %v: %v", got, want, err)
		}
		must(t, game.Step())
	}
}
