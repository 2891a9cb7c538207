package inspector_test

import (
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/ncsrun/ncs/runtime"
)

func TestOnlyThePrintedAddressGetsIn(t *testing.T) {
	s := startPaused(t, runtime.Options{})
	if other := open(t, runtime.Options{}).inspect(0); !strings.HasPrefix(s.url, "http://127.0.0.1:") || len(s.token) < 26 || other.token == s.token {
		t.Errorf("the addresses are %s and %s", s.url, other.url)
	}
	for _, c := range []struct {
		path    string
		headers []string
		want    int
	}{
		{"/api/state", nil, 200},
		{"/api/state?token=" + s.token, []string{"Authorization", ""}, 200},
		{"/files/" + s.token + "/main.js", []string{"Authorization", ""}, 200},
		{"/api/state", []string{"Origin", s.origin}, 200},
		{"/api/state", []string{"Host", "localhost:9"}, 200},
		{"/", []string{"Authorization", ""}, 401},
		{"/api/state", []string{"Authorization", ""}, 401},
		{"/api/state", []string{"Authorization", "Bearer " + s.token[1:]}, 401},
		{"/files/wrong/main.js", nil, 401},
		{"/api/state", []string{"Host", "game.example"}, 403},
		{"/api/state", []string{"Origin", "http://game.example"}, 403},
		{"/api/state", []string{"Origin", "http://127.0.0.1:9"}, 403},
		{"/api/state", []string{"Origin", "null"}, 403},
		{"/files/" + s.token + "/types.d.ts", nil, 404},
		{"/api/restart", nil, 405},
	} {
		if status, text := s.send(http.MethodGet, c.path, "", c.headers...); status != c.want {
			t.Errorf("%s with %q: status %d, want %d: %.100s", c.path, c.headers, status, c.want, text)
		}
	}
	s.send(http.MethodPost, "/api/console", `{"code": "tally.presses = 9"}`, "Authorization", "")
	s.evaluates("tally.presses", "0")
}

func TestBadRequestsAreNamed(t *testing.T) {
	s := startPaused(t, runtime.Options{})
	s.expect(413, "POST", "console", `{"code": "`+strings.Repeat(" ", 70_000)+`"}`, "at most")
	s.expect(400, "POST", "time", `{"pause": true}`, "unknown field")
	s.expect(400, "POST", "time", `{"speed": -1}`, "speed must be")
	s.expect(400, "POST", "input", `{"down": ["spcae"]}`, "space")
	s.expect(400, "POST", "step", `{"ticks": -1}`)
	s.expect(400, "POST", "rewind", `{"tick": 1.5}`, "tick must be a whole number of at least 0, not the number 1.5")
	s.refused("set", `{"unset": ["params.speed"]}`, "no edit")
	s.expect(400, "GET", "picture?left=nan", "", "finite")
	s.expect(400, "GET", "entities?limit=1000", "", "limit")
	s.expect(404, "GET", "entities?with=Heor", "", "Hero")
	s.expect(404, "GET", "entities?arena=awak", "", "awake")
	s.expect(404, "GET", "entity?id=7", "", "not alive")
	s.expect(404, "GET", "grid?layer=hero", "")
	s.refused("switch", `{"system": "wlak"}`, "walk")
	s.refused("rewind", `{}`, "tick")
	s.refused("rewind", `{"tick": 5}`, "out of reach")
}

func TestClientsThatHangDoNotStallTheGame(t *testing.T) {
	s := startPaused(t, runtime.Options{})
	s.lua("ncs.spawn_many(20000, { Position, Moth })")
	host := strings.TrimPrefix(s.origin, "http://")
	headers := fmt.Sprintf("HTTP/1.1\r\nHost: %s\r\nAuthorization: Bearer %s\r\n", host, s.token)
	// One never finishes its request. The other never reads replies that far outgrow the socket's buffers.
	for _, text := range []string{"POST /api/console " + headers + "Content-Length: 99\r\n\r\n{", strings.Repeat("GET /api/picture "+headers+"\r\n", 100)} {
		connection, err := net.Dial("tcp", host)
		s.must(err)
		defer connection.Close()
		_, err = connection.Write([]byte(text))
		s.must(err)
	}
	s.post("switch", `{"system": "flutter", "on": false}`)
	for range 30 {
		s.get("picture")
		s.post("step", ``)
	}
	s.get("state", `"tick":30,`)
}
