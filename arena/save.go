package arena

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/wire"
)

// The stream is a header, the members of each tier in visiting order, and a
// CRC-32 of all that. Members come in chunks: a byte length, then the difference
// of each from the one before as a varint.
const (
	formatTag     = "ncsarena"
	chunkEntities = 1024
	chunkBytes    = chunkEntities * binary.MaxVarintLen64
)

type header struct {
	Tag                                      [len(formatTag)]byte
	Version                                  byte // as a digit
	HotCapacity, WarmCapacity                uint32
	Fallback, ReverseLookup, Sorted, Migrate bool
	Sweep                                    SweepPolicy
	Members                                  [3]uint32 // hot, warm, fallback
	Tombstones                               [2]uint32
	Peak, Overflows, Rejected                int64
}

func (a *Arena) header() header {
	c := a.config
	return header{
		Tag: [len(formatTag)]byte([]byte(formatTag)), Version: '0' + wire.Version,
		HotCapacity: uint32(c.HotCapacity), WarmCapacity: uint32(c.WarmCapacity),
		Fallback: c.EnableFallback, ReverseLookup: c.EnableReverseLookup, Sorted: c.Sorted, Migrate: c.Migrate, Sweep: c.Sweep,
		Members:    [3]uint32{uint32(a.hot.members.Len()), uint32(a.warm.members.Len()), uint32(a.fallback.Len())},
		Tombstones: [2]uint32{uint32(a.hot.tombstones), uint32(a.warm.tombstones)},
		Peak:       int64(a.peak), Overflows: int64(a.overflows), Rejected: int64(a.rejected),
	}
}

// Save writes the config, the members with their tiers and order, the
// tombstones and the counters. The required component is the caller's to record.
func (a *Arena) Save(w io.Writer) error {
	checksum := crc32.NewIEEE()
	out := wire.NewWriter(io.MultiWriter(w, checksum))
	out.Fixed(a.header())
	// An unsorted view reads the tiers one after another.
	cursor := a.Cursor()
	tiers := Arena{directory: a.directory, hot: a.hot, warm: a.warm, fallback: a.fallback}
	cursor.arena = &tiers
	batch := make([]ecs.Entity, chunkEntities)
	var chunk wire.Writer
	for count := cursor.Next(batch); count > 0; count = cursor.Next(batch) {
		chunk.AppendTo(chunk.Buffered()[:0])
		var previous ecs.Entity
		for _, e := range batch[:count] {
			chunk.Int(int64(e - previous))
			previous = e
		}
		out.Fixed(uint16(len(chunk.Buffered())))
		out.Raw(chunk.Buffered())
	}
	_ = out.Flush() // so that the checksum sees it all; the error is sticky
	out.Fixed(checksum.Sum32())
	return out.Flush()
}

// Load replaces the arena's state, config included, with what [Arena.Save]
// wrote, and reads no further than that. The members must already be alive and
// have any required component. After an error the arena is as it was.
func (a *Arena) Load(r io.Reader) error {
	loaded := Arena{directory: a.directory, link: a.link}
	if err := loaded.decode(r); err != nil {
		return fmt.Errorf("cannot load the arena: %w", err)
	}
	a.willChange()
	a.config, a.hot, a.warm, a.fallback = loaded.config, loaded.hot, loaded.warm, loaded.fallback
	a.peak, a.overflows, a.rejected = loaded.peak, loaded.overflows, loaded.rejected
	return nil
}

// decode takes memory only for members that it has read and found alive.
func (a *Arena) decode(r io.Reader) error {
	checksum := crc32.NewIEEE()
	in := wire.NewReader(io.TeeReader(r, checksum))
	var saved header
	in.Fixed(&saved)
	in.Require(string(saved.Tag[:]) == formatTag, "the data is not an arena")
	if in.ReadVersion(uint64(saved.Version - '0')); in.Err() == nil {
		in.Fail(a.adopt(saved))
	}
	chunk := make([]byte, chunkBytes)
	for in.Err() == nil && int64(a.Count()) < saved.total() {
		var length uint16
		if in.Fixed(&length); in.Require(length > 0 && length <= chunkBytes, "a chunk of members has an impossible length") {
			in.Raw(chunk[:length])
			in.Enter(chunk[:length])
			in.Fail(a.decodeChunk(in, saved))
			in.EndBlock()
		}
	}
	var expected uint32
	actual := checksum.Sum32()
	in.Fixed(&expected)
	in.Require(expected == actual, "the checksum does not match")
	return in.Err()
}

func (h header) total() int64 { return int64(h.Members[0]) + int64(h.Members[1]) + int64(h.Members[2]) }

func (a *Arena) adopt(saved header) error {
	config := Config{
		HotCapacity: int(saved.HotCapacity), WarmCapacity: int(saved.WarmCapacity),
		EnableFallback: saved.Fallback, EnableReverseLookup: saved.ReverseLookup,
		Sorted: saved.Sorted, Migrate: saved.Migrate, Sweep: saved.Sweep,
	}
	if err := config.Validate(); err != nil {
		return err
	}
	for tier, capacity := range []uint32{saved.HotCapacity, saved.WarmCapacity} {
		if int64(saved.Members[tier])+int64(saved.Tombstones[tier]) > int64(capacity) {
			return errors.New("a tier holds more than its capacity")
		}
	}
	if saved.Members[2] > 0 && !saved.Fallback || saved.Peak < saved.total() || saved.Overflows < 0 || saved.Rejected < 0 {
		return errors.New("the counts contradict each other")
	}
	a.layOut(config)
	a.hot.tombstones, a.warm.tombstones = int(saved.Tombstones[0]), int(saved.Tombstones[1])
	a.peak, a.overflows, a.rejected = int(saved.Peak), int(saved.Overflows), int(saved.Rejected)
	return nil
}

func (a *Arena) decodeChunk(in *wire.Reader, saved header) error {
	var e ecs.Entity
	for in.Left() > 0 {
		switch e += ecs.Entity(in.Int()); {
		case in.Err() != nil:
			return in.Err()
		case !a.directory.Alive(e):
			return fmt.Errorf("member %d is not alive", e)
		case !a.link.admits(e):
			return fmt.Errorf("member %d lacks the required component", e)
		case a.holds(e.Index()):
			return fmt.Errorf("member %d is listed twice", e)
		case a.hot.members.Len() < int(saved.Members[0]):
			a.hot.push(e)
		case a.warm.members.Len() < int(saved.Members[1]):
			a.warm.push(e)
		case a.fallback.Len() < int(saved.Members[2]):
			a.fallback.Add(e.Index())
		default:
			return errors.New("there are more members than the header says")
		}
	}
	return nil
}
