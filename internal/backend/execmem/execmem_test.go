//go:build unix || windows

package execmem

import (
	"bytes"
	"testing"
)

func TestWriteReplacesOnlyItsPieces(t *testing.T) {
	m, err := Load([]byte{1, 2, 3, 4, 5})
	if err != nil {
		t.Fatal(err)
	}
	if err := m.Write(Piece{1, []byte{9}}, Piece{3, []byte{8, 7}}); err != nil {
		t.Fatal(err)
	}
	if want := []byte{1, 9, 3, 8, 7}; !bytes.Equal(m.pages, want) {
		t.Errorf("the memory holds %v, want %v", m.pages, want)
	}
}

func BenchmarkWrite(b *testing.B) {
	m, err := New(1 << 18)
	for err == nil && b.Loop() {
		err = m.Write(Piece{0, []byte{1}}, Piece{1 << 17, []byte{1}})
	}
	if err != nil {
		b.Fatal(err)
	}
}
