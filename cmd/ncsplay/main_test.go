package main

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"flag"
	"fmt"
	"image"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"
)

var web = flag.Bool("web", false, "also build the web page, which takes a minute or two the first time")

// TestMain lets the test binary stand in for ncsplay, which saves linking it.
func TestMain(m *testing.M) {
	if os.Getenv("AS_NCSPLAY") != "" {
		main()
	}
	m.Run()
}

// game has a red hero in the middle of the window, which the right arrow takes a quarter of the way across.
const game = `local P = ncs.component("P", { x = 0, y = 0 })
ncs.draw("hero", { P, shape = "square", color = require("colours").hero, size = 2 })
ncs.camera(0, 0, 16)
ncs.startup("begin", function()
  ncs.spawn(P)
  if #ncs.saves() > 0 then ncs.load("quick") end
end)
ncs.system("walk", { P }, function(_, p)
  if ncs.input.down("right") then p.x = math.min(p.x + 0.5, 4) end
  if ncs.input.pressed("mouse1") then p.x, p.y = ncs.input.mouse() end
  if ncs.input.pressed("s") then ncs.save("quick") ncs.sound("none.wav") end
  if ncs.input.pressed("x") then error("boom") end
  if ncs.input.pressed("q") then ncs.stop() end
end)
ncs.system("saved", function() if #ncs.saves() > 0 then ncs.box(0, 0.9, 0.1, 0.1, "#00f") end end)
ncs.shutdown("end", function() print("hash " .. ncs.hash()) end)`

const red, green, blue = 0xff0000, 0x00ff00, 0x0000ff

var middle, right, corner, top = image.Pt(512, 288), image.Pt(768, 288), image.Pt(40, 550), image.Pt(1015, 8)

// A desk is a folder with the game in it, and perhaps a display.
type desk struct {
	*testing.T
	folder  string
	environ []string
}

func newDesk(t *testing.T) *desk {
	t.Parallel()
	d := &desk{T: t, folder: t.TempDir()}
	// Sound is pointed away from the machine's own server.
	d.environ = append(os.Environ(), "AS_NCSPLAY=1", "DISPLAY=", "WAYLAND_DISPLAY=", "XDG_DATA_HOME="+d.path("data"), "PULSE_SERVER=unix:"+d.path("none"))
	d.write("mine/main.lua", game)
	d.write("mine/colours.lua", `return { hero = "#f00" }`)
	return d
}

func (d *desk) path(name string) string { return filepath.Join(d.folder, name) }

func (d *desk) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) write(name, text string) {
	d.must(os.MkdirAll(filepath.Dir(d.path(name)), 0o777))
	d.must(os.WriteFile(d.path(name), []byte(text), 0o666))
}

func (d *desk) need(programs ...string) {
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			d.Skipf("%s is not installed", program)
		}
	}
}

// A process is ended with its test, if it has not ended by then.
type process struct {
	*exec.Cmd
	mutex  sync.Mutex
	output bytes.Buffer
}

func (p *process) Write(text []byte) (int, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.output.Write(text)
}

func (p *process) said() string {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.output.String()
}

func (d *desk) command(program string, arguments ...string) *process {
	if program == "ncsplay" {
		program, _ = os.Executable()
	}
	p := &process{Cmd: exec.CommandContext(d.Context(), program, arguments...)}
	p.Dir, p.Env, p.Stdout, p.Stderr = d.folder, d.environ, p, p
	p.Cancel, p.WaitDelay = func() error { return p.Process.Signal(os.Interrupt) }, 5*time.Second
	d.Cleanup(func() {
		if _ = p.Wait(); d.Failed() {
			d.Logf("%s said:\n%s", filepath.Base(program), p.said())
		}
	})
	return p
}

func (d *desk) start(program string, arguments ...string) *process {
	p := d.command(program, arguments...)
	d.must(p.Start())
	return p
}

func (d *desk) ends(p *process, code int, wanted string) string {
	d.Helper()
	if _ = p.Wait(); p.ProcessState.ExitCode() != code || !strings.Contains(p.said(), wanted) {
		d.Fatalf("%v ended with %v, want %d and %q", p.Args[1:], p.ProcessState, code, wanted)
	}
	return p.said()
}

// openDisplay starts an X server of the window's size, whose pixels are in a file.
func (d *desk) openDisplay() {
	d.need("Xvfb", "xdotool")
	server := d.command("Xvfb", "-displayfd", "1", "-screen", "0", "1024x576x24", "-fbdir", d.folder, "-noreset", "-nolisten", "tcp")
	server.Stdout = nil
	out, err := server.StdoutPipe()
	d.must(err)
	d.must(server.Start())
	number, err := bufio.NewReader(out).ReadString('\n')
	d.must(err)
	d.environ = append(d.environ, "DISPLAY=:"+strings.TrimSpace(number))
}

func (d *desk) xdotool(arguments string) {
	d.Helper()
	d.ends(d.start("xdotool", strings.Fields(arguments)...), 0, "")
}

// pixel reads the server's file, which is in the format of xwd.
func (d *desk) pixel(at image.Point) uint32 {
	screen, err := os.ReadFile(d.path("Xvfb_screen0"))
	d.must(err)
	header := func(word int) int { return int(binary.BigEndian.Uint32(screen[4*word:])) }
	return binary.LittleEndian.Uint32(screen[header(0)+12*header(19)+at.Y*header(12)+4*at.X:]) & 0xffffff
}

// await gives up only on a test that hangs. It is no measure of speed.
func (d *desk) await(what string, holds func() bool) {
	d.Helper()
	for began := time.Now(); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Since(began) > 90*time.Second {
			d.Fatal("never saw " + what)
		}
	}
}

func (d *desk) sees(colour uint32, at image.Point) {
	d.Helper()
	d.await(fmt.Sprintf("#%06x at %v", colour, at), func() bool { return d.pixel(at) == colour })
}

func (d *desk) seesError(shown bool) {
	d.Helper()
	d.await(fmt.Sprint("an error's banner be ", shown), func() bool { return d.pixel(top)>>16 > 0x50 == shown })
}

func (d *desk) walkRight() {
	d.Helper()
	d.sees(red, middle)
	d.xdotool("mousemove 200 400 keydown Right")
	d.sees(red, right.Add(image.Pt(60, 0)))
	d.xdotool("keyup Right")
}

func TestPlayingEditingAndReplaying(t *testing.T) {
	d := newDesk(t)
	d.openDisplay()
	ncsrun := d.command("go", "build", "-buildvcs=false", "-o", d.path("ncsrun"), "../ncsrun")
	ncsrun.Dir = "."
	d.must(ncsrun.Start())
	player := d.start("ncsplay", "mine/main.lua", "--record", "run.log")
	d.walkRight()
	d.write("mine/colours.lua", `return { hero = `)
	d.seesError(true)
	d.write("mine/colours.lua", `return { hero = "#0f0" }`)
	d.sees(green, right)
	d.seesError(false)
	d.xdotool("click 1")
	d.sees(green, image.Pt(200, 400))
	d.xdotool("key q")
	hash := regexp.MustCompile(`hash \w+`).FindString(d.ends(player, 0, "hash "))
	d.ends(ncsrun, 0, "")
	replay := d.start(d.path("ncsrun"), "--replay", "run.log")
	d.ends(replay, 0, hash)
	d.ends(replay, 0, "found no difference")
}

func TestTheWindowFollowsTheInspectorsRewind(t *testing.T) {
	d := newDesk(t)
	d.openDisplay()
	player := d.start("ncsplay", "mine", "--ui")
	d.walkRight()
	address := regexp.MustCompile(`(http://\S+/)(\?token=\S+)`).FindStringSubmatch(player.said())
	post := func(route, body string) string {
		response, err := http.Post(address[1]+"api/"+route+address[2], "application/json", strings.NewReader(body))
		d.must(err)
		defer response.Body.Close()
		answer, err := io.ReadAll(response.Body)
		d.must(err)
		return string(answer)
	}
	last := regexp.MustCompile(`"tick":\d+`).FindString(post("time", `{"paused": true}`))
	post("rewind", `{"tick": 0}`)
	d.sees(red, middle)
	// The keys of the window must be in the timeline for this.
	post("rewind", "{"+last+"}")
	d.sees(red, right)
}

func TestAPackedGameNeedsNoFolderAndKeepsItsSaves(t *testing.T) {
	d := newDesk(t)
	d.openDisplay()
	d.write("mine/saves/mine.ncs", "not to be given away")
	d.ends(d.start("ncsplay", "pack", "mine", "-o", "packed"), 0, "wrote packed")
	d.must(os.RemoveAll(d.path("mine")))
	player := d.start(d.path("packed"))
	d.walkRight()
	d.xdotool("key s")
	d.sees(blue, corner)
	d.xdotool("key q")
	d.ends(player, 0, `"none.wav" cannot be played`)
	_, err := os.Stat(d.path("data/mine/saves/quick.ncs"))
	d.must(err)

	d.sees(0, right)
	player = d.start(d.path("packed"))
	d.sees(red, right)
	d.xdotool("key x")
	d.seesError(true)
	d.must(player.Process.Signal(os.Interrupt))
	d.ends(player, 1, "boom")
}

func TestPackingRefusesWhatWouldNotPlayOrWouldOverwrite(t *testing.T) {
	d := newDesk(t)
	d.write("loose/a.lua", `require("colours")`)
	d.write("loose/b.lua", "")
	d.ends(d.start("ncsplay", "pack", "none"), 2, "cannot pack none")
	d.ends(d.start("ncsplay", "pack", "loose"), 2, "has no main.lua")
	d.ends(d.start("ncsplay", "pack", "loose/a.lua"), 1, "colours")
	d.ends(d.start("ncsplay", "pack", "mine", "-o", "mine/main.lua"), 2, "is not a packed game")
	d.ends(d.start("ncsplay", "pack", "mine", "--web", "-o", "loose"), 2, "holds other files")
	var sizes [2]int64
	for i := range sizes {
		d.ends(d.start("ncsplay", "pack", "mine", "-o", "mine/packed"), 0, "wrote")
		info, err := os.Stat(d.path("mine/packed"))
		d.must(err)
		sizes[i] = info.Size()
	}
	if sizes[0] != sizes[1] {
		t.Errorf("a game that is packed into its own folder grows: %v", sizes)
	}
}

func TestTheWebPagePlaysAndSavesInChromium(t *testing.T) {
	if !*web {
		t.Skip("the web page is built only with -web")
	}
	d := newDesk(t)
	d.need("chromium")
	d.openDisplay()
	pack := d.command("ncsplay", "pack", d.path("mine"), "--web", "-o", d.path("page"))
	pack.Dir = "."
	d.must(pack.Start())
	d.ends(pack, 0, "wrote")
	server := httptest.NewServer(http.FileServer(http.Dir(d.path("page"))))
	t.Cleanup(server.Close)
	flags := strings.Fields(`--kiosk --window-position=0,0 --window-size=1025,577 --test-type --no-first-run --use-angle=swiftshader --enable-unsafe-swiftshader
		--disable-quic --disable-background-networking --disable-component-update --disable-sync --enable-logging=stderr`)
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	d.start("chromium", append(flags, "--user-data-dir="+d.path("profile"), server.URL)...)
	d.walkRight()
	d.xdotool("key s")
	d.sees(blue, corner)
	d.xdotool("key q")
	d.await("the end of the game", func() bool { return d.pixel(right) != red })
	d.xdotool("key F5")
	d.sees(red, right)
}

func TestOnlyNcsplayBuildsEbitengine(t *testing.T) {
	t.Parallel()
	listing, err := exec.Command("go", "list", "-f", "{{.ImportPath}} {{.Deps}}", "../../...").Output()
	var users []string
	for line := range strings.Lines(string(listing)) {
		if strings.Contains(line, "ebiten") {
			users = append(users, strings.Fields(line)[0])
		}
	}
	if len(users) != 1 || !strings.HasSuffix(users[0], "/cmd/ncsplay") {
		t.Errorf("it is built by %v: %v", users, err)
	}
}
