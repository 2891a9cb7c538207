// Package output buffers what a script prints without holding it back.
package output

import (
	"bufio"
	"io"
	"sync"
	"time"
)

// delay bounds how long text waits during a long startup or tick.
const delay = 50 * time.Millisecond

// Writer is safe for use by several goroutines, since a script that is being
// reloaded prints beside the running one.
type Writer struct {
	mutex  sync.Mutex
	buffer *bufio.Writer
	timer  *time.Timer
	armed  bool
}

// New buffers writes to target.
func New(target io.Writer) *Writer {
	w := &Writer{buffer: bufio.NewWriterSize(target, 64<<10)}
	w.timer = time.AfterFunc(delay, func() { _ = w.Flush() }) // The buffer keeps the error for the next Flush.
	w.timer.Stop()
	return w
}

// Write never fails, so that a closed pipe cannot change what a tick does.
// Flush reports the failure.
func (w *Writer) Write(text []byte) (int, error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if !w.armed {
		w.armed = true
		w.timer.Reset(delay)
	}
	_, _ = w.buffer.Write(text)
	return len(text), nil
}

// Flush writes what is waiting. Once a write has failed, it always returns that error.
func (w *Writer) Flush() error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.armed {
		w.armed = false
		w.timer.Stop()
	}
	return w.buffer.Flush()
}
