package arena

import "github.com/ncsrun/ncs/ecs"

// worldLink ties an arena to the world that it is attached to.
type worldLink struct {
	required func(ecs.Entity) bool
}

func (l *worldLink) admits(e ecs.Entity) bool { return l.required == nil || l.required(e) }
