package luabind

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ncsrun/ncs/internal/api"
	"github.com/ncsrun/ncs/internal/sim"
)

// Migration is a script that has been checked against a simulation and has not touched it.
type Migration struct {
	script     *Script
	simulation *Simulation
	plan       *sim.Migration
}

// Prepare checks that the simulation's data can follow the script, and changes
// nothing. Call it between ticks, and leave the world alone until Commit.
func (s *Script) Prepare(simulation *Simulation) (*Migration, error) {
	if s.closed || s.simulation != nil {
		return nil, errors.New("a script can be committed only once, and not after it is closed")
	}
	if !s.tuned {
		if err := s.tuneArenas(s.declaredConfig); err != nil {
			return nil, err
		}
	}
	plan, err := simulation.world.Prepare(&s.module.Declarations)
	if err != nil {
		return nil, s.blame(err, "", sim.Position{})
	}
	return &Migration{s, simulation, plan}, nil
}

// Commit puts the script in force, closes the one before it, and describes what
// changed in short phrases. It cannot fail.
func (m *Migration) Commit() (changes []string) {
	if old := m.simulation.script; old != nil {
		old.module.WarnOfCoroutines("the reload")
		m.warnOfReset(old.module.ChangedVariables())
		changes = m.startupChanges(old.module.Startups)
		defer old.Close()
	}
	changes = append(m.plan.Commit(), changes...)
	m.script.simulation, m.simulation.script = m.simulation, m.script
	m.script.module.Bind(m.simulation.world)
	return changes
}

// startupChanges also names an edit that will do nothing, which is easy to wait for in vain.
func (m *Migration) startupChanges(before []api.Routine) (changes []string) {
	for _, startup := range m.script.module.Startups {
		edits := func(old api.Routine) bool {
			return old.Name == startup.Name && !sim.SameCode(old.Function, startup.Function)
		}
		if !m.simulation.world.Started(startup.Name) {
			changes = append(changes, fmt.Sprintf("startup %s will run", startup.Name))
		} else if slices.ContainsFunc(before, edits) {
			changes = append(changes, fmt.Sprintf("startup %s is edited, but has run already", startup.Name))
		}
	}
	return changes
}

func (m *Migration) warnOfReset(names []string) {
	const most = 10
	if len(names) > most {
		names = append(names[:most], fmt.Sprintf("and %d more", len(names)-most))
	}
	if len(names) > 0 {
		m.script.module.Warn("the reload reset file-level variables that had changed at run time: " +
			strings.Join(names, ", ") + "; keep lasting state in an ncs.resource")
	}
}

// reenter is a load or restart for a test, whose function must go on running.
func (s *Script) reenter(simulation *Simulation) error {
	if err := s.module.Reenter(simulation.world); err != nil {
		return s.blame(err, "", sim.Position{})
	}
	s.simulation, simulation.script = simulation, s
	return nil
}
