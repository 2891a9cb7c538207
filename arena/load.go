package arena

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/prefetch"
	"github.com/ncsrun/ncs/internal/wire"
)

// Load replaces the arena's state, config included, with what [Arena.Save]
// wrote, and reads no further than that. The members must already be alive and
// have any required component. After an error the arena is as it was.
func (a *Arena) Load(r io.Reader) error {
	loaded := loader{Arena: Arena{directory: a.directory, link: a.link}}
	if err := loaded.decode(r); err != nil {
		return fmt.Errorf("cannot load the arena: %w", err)
	}
	a.willChange()
	if a.layOut(loaded.config); a.cluster != nil {
		a.cluster.Reset(loaded.members, loaded.inPlace)
	} else if loaded.config.clusters() {
		for _, e := range loaded.members {
			a.place(e)
		}
	} else {
		a.hot, a.warm, a.fallback, a.fallbackUsed = loaded.hot, loaded.warm, loaded.fallback, true
		a.hot.isQueue, a.warm.isQueue = false, false
	}
	a.issueTickets()
	for _, e := range loaded.members {
		a.link.noteMember(e)
	}
	a.peak, a.overflows, a.rejected = loaded.peak, loaded.overflows, loaded.rejected
	return nil
}

// loader reads into tiers, so that it does not touch the world.
type loader struct {
	Arena
	members []ecs.Entity // in the order read
	inPlace int
}

// decode takes memory only for members that it has read.
func (a *loader) decode(r io.Reader) error {
	checksum := crc32.NewIEEE()
	in := wire.NewReader(io.TeeReader(r, checksum))
	var saved header
	in.Fixed(&saved)
	in.Require(string(saved.Tag[:]) == formatTag, "the data is not an arena")
	var cluster clusterHeader
	if in.ReadVersion(uint64(saved.Version - '0')); in.Version >= 2 {
		in.Fixed(&cluster)
	}
	if in.Err() == nil {
		in.Fail(a.adopt(saved, cluster))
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

func (a *loader) adopt(saved header, cluster clusterHeader) error {
	config := Config{
		HotCapacity: int(saved.HotCapacity), WarmCapacity: int(saved.WarmCapacity),
		EnableFallback: saved.Fallback, EnableReverseLookup: saved.ReverseLookup,
		Sorted: saved.Sorted, Migrate: saved.Migrate, Sweep: saved.Sweep, Clustered: cluster.Clustered,
	}
	if err := config.Validate(); err != nil {
		return err
	}
	for tier, capacity := range []uint32{saved.HotCapacity, saved.WarmCapacity} {
		if int64(saved.Members[tier])+int64(saved.Tombstones[tier]) > int64(capacity) {
			return errors.New("a tier holds more than its capacity")
		}
	}
	a.inPlace = int(cluster.InPlace)
	fits := saved.Members[2] == 0 || saved.Fallback || config.clusters() && saved.total() <= int64(config.packedCapacity())
	if !fits || int64(a.inPlace) > saved.total() || saved.Peak < saved.total() || saved.Overflows < 0 || saved.Rejected < 0 {
		return errors.New("the counts contradict each other")
	}
	a.layOutTiers(config)
	// The reverse lookup is then made once, at its final size.
	a.hot.isQueue, a.warm.isQueue = true, true
	a.hot.tombstones, a.warm.tombstones = int(saved.Tombstones[0]), int(saved.Tombstones[1])
	a.peak, a.overflows, a.rejected = int(saved.Peak), int(saved.Overflows), int(saved.Rejected)
	return nil
}

func (a *loader) decodeChunk(in *wire.Reader, saved header) error {
	start := len(a.members)
	for e := ecs.Entity(0); in.Left() > 0 && in.Err() == nil; {
		e += ecs.Entity(in.Int())
		a.members = append(a.members, e)
	}
	if in.Err() != nil {
		return in.Err()
	}
	for i, e := range a.members[start:] {
		if i%prefetch.Batch == 0 {
			a.prefetch(a.members[start+i : min(start+i+prefetch.Batch, len(a.members))])
		}
		switch {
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
