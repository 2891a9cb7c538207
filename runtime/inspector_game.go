package runtime

import (
	"encoding/json"
	"io"
	"slices"
	"strings"

	"github.com/ncsrun/ncs/internal/scene"
	"github.com/ncsrun/ncs/runtime/internal/inspector"
)

// inspectorGame is a runtime as the inspector sees it. It is a type of its own
// to keep the methods of inspector.Game out of Runtime's.
type inspectorGame struct{ *Runtime }

func (g inspectorGame) Script() string               { return g.options.Script }
func (g inspectorGame) Lens() scene.Lens             { return g.live.tools.Lens() }
func (g inspectorGame) Stage() *scene.Stage          { return &g.inspection.stage }
func (g inspectorGame) Ended() bool                  { return g.stopped || g.ctx.Err() != nil }
func (g inspectorGame) Replaying() bool              { return g.replaying() }
func (g inspectorGame) Describe(err error) string    { return Describe(err) }
func (g inspectorGame) Snapshot(out io.Writer) error { return g.save(out, true) }

func (g inspectorGame) Configure(assignments []string) ([]string, error) {
	return g.reconfigure(assignments...)
}

func (g inspectorGame) TakeUpSaves() {
	if g.reloader != nil {
		g.reloader.poll()
	}
}

func (g inspectorGame) Restart() error {
	if err := g.Runtime.Restart(); err != nil {
		return err
	}
	g.inspection.stage.Plots = scene.Chart{}
	return g.Start()
}

func (g inspectorGame) Systems() []SystemReport { return g.Report().Systems }
func (g inspectorGame) Arenas() []ArenaReport   { return g.Report().Arenas }

func (g inspectorGame) Settings() (settings []inspector.Setting) {
	for _, setting := range g.Runtime.Settings() {
		settings = append(settings, inspector.Setting(setting))
	}
	return settings
}

func (g inspectorGame) Explain(name string) (explanation inspector.Explanation) {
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

func (g inspectorGame) Controls() inspector.Controls {
	return inspector.Controls{Input: g.inspection.stage.Next, Off: g.inspection.off}
}

func (g inspectorGame) Apply(command inspector.Command) (results []string, err error) {
	// One that fails halfway has still done the first half.
	defer g.recordCommand(inspectorCommand, command)
	if controls := command.Controls; controls != nil {
		g.inspection.stage.Next, g.inspection.off = controls.Input, controls.Off
		return nil, nil
	}
	err = g.betweenTicks(func() (err error) {
		if command.Edit != nil {
			return g.Lens().Edit(*command.Edit)
		}
		results, err = g.Lens().Evaluate(command.Console)
		return err
	})
	return results, err
}

const inspectorCommand = "inspector"

func (r *Runtime) replayInspectorCommand(value json.RawMessage) error {
	var command inspector.Command
	err := json.Unmarshal(value, &command)
	if err == nil {
		_, _ = inspectorGame{r}.Apply(command) // If it fails, so it did when it was recorded.
	}
	return err
}

// reconfigure reloads the running source with more settings, written as
// Options.Set takes them. They beat all others, in later reloads too.
func (r *Runtime) reconfigure(set ...string) (changes []string, err error) {
	err = r.betweenTicks(func() error {
		inputs := r.inputLogOf(r.live.inputs.source)
		inputs.source.Edits = slices.Clone(inputs.source.Edits)
		for _, assignment := range set {
			key, _, _ := strings.Cut(assignment, "=")
			replaced := func(earlier string) bool { return strings.HasPrefix(earlier, key+"=") }
			inputs.source.Edits = append(slices.DeleteFunc(inputs.source.Edits, replaced), assignment)
		}
		inputs.newEdits = len(set)
		next, _, err := r.loadFrom(inputs)
		if err != nil {
			return err
		}
		changes, err = r.replace(next)
		return err
	})
	return changes, err
}
