package sim

import (
	"slices"

	"github.com/ncsrun/ncs/internal/wire"
)

// A section is the saved state of one feature, at the end of a world's stream.
// Format 1 has none, so a world must be whole when read is never called.
type section struct {
	name  string
	write func(*Simulation, *wire.Writer)
	read  func(*Simulation, *wire.Reader)
}

// sections is where a feature adds its state to snapshots. They are written and
// read in this order, after the store, arenas, grids, events and systems.
var sections = []section{
	{"cells", (*Simulation).writeCells, (*Simulation).readCells},
	{"tasks", (*Simulation).writeTasks, (*Simulation).readTasks},
	{"registrations", (*Simulation).writeRegistrations, (*Simulation).readRegistrations},
}

func (w *Simulation) writeSections(out *wire.Writer) {
	out.Count(len(sections))
	for _, s := range sections {
		out.Text(s.name)
		s.write(w, out)
	}
}

func (w *Simulation) readSections(in *wire.Reader) {
	if in.Version == 1 {
		return
	}
	unread := sections
	for range in.Times {
		name := in.Text()
		at := slices.IndexFunc(unread, func(s section) bool { return s.name == name })
		if at < 0 {
			in.Damaged("the section %q is unknown or out of place", name)
			return
		}
		unread[at].read(w, in)
		unread = unread[at+1:]
	}
}
