// Package snapshot puts a saved world in a file: a line of JSON that says what
// it is, then the world as luabind writes it, all inside checked frames. The
// bytes are described in docs/snapshots.md.
package snapshot

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/quantity"
	"github.com/ncsrun/ncs/internal/scene"
	"github.com/ncsrun/ncs/luabind"
	"github.com/ncsrun/ncs/runtime/internal/frames"
)

// Header says what a snapshot holds and how it came about.
type Header struct {
	Script   string `json:"script"`
	Tick     uint64 `json:"tick"`
	Entities int    `json:"entities"`
	// Seed is what the script's top level ran with. The world has its own, which a script can change.
	Seed uint64 `json:"seed"`
	// Settings holds tick_rate and the parameters, by the keys of --set.
	Settings map[string]string `json:"settings"`
	// Show is the camera, the overlay and the looping sounds, on which no result depends.
	Show scene.Show `json:"show,omitzero"`
}

const largestHeader = 16 << 20

// Write writes a snapshot whose world comes from save. Progress, if not nil, is
// told how many bytes of that have gone out. O(size of the world).
func Write(out io.Writer, header Header, save func(io.Writer) error, progress func(done int64)) error {
	line, err := json.Marshal(header)
	if err != nil {
		return err
	}
	if len(line) >= largestHeader {
		return fmt.Errorf("the parameters take more than %s", quantity.Bytes(largestHeader))
	}
	stream := frames.NewWriter(out, frames.Snapshot)
	stream.OnFrame = progress
	if _, err := stream.Write(append(line, '\n')); err != nil {
		return err
	}
	if err := save(stream); err != nil {
		return err
	}
	return stream.Close()
}

// Limits bounds what a snapshot may ask for. Each is 0 for none.
type Limits struct {
	Memory   uint64
	Entities int
}

// Read reads a whole snapshot. Progress, if not nil, is told how many bytes of
// the file have been read. O(size of the world).
func Read(in io.Reader, limits Limits, progress func(done int64)) (header Header, world *luabind.Simulation, err error) {
	stream, err := frames.NewReader(in, frames.Snapshot)
	if err != nil {
		return header, nil, err
	}
	// Compressed bytes can stand for many times as many.
	stream.OnFrame = func(done, offset int64) error {
		if limits.Memory > 0 && uint64(done) > limits.Memory {
			return fmt.Errorf("its world is larger than memory_limit (%s)", quantity.Bytes(limits.Memory))
		}
		if progress != nil {
			progress(offset)
		}
		return nil
	}
	header, world, err = readContents(bufio.NewReader(stream))
	switch {
	case stream.Err() != nil:
		err = stream.Err()
	case err == nil && limits.Entities > 0 && header.Entities > limits.Entities:
		err = fmt.Errorf("its %s entities are more than max_entities (%s)", quantity.Count(header.Entities), quantity.Count(limits.Entities))
	}
	if err != nil {
		return Header{}, nil, err
	}
	return header, world, nil
}

func readContents(in *bufio.Reader) (header Header, world *luabind.Simulation, err error) {
	if err := frames.ReadJSON(in, largestHeader, &header); errors.Is(err, io.EOF) {
		return header, nil, frames.Damaged("it holds nothing")
	} else if err != nil {
		return header, nil, err
	}
	// ReadWorld takes over a bufio.Reader as it is, so what it leaves unread stays in this one.
	if world, err = luabind.ReadSimulation(in); errors.Is(err, ecs.ErrDamaged) {
		return header, nil, err
	} else if err != nil {
		return header, nil, frames.Damaged("%w", err)
	}
	if _, err := in.ReadByte(); !errors.Is(err, io.EOF) {
		return header, nil, frames.Damaged("other data follows the world")
	}
	if header.Tick != world.Tick() || header.Entities != world.World().Len() {
		return header, nil, frames.Damaged("its header describes another world")
	}
	return header, world, nil
}
