package inspector

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ncsrun/ncs/internal/spell"
)

func (i *Inspector) described(err error) error { return errors.New(i.game.Describe(err)) }

type switchRequest struct {
	System string `json:"system"`
	On     bool   `json:"on"`
}

func (i *Inspector) switchSystem(request switchRequest) (any, error) {
	var names []string
	for _, system := range i.game.Systems() {
		names = append(names, system.Name)
	}
	if !slices.Contains(names, request.System) {
		return nil, fmt.Errorf("there is no system %q%s", request.System, spell.Hint(request.System, names))
	}
	// The timeline's commands share the old list, so it must not be changed in place.
	i.off = slices.DeleteFunc(slices.Clone(i.off), func(name string) bool { return name == request.System })
	if !request.On {
		i.off = append(i.off, request.System)
	}
	return object{}, nil
}

type setRequest struct {
	Set   []string `json:"set"`
	Unset []string `json:"unset"`
}

func (i *Inspector) configure(request setRequest) (any, error) {
	changes, err := i.game.Configure(request.Set, request.Unset)
	if err != nil {
		return nil, i.described(err)
	}
	if len(changes) > 0 {
		i.journal.Add(Reloaded, strings.Join(changes, "; "))
	}
	return object{"changes": append([]string{}, changes...)}, nil
}
