package luabind

import (
	"github.com/ncsrun/ncs/internal/scene"
	"github.com/ncsrun/ncs/luabind/internal/module"
	"github.com/ncsrun/ncs/luabind/internal/sim"
)

// Lens is how package runtime draws, inspects and steers the script. Its type
// is internal, and no part of the API.
func (s *Script) Lens() scene.Lens { return lens{s.module, s} }

type lens struct {
	*module.Module
	script *Script
}

func (l lens) Evaluate(code string) ([]string, error) {
	results, err := l.Module.Evaluate(code)
	return results, l.script.blame(err, "", sim.Position{})
}

func (l lens) SourceLine(file string, line int) string { return l.State.SourceLine(file, line) }
