// Package inspect is the inspector's view into a running script: it lists and
// edits values, and runs console lines.
package inspect

import "github.com/ncsrun/ncs/internal/api"

// Lens implements scene.Lens for one script.
type Lens struct {
	*api.Module
	console console
}

// New returns the lens of a script whose top level has run.
func New(module *api.Module) *Lens {
	lens := &Lens{Module: module}
	lens.openConsole()
	return lens
}

// SourceLine implements scene.Lens.
func (m *Lens) SourceLine(file string, line int) string { return m.State.SourceLine(file, line) }
