package output

import (
	"errors"
	"fmt"
	"io"
	"testing"
)

func TestTextArrivesWithoutAFlush(t *testing.T) {
	reader, pipe := io.Pipe()
	fmt.Fprint(New(pipe), "loading")
	got := make([]byte, 7)
	if _, err := io.ReadFull(reader, got); err != nil || string(got) != "loading" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestFlushKeepsReportingAFailedWrite(t *testing.T) {
	reader, pipe := io.Pipe()
	reader.Close()
	writer := New(pipe)
	if _, err := writer.Write(make([]byte, 1<<20)); err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if err := writer.Flush(); !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("got %v", err)
		}
	}
}
