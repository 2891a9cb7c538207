package runtime

import (
	"io"

	"github.com/ncsrun/ncs/internal/scene"
	"github.com/ncsrun/ncs/runtime/internal/inspector"
)

// inspected is a runtime as an inspector.Game.
type inspected struct{ *Runtime }

func (g inspected) Script() string               { return g.options.Script }
func (g inspected) Lens() scene.Lens             { return g.live.script.Lens() }
func (g inspected) Stage() *scene.Stage          { return &g.cockpit.stage }
func (g inspected) Ended() bool                  { return g.stopped || g.ctx.Err() != nil }
func (g inspected) Replaying() bool              { return g.replaying() }
func (g inspected) Describe(err error) string    { return Describe(err) }
func (g inspected) Snapshot(out io.Writer) error { return g.save(out, true) }

func (g inspected) Configure(assignments []string) ([]string, error) {
	return g.reconfigure(assignments...)
}

func (g inspected) TakeUpSaves() {
	if g.reloader != nil {
		g.reloader.poll()
	}
}

func (g inspected) Restart() error {
	if err := g.Runtime.Restart(); err != nil {
		return err
	}
	g.cockpit.stage.Plots = scene.Chart{}
	return g.Start()
}

func (g inspected) Systems() (systems []inspector.System) {
	for _, system := range g.Report().Systems {
		systems = append(systems, inspector.System(system))
	}
	return systems
}

func (g inspected) Arenas() (arenas []inspector.Arena) {
	for _, arena := range g.Report().Arenas {
		arenas = append(arenas, inspector.Arena(arena))
	}
	return arenas
}

func (g inspected) Settings() (settings []inspector.Setting) {
	for _, setting := range g.Runtime.Settings() {
		settings = append(settings, inspector.Setting(setting))
	}
	return settings
}

func (g inspected) Explain(name string) (explanation inspector.Explanation) {
	for _, system := range g.live.schedule {
		if system.name != name || system.script == nil {
			continue
		}
		found := system.script.Explain()
		explanation = inspector.Explanation{Position: system.script.Position.String(), Reads: found.Reads, Writes: found.Writes}
		for _, note := range found.Notes {
			explanation.Notes = append(explanation.Notes, inspector.Note{
				Position: note.Position.String(), Source: g.Lens().SourceLine(note.Position.File, note.Position.Line),
				Reason: note.Reason, Advice: note.Advice, Exits: note.Exits,
			})
		}
	}
	return explanation
}
