package replay

import (
	"encoding/json"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/ncsrun/ncs/internal/quantity"
	"github.com/ncsrun/ncs/runtime/internal/frames"
)

const (
	largestEntry = 256 << 20
	// flushDelay is the most of a run that a kill can take from its recording.
	flushDelay = 100 * time.Millisecond
)

// Writer appends to a recording. It keeps its first error, and writes nothing after it.
type Writer struct {
	mutex  sync.Mutex // the timer writes too
	stream *frames.Writer
	timer  *time.Timer // nil when there is nothing to flush
	err    error
}

// NewWriter begins a recording. Until Close, out is also written from another goroutine.
func NewWriter(out io.Writer) *Writer {
	return &Writer{stream: frames.NewWriter(out, frames.Recording)}
}

// Write appends an entry, and the snapshot file that belongs to it if there is one.
func (w *Writer) Write(entry Entry, snapshot []byte) error {
	entry.Snapshot = int64(len(snapshot))
	line, err := json.Marshal(entry)
	if len(line) >= largestEntry {
		err = fmt.Errorf("the files that the script read take more than %s", quantity.Bytes(largestEntry))
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.err == nil {
		w.err = err
	}
	for _, data := range [][]byte{append(line, '\n'), snapshot} {
		if w.err == nil {
			_, w.err = w.stream.Write(data)
		}
	}
	if w.err == nil && entry.Action == Open {
		w.err = w.stream.Flush()
	} else if w.timer == nil {
		w.timer = time.AfterFunc(flushDelay, w.flush)
	}
	return w.err
}

func (w *Writer) flush() {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.timer != nil && w.err == nil {
		w.err = w.stream.Flush()
	}
	w.timer = nil
}

// Close ends the recording. After an error it is left as a kill would leave it.
func (w *Writer) Close() error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.timer != nil {
		w.timer.Stop()
		w.timer = nil
	}
	if w.err != nil {
		_ = w.stream.Flush() // The first error is the one that matters.
		return w.err
	}
	return w.stream.Close()
}
