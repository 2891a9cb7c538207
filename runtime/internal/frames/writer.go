package frames

import (
	"encoding/binary"
	"io"
	"sync"

	"github.com/zeebo/xxh3"

	"github.com/ncsrun/ncs/internal/wire"
)

// Writer writes a container. It keeps its first error, and writes nothing after it.
type Writer struct {
	// OnFrame, if set, is told how many bytes of the stream have gone out. Calls
	// come one at a time, from any goroutine.
	OnFrame func(done int64)

	out     io.Writer
	pending []byte
	workers workers
	headers *xxh3.Hasher
	frames  int
	done    int64
	err     error
}

// NewWriter writes the signature and the version.
func NewWriter(out io.Writer, format Format) *Writer {
	w := &Writer{out: out, headers: xxh3.New()}
	w.put(binary.LittleEndian.AppendUint32([]byte(format.signature), wire.Version))
	return w
}

func (w *Writer) put(data []byte) {
	if w.err == nil {
		_, w.err = w.out.Write(data)
	}
}

// Write gathers small writes. A large one begins a frame, so that a column does
// not share its method with another.
func (w *Writer) Write(data []byte) (int, error) {
	const large = frameSize / 8
	if len(data) >= large || len(w.pending)+len(data) > frameSize {
		_ = w.Flush() // The error is kept.
	}
	if len(data) >= large {
		w.writeFrames(data)
	} else {
		w.pending = append(w.pending, data...)
	}
	if w.err != nil {
		return 0, w.err
	}
	return len(data), nil
}

// Flush writes all that has been gathered, so that it can be read even if nothing follows.
func (w *Writer) Flush() error {
	w.writeFrames(w.pending)
	w.pending = w.pending[:0]
	return w.err
}

// Close ends the stream. It does not close what it writes to.
func (w *Writer) Close() error {
	_ = w.Flush() // The error is kept.
	end := endHeader(w.headers)
	w.put(end[:])
	return w.err
}

// writeFrames encodes frames side by side and writes them in order.
func (w *Writer) writeFrames(data []byte) {
	first, turn := w.frames, sync.NewCond(new(sync.Mutex))
	w.workers.share(len(data), func(worker, count int, own *codec) {
		for i, healthy := worker, true; i*frameSize < len(data) && healthy; i += count {
			frame := data[i*frameSize : min((i+1)*frameSize, len(data))]
			how, stored := own.encode(frame)
			h := newHeader(first+i, len(frame), how, stored)

			turn.L.Lock()
			for w.frames != first+i && w.err == nil {
				turn.Wait()
			}
			w.writeFrame(&h, stored)
			healthy = w.err == nil
			turn.L.Unlock()
			turn.Broadcast()
		}
	})
}

func (w *Writer) writeFrame(h *header, stored []byte) {
	w.put(h[:])
	w.put(stored)
	_, _ = w.headers.Write(h[:]) // A hash cannot fail.
	w.frames++
	if w.done += int64(h.size()); w.OnFrame != nil {
		w.OnFrame(w.done)
	}
}
