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
	Set []string `json:"set"`
}

func (i *Inspector) configure(request setRequest) (any, error) {
	changes, err := i.game.Configure(request.Set)
	if err != nil {
		return nil, i.described(err)
	}
	if len(changes) > 0 {
		i.journal.Add(Reloaded, strings.Join(changes, "; "))
	}
	i.noticeReload()
	return object{"changes": append([]string{}, changes...)}, nil
}

type consoleRequest struct {
	Code string `json:"code"`
}

func (i *Inspector) console(request consoleRequest) (any, error) {
	if strings.TrimSpace(request.Code) == "" {
		return nil, errors.New("there is no code to run")
	}
	i.journal.Add(typed, request.Code)
	results, err := i.apply(Command{Console: request.Code})
	if err != nil {
		err = i.described(err)
		i.journal.Add(thrown, err.Error())
		return nil, err
	}
	if len(results) > 0 {
		i.journal.Add(result, strings.Join(results, "\t"))
	}
	return object{"results": append([]string{}, results...)}, nil
}
