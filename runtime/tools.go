package runtime

import (
	"github.com/ncsrun/ncs/internal/runtools"
)

func init() { runtools.Of = func(game any) runtools.Run { return runTools{game.(*Runtime)} } }

// runTools is a Runtime as the project's own commands see it.
type runTools struct{ r *Runtime }

func (t runTools) StartProfile()                { t.r.startProfile() }
func (t runTools) Profiles() []runtools.Profile { return t.r.profiles() }
func (t runTools) Started() bool                { return t.r.started && !t.r.midStartup }
func (t runTools) FilesRead() []string          { return t.r.filesRead() }
