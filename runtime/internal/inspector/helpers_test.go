package inspector_test

import (
	"bytes"
	"context"
	_ "embed"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/ncsrun/ncs/runtime"
)

// patience ends a test that hangs. It is no measure of speed.
const patience = 90 * time.Second

//go:embed testdata/game.lua
var script string

// heroID is the first entity of a world.
const heroID = "134217728"

// A session is a game that runs under an inspector, and its client.
type session struct {
	testing.TB
	game               *runtime.Runtime
	path               string
	url, origin, token string
	// stop ends the run, after which the test may use the game itself.
	stop func()
}

func (s *session) must(err error) {
	s.Helper()
	if err != nil {
		s.Fatal(runtime.Describe(err))
	}
}

func (s *session) save(source string) { s.must(os.WriteFile(s.path, []byte(source), 0o644)) }

// open loads testdata/game.lua, unless the options name another or a replay.
func open(t testing.TB, options runtime.Options) *session {
	s := &session{TB: t, path: filepath.Join(t.TempDir(), "game.lua")}
	if options.Script == "" {
		s.save(script)
		options.Script, options.Watch = s.path, true
	}
	options.Stdout, options.Log = io.Discard, func(runtime.Message) {}
	var err error
	s.game, err = runtime.Open(context.Background(), options)
	s.must(err)
	t.Cleanup(s.game.Close)
	return s
}

func (s *session) inspect(rewindMemory int) *session {
	var err error
	s.url, err = s.game.Inspect("", rewindMemory)
	s.must(err)
	s.origin, s.token, _ = strings.Cut(s.url, "/?token=")
	return s
}

func (s *session) run(loop func(context.Context, runtime.Loop) error) *session {
	ctx, cancel := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- loop(ctx, runtime.Loop{}) }()
	s.stop = sync.OnceFunc(func() {
		cancel()
		s.must(<-done)
	})
	s.Cleanup(s.stop)
	return s
}

func start(t testing.TB, options runtime.Options) *session {
	s := open(t, options).inspect(64e6)
	return s.run(s.game.Run)
}

// startPaused is at tick 0.
func startPaused(t testing.TB, options runtime.Options) *session {
	s := start(t, options)
	s.post("time", `{"paused": true}`)
	s.post("restart", ``)
	return s
}

// send takes headers as names and values in turn, which replace the usual ones.
func (s *session) send(method, path, body string, headers ...string) (status int, text string) {
	s.Helper()
	request, err := http.NewRequest(method, s.origin+path, strings.NewReader(body))
	s.must(err)
	request.Header.Set("Authorization", "Bearer "+s.token)
	for i := 0; i < len(headers); i += 2 {
		if request.Header.Set(headers[i], headers[i+1]); headers[i] == "Host" {
			request.Host = headers[i+1]
		}
	}
	response, err := (&http.Client{Timeout: patience}).Do(request)
	s.must(err)
	defer response.Body.Close()
	var reply bytes.Buffer
	_, err = reply.ReadFrom(response.Body)
	s.must(err)
	return response.StatusCode, reply.String()
}

func (s *session) expect(status int, method, name, body string, pieces ...string) string {
	s.Helper()
	got, text := s.send(method, "/api/"+name, body)
	if got != status {
		s.Fatalf("%s %s %.200s: status %d, want %d: %.500s", method, name, body, got, status, text)
	}
	for _, piece := range pieces {
		if !strings.Contains(text, piece) {
			s.Errorf("%s %s %.200s: %s is missing from %.2000s", method, name, body, piece, text)
		}
	}
	return text
}

func (s *session) get(name string, pieces ...string) string {
	s.Helper()
	return s.expect(http.StatusOK, http.MethodGet, name, "", pieces...)
}

func (s *session) post(name, body string, pieces ...string) string {
	s.Helper()
	return s.expect(http.StatusOK, http.MethodPost, name, body, pieces...)
}

func (s *session) refused(name, body string, pieces ...string) {
	s.Helper()
	s.expect(http.StatusUnprocessableEntity, http.MethodPost, name, body, pieces...)
}

func (s *session) latest() int {
	var state struct{ Timeline struct{ Latest int } }
	s.must(json.Unmarshal([]byte(s.get("state")), &state))
	return state.Timeline.Latest
}

func (s *session) lua(code string) string {
	s.Helper()
	body, _ := json.Marshal(map[string]string{"code": code})
	var reply struct{ Results []string }
	s.must(json.Unmarshal([]byte(s.post("console", string(body))), &reply))
	return strings.Join(reply.Results, " ")
}

func (s *session) evaluates(code, want string) {
	s.Helper()
	if got := s.lua(code); got != want {
		s.Errorf("%s gave %s, want %s", code, got, want)
	}
}

func (s *session) eventually(what string, holds func() bool) {
	s.Helper()
	for began := time.Now(); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Since(began) > patience {
			s.Fatal("waited in vain until " + what)
		}
	}
}
