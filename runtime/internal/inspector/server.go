package inspector

import (
	"bytes"
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"mime"
	"net/http"
	"net/url"
	"path"
	"reflect"
	"strconv"
	"time"

	"github.com/ncsrun/ncs/runtime/internal/picture"
)

//go:embed page/*.html page/*.css page/*.svg page/*.js page/panels/*.js
var page embed.FS

const (
	filesPath   = "/files/"
	largestBody = 64 << 10
	// clientTimeout is how long a client may take to send a request or to read a reply.
	clientTimeout = 30 * time.Second
)

func (i *Inspector) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, r *http.Request) { i.serveFile(w, r, "index.html") })
	mux.HandleFunc("GET "+filesPath+"{token}/{name...}", func(w http.ResponseWriter, r *http.Request) { i.serveFile(w, r, r.PathValue("name")) })
	mux.HandleFunc("GET "+filesPath+"{token}/game.ttf", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "font/ttf")
		_, _ = w.Write(picture.Font) // A browser that has left needs no answer.
	})
	for name, handler := range i.endpoints() {
		mux.HandleFunc(name, func(w http.ResponseWriter, r *http.Request) {
			r.Body = http.MaxBytesReader(w, r.Body, largestBody)
			result, err := handler(r)
			if err == nil {
				reply(w, http.StatusOK, result)
				return
			}
			status := http.StatusUnprocessableEntity
			if known, ok := errors.AsType[statusError](err); ok {
				status = known.status
			}
			refuse(w, status, err.Error())
		})
	}
	return mux
}

// An endpoint returns what is to be sent as JSON.
type endpoint func(*http.Request) (any, error)

func (i *Inspector) endpoints() map[string]endpoint {
	return map[string]endpoint{
		"GET /api/state": i.read(i.state), "GET /api/hash": i.read(i.hash), "GET /api/log": i.readLog,
		"GET /api/display": i.read(i.looking(i.display)), "GET /api/picture": i.read(i.looking(i.picture)), "GET /api/grid": i.read(i.grid),
		"GET /api/systems": i.read(i.systems), "GET /api/arenas": i.read(i.arenas), "GET /api/plots": i.read(i.plots),
		"GET /api/archetypes": i.read(i.archetypes), "GET /api/entities": i.read(i.entities), "GET /api/entity": i.read(i.entity),
		"GET /api/resources": i.read(i.resources), "GET /api/settings": i.read(i.settings), "GET /api/readings": i.read(i.readings),
		"GET /api/tasks": i.read(i.tasks),

		"POST /api/input": i.takeInput, "POST /api/time": act(i, i.setTime), "POST /api/step": i.step,
		"POST /api/restart": intervene(i, i.restart), "POST /api/rewind": intervene(i, i.rewind), "POST /api/keep": intervene(i, i.keepNow),
		"POST /api/switch": intervene(i, i.switchSystem), "POST /api/set": intervene(i, i.configure),
		"POST /api/edit": intervene(i, i.edit), "POST /api/console": intervene(i, i.console),
	}
}

func (i *Inspector) serveFile(w http.ResponseWriter, r *http.Request, name string) {
	data, err := page.ReadFile("page/" + name)
	if err != nil {
		http.NotFound(w, r)
		return
	}
	if name == "index.html" {
		data = bytes.ReplaceAll(data, []byte(`="./`), []byte(`="`+filesPath+i.access.token+"/"))
	}
	// The system's own table may call a script plain text, which a browser will not run.
	kind := "text/javascript; charset=utf-8"
	if extension := path.Ext(name); extension != ".js" {
		kind = mime.TypeByExtension(extension)
	}
	w.Header().Set("Content-Type", kind)
	_, _ = w.Write(data) // A browser that has left needs no answer.
}

type object = map[string]any

// A statusError is a failure of the request itself, rather than a refusal by the game.
type statusError struct {
	error
	status int
}

func failf(status int, format string, arguments ...any) error {
	return statusError{fmt.Errorf(format, arguments...), status}
}

var errEnded = failf(http.StatusServiceUnavailable, "the run has ended")

func reply(w http.ResponseWriter, status int, value any) {
	text, err := json.Marshal(value)
	if err != nil {
		refuse(w, http.StatusInternalServerError, err.Error())
		return
	}
	w.Header().Set("Content-Type", "application/json")
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(clientTimeout)) // Only a test's recorder lacks deadlines.
	w.WriteHeader(status)
	_, _ = w.Write(text) // A client that has left needs no answer.
}

func refuse(w http.ResponseWriter, status int, reason string) {
	reply(w, status, object{"error": reason})
}

// decode reads a request's body, which may be empty.
func decode[T any](r *http.Request) (body T, err error) {
	decoder := json.NewDecoder(r.Body)
	decoder.DisallowUnknownFields()
	if err = decoder.Decode(&body); err == nil || errors.Is(err, io.EOF) {
		return body, nil
	}
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return body, failf(http.StatusRequestEntityTooLarge, "a request may have %d bytes at most", largestBody)
	}
	if wrong, isWrong := errors.AsType[*json.UnmarshalTypeError](err); isWrong {
		return body, failf(http.StatusBadRequest, "%s must be %s, not the %s", cmp.Or(wrong.Field, "the request"), nameInJSON(wrong.Type), wrong.Value)
	}
	return body, failf(http.StatusBadRequest, "cannot read the request: %w", err)
}

// nameInJSON describes the values that a Go type is decoded from.
func nameInJSON(t reflect.Type) string {
	names := map[reflect.Kind]string{
		reflect.Bool: "true or false", reflect.Float64: "a number", reflect.String: "a string", reflect.Slice: "a list", reflect.Struct: "an object",
		reflect.Uint32: "a whole number from 0 to 4294967295",
	}
	return cmp.Or(names[t.Kind()], "a whole number of at least 0")
}

// count reads a whole number from a query string.
func count(query url.Values, name string, fallback, most uint64) (uint64, error) {
	if !query.Has(name) {
		return fallback, nil
	}
	value, err := strconv.ParseUint(query.Get(name), 10, 64)
	if err != nil || value > most {
		return 0, failf(http.StatusBadRequest, "%s must be a whole number from 0 to %d, not %.40q", name, most, query.Get(name))
	}
	return value, nil
}

// submit has the ticking goroutine run work, and waits for it.
func (i *Inspector) submit(ctx context.Context, queue chan func(), work func() (any, error)) (result any, err error) {
	done := make(chan struct{})
	job := func() {
		defer close(done)
		defer func() {
			if cause := recover(); cause != nil {
				err = failf(http.StatusInternalServerError, "internal error, please report it: %v", cause)
			}
		}()
		result, err = work()
	}
	select {
	case queue <- job:
		<-done
		return result, err
	case <-i.closed:
		return nil, errEnded
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// read makes an endpoint that changes nothing, and waits until the read budget allows it.
func (i *Inspector) read(answer func(url.Values) (any, error)) endpoint {
	return func(r *http.Request) (any, error) {
		query := r.URL.Query()
		return i.submit(r.Context(), i.reads, func() (any, error) { return answer(query) })
	}
}

// act makes an endpoint that runs before the next tick.
func act[T any](i *Inspector, change func(T) (any, error)) endpoint {
	return func(r *http.Request) (any, error) {
		body, err := decode[T](r)
		if err != nil {
			return nil, err
		}
		return i.submit(r.Context(), i.changes, func() (any, error) {
			i.revision++
			return change(body)
		})
	}
}

// intervene is act for a change to the world, which is refused during a replay.
func intervene[T any](i *Inspector, change func(T) (any, error)) endpoint {
	return act(i, func(body T) (any, error) {
		if i.game.Replaying() {
			return nil, failf(http.StatusConflict, "a replay can be watched, paused and stepped, but not changed")
		}
		return change(body)
	})
}
