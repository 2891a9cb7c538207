package snapshot

import (
	"bytes"
	"io"
	"reflect"
	"strings"
	"testing"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/luabind"
)

func crowd(t *testing.T) (Header, *luabind.Simulation) {
	t.Helper()
	type Position struct{ X, Y float64 }
	world := luabind.NewSimulation(ecs.NewWorld(), 7)
	position := ecs.MustRegister[Position](world.World())
	for i := range 50_000 {
		_, err := world.World().Spawn(position.Value(Position{X: float64(i)}))
		must(t, err)
	}
	return Header{Script: "crowd.lua", Entities: 50_000, Seed: 7, Settings: map[string]string{"tick_rate": "60"}}, world
}

func TestAWorldComesBackWithItsHeaderAndProgress(t *testing.T) {
	header, world := crowd(t)
	var file bytes.Buffer
	var written, read int64
	must(t, Write(&file, header, world.Save, func(done int64) { written = done }))
	got, loaded, err := Read(bytes.NewReader(file.Bytes()), Limits{}, func(done int64) { read = done })
	must(t, err)
	if !reflect.DeepEqual(got, header) || loaded.Hash() != world.Hash() {
		t.Errorf("got %+v and hash %s", got, loaded.Hash())
	}
	const endSize = 16
	if size := int64(file.Len()); written < 50_000*24 || size > written/2 || read != size-endSize {
		t.Errorf("%d bytes made a file of %d, of which %d were told as read", written, size, read)
	}
}

func TestSoundFramesWithWrongContentsAreRefused(t *testing.T) {
	header, world := crowd(t)
	twice := func(out io.Writer) error {
		must(t, world.Save(out))
		return world.Save(out)
	}
	for _, c := range []struct {
		want   string
		header Header
		save   func(io.Writer) error
		limits Limits
	}{
		{"memory_limit", header, world.Save, Limits{Memory: 500_000}},
		{"max_entities", header, world.Save, Limits{Entities: 49_999}},
		{"describes another world", Header{}, world.Save, Limits{}},
		{"other data follows the world", header, twice, Limits{}},
		{"damaged", header, text(""), Limits{}},
	} {
		var file bytes.Buffer
		must(t, Write(&file, c.header, c.save, nil))
		if _, _, err := Read(&file, c.limits, nil); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func text(content string) func(io.Writer) error {
	return func(out io.Writer) error {
		_, err := io.WriteString(out, content)
		return err
	}
}
