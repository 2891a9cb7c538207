package inspector

import (
	"bytes"
	"math"
	"net/http"
	"slices"
	"sync"
)

// The kinds of entry in a journal.
const (
	Warning  = "warning"
	Reloaded = "reloaded"
	Failure  = "error"
	noted    = "note"
	printed  = "print"
	typed    = "input"
	result   = "result"
	thrown   = "thrown"
)

// The bounds on printed text keep a print for every entity from costing a browser
// more than a thousand lines at a time.
const (
	mostEntries, longestEntry   = 500, 8 << 10
	mostLines, mostPrintedBytes = 1000, 64 << 10
)

// Journal is the latest messages and printed text. Any goroutine may use it,
// and the zero value is empty.
type Journal struct {
	mutex   sync.Mutex
	entries []entry
	last    uint64
	ended   int // how many lines have been printed to their end
}

type entry struct {
	Number uint64 `json:"number"`
	Kind   string `json:"kind"`
	Text   string `json:"text"`
	// Line numbers the first line of printed text, so that a reader can tell what it has missed.
	Line  int `json:"line,omitempty"`
	lines int
}

// Add appends a message.
func (j *Journal) Add(kind, text string) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.add(entry{Kind: kind, Text: clip(text, longestEntry)})
}

func clip(text string, longest int) string {
	if len(text) > longest {
		return text[:longest] + "…"
	}
	return text
}

// add drops printed text first, so that a talkative script cannot push out an error.
func (j *Journal) add(e entry) {
	if len(j.entries) == mostEntries {
		oldest := max(slices.IndexFunc(j.entries[:mostEntries/2], func(e entry) bool { return e.Kind == printed }), 0)
		j.entries = slices.Delete(j.entries, oldest, oldest+1)
	}
	j.last++
	e.Number = j.last
	j.entries = append(j.entries, e)
}

// Write adds what a script printed. Of a flood it keeps the end.
func (j *Journal) Write(text []byte) (int, error) {
	body := bytes.TrimSuffix(text, []byte{'\n'})
	start, lines := bytes.LastIndexByte(body, '\n')+1, 1
	for ; start > 0 && lines < mostLines && len(body)-start < mostPrintedBytes; lines++ {
		start = bytes.LastIndexByte(body[:start-1], '\n') + 1
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	line := j.ended + bytes.Count(body[:start], []byte{'\n'}) + 1
	j.add(entry{Kind: printed, Text: clip(string(body[start:]), mostPrintedBytes+longestEntry), Line: line, lines: lines})
	j.ended += bytes.Count(text, []byte{'\n'})
	j.dropOldPrints()
	return len(text), nil
}

func (j *Journal) dropOldPrints() {
	lines, size := 0, 0
	for at, e := range slices.Backward(j.entries) {
		if e.Kind != printed {
			continue
		}
		if lines >= mostLines || size >= mostPrintedBytes {
			j.entries = slices.Delete(j.entries, at, at+1)
		}
		lines, size = lines+e.lines, size+len(e.Text)
	}
}

func (j *Journal) after(number uint64) []entry {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return slices.DeleteFunc(append([]entry{}, j.entries...), func(e entry) bool { return e.Number <= number })
}

func (i *Inspector) readLog(r *http.Request) (any, error) {
	after, err := count(r.URL.Query(), "after", 0, math.MaxUint64)
	return object{"entries": i.journal.after(after)}, err
}
