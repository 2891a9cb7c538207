package quantity

import (
	"testing"
	"time"
)

func TestFormats(t *testing.T) {
	for _, c := range [][2]string{
		{Count(0), "0"}, {Count(999), "999"}, {Count(1234567), "1,234,567"},
		{Short(0), "0"}, {Short(50e6), "50M"}, {Short(1500e3), "1500K"}, {Short(1234), "1234"},
		{Bytes(0), "0 B"}, {Bytes(100), "100 B"}, {Bytes(999_999), "1 MB"}, {Bytes(1_250_400), "1.25 MB"},
		{Duration(16_666_667), "16.7 ms"}, {Duration(10 * time.Second), "10 s"}, {Duration(90400 * time.Millisecond), "1m30s"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestShortIsReadBack(t *testing.T) {
	for _, count := range []int{0, 1, 1000, 1001, 250e3, 1e6, 1e9} {
		if got, err := ParseCount(Short(count)); err != nil || got != uint64(count) {
			t.Errorf("%d came back as %d, %v", count, got, err)
		}
	}
}
