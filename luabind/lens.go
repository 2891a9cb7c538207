package luabind

import (
	"errors"
	"strings"

	"github.com/ncsrun/ncs/internal/api"
	"github.com/ncsrun/ncs/internal/scene"
)

// Lens is how package runtime draws, inspects and steers the script.
func (s *Script) Lens() scene.Lens { return lens{s.module, s} }

type lens struct {
	*api.Module
	script *Script
}

func (l lens) Evaluate(code string) ([]string, error) {
	results, err := l.Module.Evaluate(code)
	err = l.script.blame(err, "", Position{})
	// Whoever has just typed one line needs no way back to it.
	fault, failed := errors.AsType[*Error](err)
	if failed && strings.HasPrefix(fault.Position.File, api.ConsoleFile) && strings.TrimPrefix(fault.Source, "return ") == code {
		fault.Position, fault.Source, fault.Traceback = Position{}, "", ""
	}
	return results, err
}

func (l lens) SourceLine(file string, line int) string { return l.State.SourceLine(file, line) }
