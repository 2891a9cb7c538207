package inspector

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/scene"
)

// apply carries out a new edit or console line. After a rewind, the later ticks
// are dropped only if it has changed the world or the plots.
func (i *Inspector) apply(e event) ([]string, error) {
	e.tick = i.game.Tick()
	i.run.timeline.record(e)
	if !i.rewound() {
		return i.game.Apply(e.Command)
	}
	before, unmute := i.game.Hash(), i.mutePlots()
	results, err := i.game.Apply(e.Command)
	if plotted := unmute(); len(plotted.All) > 0 || i.game.Hash() != before {
		i.journal.Add(noted, fmt.Sprintf("that has changed the past, so the ticks %d to %d are dropped", e.tick+1, i.run.timeline.latest))
		i.branch()
		for _, series := range plotted.All {
			for _, value := range series.Values {
				i.game.Stage().Plot(series.Name, e.tick, value)
			}
		}
	}
	return results, err
}

func (i *Inspector) edit(edit scene.Edit) (any, error) {
	if err := i.checkRef(edit); err != nil {
		return nil, err
	}
	_, err := i.apply(event{Command: Command{Edit: &edit}})
	return object{}, err
}

// checkRef refuses a target that is not alive. A script's write would clear the
// ref, or despawn the holder of a cascading one, which no typing error should do.
// It is not a check of the Lens, because a recording may hold such an edit.
func (i *Inspector) checkRef(edit scene.Edit) error {
	world := i.game.World()
	component := world.Component(edit.Component)
	target, isNumber := edit.Value.(float64)
	if component == nil || !isNumber || len(edit.Path) != 1 {
		return nil
	}
	isRef := slices.ContainsFunc(component.Fields(), func(f ecs.Field) bool { return f.Kind == ecs.Ref && edit.Path[0] == f.Name })
	if isRef && target == math.Trunc(target) && target >= 0 && target <= largestEntity && !world.Alive(ecs.Entity(target)) {
		return fmt.Errorf("entity %d is not alive, so %s.%s cannot refer to it; nil clears a ref", uint64(target), edit.Component, edit.Path[0])
	}
	return nil
}

type consoleRequest struct {
	Code string `json:"code"`
}

var identifier = regexp.MustCompile(`[A-Za-z_]\w*`)

func (i *Inspector) console(request consoleRequest) (any, error) {
	if strings.TrimSpace(request.Code) == "" {
		return nil, errors.New("there is no code to run")
	}
	i.journal.Add(typed, request.Code)
	lens, words := i.game.Lens(), identifier.FindAllString(request.Code, -1)
	unmentioned := func(name string) bool { return !slices.Contains(words, name) }
	needs := slices.DeleteFunc(lens.ConsoleVariables(), unmentioned)
	results, err := i.apply(event{Command: Command{Console: request.Code}, needs: needs})
	// No snapshot holds the console's variables, so a line that uses one could not be rerun.
	i.run.timeline.urgent = i.run.timeline.urgent || len(needs) > 0
	if err != nil {
		err = i.described(err)
		i.journal.Add(thrown, err.Error())
	} else if len(results) > 0 {
		i.journal.Add(result, strings.Join(results, "\t"))
	}
	warnings := []string{}
	for _, name := range slices.DeleteFunc(lens.ConsoleVariables(), unmentioned) {
		if text := lens.Shadows(name); text != "" {
			warnings = append(warnings, text)
			i.journal.Add(Warning, "warning: "+text)
		} else if !slices.Contains(needs, name) {
			i.journal.Add(noted, name+" is the console's own variable; the script does not see it")
		}
	}
	answer := object{"results": append([]string{}, results...)}
	if len(warnings) > 0 {
		answer["warnings"] = warnings
	}
	return answer, err
}
