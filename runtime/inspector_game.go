package runtime

import (
	"encoding/json"
	"io"
	"maps"

	"github.com/ncsrun/ncs/internal/scene"
	"github.com/ncsrun/ncs/internal/tooling"
	"github.com/ncsrun/ncs/runtime/internal/inspector"
	"github.com/ncsrun/ncs/runtime/internal/replay"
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

// Source gives a new pointer each time, and does not keep the version's other inputs in memory.
func (g inspectorGame) Source() *replay.Source { return new(g.live.inputs.source) }

func (g inspectorGame) Rerun() error {
	sounds := &g.inspection.stage.Sounds
	sounds.Muted = true
	defer func() { sounds.Muted = false }()
	return g.exclusively(g.step)
}

func (g inspectorGame) WithHostInput(page scene.Input) scene.Input { return g.hostInput.take(page) }

func (g inspectorGame) Restore(source *replay.Source, in io.Reader) error {
	return g.restore(*source, in)
}

func (g inspectorGame) Reload(source *replay.Source) error {
	_, err := g.reloadFrom(g.inputLogOf(*source))
	return err
}

func (g inspectorGame) reloadFrom(inputs *inputLog) (changes []string, err error) {
	err = g.betweenTicks(func() error {
		next, _, err := g.loadFrom(inputs)
		if err == nil {
			changes, err = g.replace(next)
		}
		return err
	})
	return changes, err
}

func (g inspectorGame) TakeUpSaves() {
	if g.reloader != nil {
		g.reloader.poll()
	}
	if g.inspection.idle != nil {
		g.inspection.idle()
	}
}

func (g inspectorGame) Restart() error {
	if err := g.Runtime.Restart(); err != nil {
		return err
	}
	g.inspection.stage.Plots = scene.Chart{}
	return g.Start()
}

func (g inspectorGame) Systems() []SystemReport  { return g.systemReports(true) }
func (g inspectorGame) Startups() []SystemReport { return g.startupReports() }
func (g inspectorGame) Arenas() []ArenaReport    { return g.Report().Arenas }

// Problems is never nil, which JSON would write as null.
func (g inspectorGame) Problems() []string { return append([]string{}, g.Runtime.Problems()...) }

func (g inspectorGame) Explain(name string) (explanation inspector.Explanation) {
	for _, system := range g.live.schedule {
		if system.name != name || system.script == nil {
			continue
		}
		found := system.script.Explain()
		explanation = inspector.Explanation{Position: system.script.Position.String(), Reads: found.Reads, Writes: found.Writes, Error: system.failure}
		explanation.InterpretedShare = tooling.StatsOf(system.script).Recent.InterpretedShare()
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

func (g inspectorGame) Extras() inspector.Extras {
	suspended := map[string]string{"": g.live.startupFailure}
	for _, system := range g.live.schedule {
		suspended[system.name] = system.failure
	}
	maps.DeleteFunc(suspended, func(_, failure string) bool { return failure == "" })
	return inspector.Extras{Controls: g.Controls(), LastInput: g.inspection.stage.Input, Suspended: suspended, Queries: g.Lens().QueryPositions()}
}

func (g inspectorGame) Apply(command inspector.Command) (results []string, err error) {
	// One that fails halfway has still done the first half.
	defer g.recordCommand(inspectorCommand, command)
	controls := command.Controls
	if extras := command.Extras; extras != nil {
		controls, g.inspection.stage.Input, g.live.startupFailure = &extras.Controls, extras.LastInput, extras.Suspended[""]
		g.Lens().SetQueryPositions(extras.Queries)
		for _, system := range g.live.schedule {
			system.failure = extras.Suspended[system.name]
		}
	}
	if controls != nil {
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
