package main

import (
	"image/color"
	"image/png"
	"net/http"
	"net/url"
	"strings"
	"testing"
)

const oneDot = `local Position = ncs.component("Position", { x = 0, y = 0 })
ncs.startup("dot", function() ncs.spawn(Position) end)
`

func (p *project) colors(name string) map[color.Color]bool {
	p.Helper()
	picture, err := png.Decode(strings.NewReader(p.read(name)))
	p.must(err)
	colors := map[color.Color]bool{}
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			colors[picture.At(x, y)] = true
		}
	}
	return colors
}

func TestPNGDrawsTheLayersOrElseTheFirstPosition(t *testing.T) {
	t.Parallel()
	p := newProject(t, "plain.lua", oneDot, "red.lua", oneDot+`ncs.draw("dot", { Position, color = "#f00" })`, "none.lua", "")
	for script, want := range map[string]color.RGBA{"plain.lua": {0x44, 0xaa, 0xff, 0xff}, "red.lua": {0xff, 0, 0, 0xff}} {
		if p.run(script, "--png", "end.png").exits(0); !p.colors("end.png")[want] {
			t.Errorf("the picture of %s lacks %v", script, want)
		}
	}
	p.run("none.lua", "--png", "end.png").exits(0, "the picture is blank")
	p.run("red.lua", "--png", "nowhere/end.png").exits(2, "--png")
}

func TestUIPrintsAnAddressThatSteersTheRun(t *testing.T) {
	t.Parallel()
	s := newProject(t, "game.lua", oneDot).start("--ui", "game.lua", "--quiet")
	address, err := url.Parse(strings.TrimPrefix(s.await(s.stderr, "inspector: http://127.0.0.1:"), "inspector: "))
	s.must(err)
	s.run("game.lua", "--ui="+address.Port()).exits(2, "cannot serve the inspector")
	s.run("game.lua", "--ui", "--rewind-memory", "lots").exits(2, "--rewind-memory")

	address.Path = "/api/console"
	response, err := http.Post(address.String(), "application/json", strings.NewReader(`{"code": "print(ncs.count()) ncs.stop(7)"}`))
	s.must(err)
	response.Body.Close()
	s.end().exits(7).prints("1\n")
}
