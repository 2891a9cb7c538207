package inspector

import (
	"math"
	"net/http"
	"slices"
	"strings"
	"sync"
)

// The kinds of entry in a journal.
const (
	Warning  = "warning"
	Reloaded = "reloaded"
	Failure  = "error"
	printed  = "print"
	typed    = "input"
	result   = "result"
	thrown   = "thrown"
)

const mostEntries, longestEntry = 500, 8 << 10

// Journal is the latest messages and printed text. Any goroutine may use it,
// and the zero value is empty.
type Journal struct {
	mutex   sync.Mutex
	entries []entry
	last    uint64
}

type entry struct {
	Number uint64 `json:"number"`
	Kind   string `json:"kind"`
	Text   string `json:"text"`
}

// Add appends an entry. When there are too many, printed text is the first to
// go, so that a talkative script cannot push out an error.
func (j *Journal) Add(kind, text string) {
	if len(text) > longestEntry {
		text = text[:longestEntry] + "…"
	}
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if len(j.entries) == mostEntries {
		oldest := max(slices.IndexFunc(j.entries[:mostEntries/2], func(e entry) bool { return e.Kind == printed }), 0)
		j.entries = slices.Delete(j.entries, oldest, oldest+1)
	}
	j.last++
	j.entries = append(j.entries, entry{j.last, kind, text})
}

// Write adds what a script printed.
func (j *Journal) Write(text []byte) (int, error) {
	j.Add(printed, strings.TrimSuffix(string(text[:min(len(text), longestEntry+2)]), "\n"))
	return len(text), nil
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
