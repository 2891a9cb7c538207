package inspector_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/ncsrun/ncs/runtime"
)

// launch starts a headless browser, or skips the test.
func launch(t testing.TB) context.Context {
	for _, name := range []string{os.Getenv("CHROMIUM"), "chromium", "chromium-browser", "google-chrome", "chrome"} {
		path, err := exec.LookPath(name)
		if err != nil {
			continue
		}
		options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.WindowSize(1280, 800),
			chromedp.DisableGPU, chromedp.Flag("disable-component-update", true), chromedp.Flag("no-sandbox", os.Geteuid() == 0),
			chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
		ctx, quit := chromedp.NewExecAllocator(context.Background(), options...)
		t.Cleanup(quit)
		ctx, leave := chromedp.NewContext(ctx)
		t.Cleanup(leave)
		if err := chromedp.Do(ctx); err != nil {
			t.Fatal(err)
		}
		return ctx
	}
	t.Skip("no browser: install Chromium, or name one in $CHROMIUM")
	return nil
}

// A page is the inspector of a session, open in a browser.
type page struct {
	*session
	ctx context.Context
}

func (s *session) visit(browser context.Context) page {
	ctx, cancel := context.WithTimeout(browser, 2*patience)
	s.Cleanup(cancel)
	p := page{s, ctx}
	p.do(chromedp.Navigate(s.url))
	p.shows("#layers", "map")
	return p
}

func (p page) do(steps ...chromedp.Action[chromedp.Void]) {
	p.Helper()
	p.must(chromedp.Do(p.ctx, steps...))
}

// read evaluates a property of an element, and gives "" while there is no such element.
func (p page) read(selector, property string) string {
	p.Helper()
	text, err := chromedp.Run(p.ctx, chromedp.Evaluate[string](fmt.Sprintf(`String(document.querySelector(%q)?.%s ?? "")`, selector, property)))
	p.must(err)
	return text
}

func (p page) shows(selector, text string) {
	p.Helper()
	p.eventually(selector+" shows "+text, func() bool {
		return strings.Contains(p.read(selector, "innerText")+p.read(selector, "value"), text)
	})
}

func (p page) click(selector string) { p.Helper(); p.do(chromedp.Click(chromedp.CSS(selector))) }

// enter types over what a box holds, and presses Enter.
func (p page) enter(selector, text string) {
	p.Helper()
	p.click(selector)
	p.read(selector, "select()")
	p.do(chromedp.KeyEvent(text + "\r"))
}

func (p page) until(name, piece string) {
	p.Helper()
	p.eventually(name+" has "+piece, func() bool { return strings.Contains(p.get(name), piece) })
}

func (p page) key(event input.DispatchKeyEventType, code string) {
	_, err := chromedp.Call(p.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: event, Code: code, Key: code})
	p.must(err)
}

func TestInABrowser(t *testing.T) {
	browser := launch(t)
	for _, scenario := range []struct {
		name string
		run  func(page)
	}{
		{"the picture changes", pictureChanges}, {"a key moves the player", keyMovesPlayer}, {"a field edit sticks", editSticks},
		{"a saved file shows up", saveShowsUp}, {"rewind restores the hash", rewindRestoresHash},
		{"every panel steers the game", panelsSteer}, {"names are text", namesAreText}, {"the token is needed", tokenIsNeeded},
	} {
		t.Run(scenario.name, func(t *testing.T) { scenario.run(startPaused(t, runtime.Options{}).visit(browser)) })
	}
}

func pictureChanges(p page) {
	p.click("#pause")
	pictures := map[string]bool{}
	p.eventually("the picture has changed twice", func() bool {
		pictures[p.read("#picture", "toDataURL()")] = true
		return len(pictures) > 3
	})
}

func keyMovesPlayer(p page) {
	p.click("#pause")
	p.key(input.DispatchKeyEventTypeKeyDown, "ArrowRight")
	p.eventually("the hero has walked", func() bool { return p.lua(heroX+" > 22") == "true" })
	p.key(input.DispatchKeyEventTypeKeyUp, "ArrowRight")
	p.eventually("the key is up", func() bool { return p.lua(`ncs.input.down("right")`) == "false" })
}

func editSticks(p page) {
	// The hero stands in the middle of the map, and so of the picture.
	p.click("#picture")
	p.shows("#entity-id", heroID)
	p.enter(`[data-field="level"]`, "42")
	p.until("entity?id="+heroID, `"value":42`)
	p.click("#step")
	p.shows("#tick", "1")
	p.shows(`[data-field="level"]`, "42")
	p.enter(`[data-field="level"]`, "300")
	p.shows("#alert", "0 to 255")
	p.evaluates("ncs.get("+heroID+", Hero).level, math.floor(ncs.input.mouse() + 0.5)", "42 20")
}

func saveShowsUp(p page) {
	p.save(script + "ncs.system('broken' function() end)\n")
	p.shows("#alert", "24 | ncs.system('broken'")
	p.save(script + "ncs.system('newcomer', function() end)\n")
	p.shows("#log", "reloaded")
	p.shows("#system-list", "newcomer")
	if display := p.read("#alert", "checkVisibility()"); display != "false" {
		p.Error("the error is still shown")
	}
}

func rewindRestoresHash(p page) {
	p.post("step", `{"ticks": 70}`)
	hash := p.get("hash")
	p.post("step", `{"ticks": 30}`)
	p.shows("#tick", "100")
	p.enter("#tick", "71")
	p.until("state", `"tick":71,`)
	p.eventually("the page has followed", func() bool { return p.read("#scrub", "value") == "71" })
	p.click("#back")
	p.until("hash", hash)
}

func panelsSteer(p page) {
	p.click(`input[title="Run flutter"]`)
	p.until("systems", `"on":false`)
	p.click("#tab-arenas")
	p.enter(`[data-field="hot_capacity"]`, "2K")
	p.until("arenas", `"hot_capacity":2000`)
	p.click(".arena summary button")
	p.shows(".arena pre", "  awake:\n    hot_capacity: 2000\n")
	p.click("#tab-data")
	p.click("#next")
	p.shows("#range", "13–24 of 31")
	p.click("#archetypes button:last-child")
	p.shows("#range", "1–1 of 1")
	p.click("#tab-values")
	p.enter(`[data-field="speed"]`, "7")
	p.until("settings", `"params.speed","value":"7"`)
	p.enter("#code", "SPEED * 111")
	p.shows("#log", "777")
	p.click("#step")
	p.shows("#plot-list", "20")
}

func namesAreText(p page) {
	p.lua(`print("<u>said</u>") ncs.plot("<s>chart</s>", 1)`)
	p.click("#tab-data")
	for selector, text := range map[string]string{"#layers": "<i>moths</i>", "#log": "<u>said</u>", "#plot-list": "<s>chart</s>", "#rows": "<b>ada</b>"} {
		p.shows(selector, text)
	}
}

func tokenIsNeeded(p page) {
	response, err := chromedp.RunResponse(p.ctx, chromedp.Navigate(p.origin+"/"))
	if p.must(err); response.Status != 401 || p.read("#picture", "id") != "" {
		p.Errorf("without the token the status is %d", response.Status)
	}
}
