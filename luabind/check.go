package luabind

import (
	"fmt"

	"github.com/ncsrun/ncs/internal/lint"
	"github.com/ncsrun/ncs/internal/sim"
)

func (s *Script) mistakes() []*Error {
	return s.errorsOf(append(s.module.Mistakes(), s.uncompiled()...), false)
}

// Check reports likely faults without running anything: misspelt fields, undefined
// globals and, once the script is in force, systems that must compile and cannot.
// It adds a warning for each piece of state that a reload would lose.
func (s *Script) Check() []*Error {
	return append(s.mistakes(), s.errorsOf(append(lint.ChangedVariables(s.module.State, s.module.RunTime()), s.module.LastingCoroutines()...), true)...)
}

func (s *Script) errorsOf(findings []lint.Finding, warning bool) (faults []*Error) {
	for _, finding := range findings {
		position := Position{File: finding.File, Line: finding.Line}
		faults = append(faults, s.withSource(&Error{Position: position, Message: finding.Message, Warning: warning}))
	}
	return faults
}

// refusePassless fails for a system that must compile and has nothing that could.
func (s *Script) refusePassless() error {
	if _, off := s.module.Executor.(sim.Interpret); off {
		return nil
	}
	for _, system := range s.module.Systems {
		if system.MustCompile && system.Pass(nil) == nil && !lint.MayUse(s.module.State, system.Function, "each", "spawn_many") {
			return s.errorAt(system.Position, "system %q has compiled = true, but cannot be compiled: it has no query and starts no pass", system.Name)
		}
	}
	return nil
}

func (s *Script) uncompiled() (findings []lint.Finding) {
	if _, off := s.module.Executor.(sim.Interpret); off || s.inForce() != nil {
		return nil
	}
	for _, system := range s.systems {
		if !system.declared.MustCompile || system.declared.Pass(nil) == nil {
			continue
		}
		if explanation := system.explain(); explanation.Mode == sim.Interpreted {
			position, reason := system.declared.Position, ""
			if len(explanation.Notes) > 0 {
				position, reason = explanation.Notes[0].Position, ": "+explanation.Notes[0].Reason
			}
			findings = append(findings, lint.Finding{File: position.File, Line: position.Line,
				Message: fmt.Sprintf("system %q has compiled = true, but cannot be compiled%s", system.Name, reason)})
		}
	}
	return findings
}
