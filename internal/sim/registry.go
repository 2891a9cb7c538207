package sim

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/vm"
	"github.com/ncsrun/ncs/internal/paths"
	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/internal/wire"
)

// A registration is an entry for a stored instance in one of a script's tables with
// weak keys. Class libraries keep private fields there, or the proof that a table is
// theirs, so it goes where the instance goes.
type registration struct {
	registry string // its path
	instance *lua.LTable
	value    lua.LValue
}

// registrations lists those of the instances that stored accepts. O(the registries).
func (w *Simulation) registrations(stored func(*lua.LTable) bool) []registration {
	list, index := slices.Clip(w.loadedRegistrations), w.script.Paths
	if index == nil {
		return nil
	}
	for _, registry := range index.Registries {
		path := index.Path(registry)
		for key, value := range plain.Entries(registry) {
			if instance, ok := key.(*lua.LTable); ok && stored(instance) && !paths.IsClass(instance) {
				list = append(list, registration{path, instance, value})
			}
		}
	}
	return list
}

// carryRegistrations comes after all other data has passed to the new script.
func (w *Simulation) carryRegistrations(scrubber *plain.Scrubber) {
	for _, r := range w.registrations(scrubber.Kept) {
		registry, found := scrubber.Find(r.registry).(*lua.LTable)
		if !found {
			continue
		}
		if instance, value := scrubber.Scrub(r.instance, r.registry), scrubber.Scrub(r.value, r.registry); instance != nil && value != nil {
			vm.Store(registry, instance, value)
		}
	}
	w.loadedRegistrations = nil
}

func (w *Simulation) writeRegistrations(out *wire.Writer) {
	list := w.registrations(w.tables.encoder.Wrote)
	out.Count(len(list))
	for _, r := range list {
		out.Text(r.registry)
		w.tables.encoder.Encode(out, r.instance, r.registry)
		w.tables.encoder.Encode(out, r.value, r.registry)
	}
}

func (w *Simulation) readRegistrations(in *wire.Reader) {
	for range in.Times {
		w.loadedRegistrations = append(w.loadedRegistrations, registration{in.Text(), w.readTable(in), w.tables.decoder.Decode(in)})
	}
}
