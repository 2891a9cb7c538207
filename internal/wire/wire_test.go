package wire

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
)

func sample(t *testing.T) []byte {
	var buffer bytes.Buffer
	out := NewWriter(&buffer)
	out.Uint(1 << 60)
	out.Bool(true)
	out.Float(-2.5)
	out.Text(strings.Repeat("é", 5000))
	if err := out.Flush(); err != nil {
		t.Fatal(err)
	}
	return buffer.Bytes()
}

func TestValuesComeBack(t *testing.T) {
	in := NewReader(bytes.NewReader(sample(t)))
	if in.Uint() != 1<<60 || !in.Bool() || in.Float() != -2.5 || in.Text() != strings.Repeat("é", 5000) || in.Err() != nil {
		t.Fatal("a value changed", in.Err())
	}
}

func TestCutInputIsAnError(t *testing.T) {
	data := sample(t)
	for _, length := range []int{0, 3, 9, 12, 19, len(data) - 1} {
		in := NewReader(bytes.NewReader(data[:length]))
		_, _, _, _ = in.Uint(), in.Bool(), in.Float(), in.Text()
		if !errors.Is(in.Err(), io.ErrUnexpectedEOF) {
			t.Errorf("cut at %d: %v", length, in.Err())
		}
	}
}

func TestTimesEndsWithTheInput(t *testing.T) {
	in, rounds := NewReader(bytes.NewReader([]byte{0xff, 0xff, 0xff, 0x7f, 1})), 0
	for range in.Times {
		in.Uint()
		rounds++
	}
	if rounds != 2 || in.Err() == nil {
		t.Fatal(rounds, in.Err())
	}
}

func TestABlockIsReadWholeAndNoFurther(t *testing.T) {
	var buffer bytes.Buffer
	out := NewWriter(&buffer)
	out.Uint(7)
	out.BeginBlock()
	out.Int(-3)
	out.Texts([]string{"a", strings.Repeat("b", 9000)})
	out.EndBlock()
	out.Raw([]byte("next"))
	if err := out.Flush(); err != nil {
		t.Fatal(err)
	}
	in := NewReader(&buffer)
	first := in.Uint()
	in.BeginBlock()
	if first != 7 || in.Int() != -3 || len(in.Texts()[1]) != 9000 || in.Left() != 0 || buffer.String() != "next" {
		t.Fatal(in.Err(), buffer.Len())
	}
	in.Uint()
	if _, damaged := errors.AsType[Damage](in.Err()); !damaged {
		t.Fatal("reading past the block gave", in.Err())
	}
}
