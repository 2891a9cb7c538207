package api

import (
	"path/filepath"
	"regexp"

	"github.com/ncsrun/ncs/internal/sim"
)

var _ = provide(map[string]wrapper{
	"save":    func(m *Module, c call) int { return m.request(c, SlotRequest{SaveSlot, c.slot()}) },
	"load":    func(m *Module, c call) int { return m.request(c, SlotRequest{LoadSlot, c.slot()}) },
	"restart": func(m *Module, c call) int { return m.request(c, SlotRequest{Action: Restart}) },
	"saves":   (*Module).saves,
})

// SlotRequest is a call of ncs.save, ncs.load or ncs.restart, which the host carries out when the tick ends.
type SlotRequest struct {
	Action SlotAction
	Slot   string
}

// SlotAction is the name of the function.
type SlotAction string

// The actions.
const (
	SaveSlot SlotAction = "save"
	LoadSlot SlotAction = "load"
	Restart  SlotAction = "restart"
)

var slotName = regexp.MustCompile(`^[\pL\pN_]([\pL\pM\pN_ .-]{0,58}[\pL\pM\pN_-])?$`)

// IsSlot reports whether a name can be a slot's, and so a file's on any system.
func IsSlot(name string) bool { return slotName.MatchString(name) && filepath.IsLocal(name) }

func (c call) slot() string {
	name := c.text(c.Get(1), "the slot")
	if !IsSlot(name) {
		c.expected("the slot", `a plain name such as "quick" or "slot-1", of up to 60 letters, digits, spaces and the marks _ - .`, c.Get(1))
	}
	return name
}

func (m *Module) request(c call, request SlotRequest) int {
	m.live(c)
	c.check(m.Host.Request(request))
	return 0
}

func (m *Module) saves(c call) int {
	m.live(c)
	names, err := m.Host.Slots()
	c.check(err)
	return c.fromGo(names)
}

// Reenter binds the script to another world, which is empty or was saved under this
// same script. Its variables stay as they are, and from then on it has no
// vector kernels, since those hold on to the old world.
func (m *Module) Reenter(world *sim.Simulation) error {
	if err := m.world.Leave(world); err != nil {
		return err
	}
	m.Executor = sim.Interpret{}
	m.world = world
	m.SetClock()
	return nil
}
