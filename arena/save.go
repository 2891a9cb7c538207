package arena

import (
	"encoding/binary"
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

// clusterHeader follows the header from format 2 on. A cluster's members are
// saved as those of the fallback, but in their own order.
type clusterHeader struct {
	Clustered bool
	InPlace   uint32
}

func (a *Arena) header() header {
	c, packed := a.config, a.hot.members.Len()+a.warm.members.Len()
	return header{
		Tag: [len(formatTag)]byte([]byte(formatTag)), Version: '0' + wire.Version,
		HotCapacity: uint32(c.HotCapacity), WarmCapacity: uint32(c.WarmCapacity),
		Fallback: c.EnableFallback, ReverseLookup: c.EnableReverseLookup, Sorted: c.Sorted, Migrate: c.Migrate, Sweep: c.Sweep,
		Members:    [3]uint32{uint32(a.hot.members.Len()), uint32(a.warm.members.Len()), uint32(a.Count() - packed)},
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
	out.Fixed(clusterHeader{a.config.Clustered, uint32(a.Stats().InPlace)})
	// An unsorted view reads the tiers one after another.
	cursor := a.Cursor()
	tiers := Arena{directory: a.directory, hot: a.hot, warm: a.warm, fallback: a.fallback, cluster: a.cluster}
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
