package picture

import (
	"slices"

	"github.com/ncsrun/ncs/display"
	"github.com/ncsrun/ncs/internal/scene"
)

// A listener is how far one player has followed the sounds.
type listener struct {
	heard  uint64        // cues
	loops  []scene.Cue   // that it has been told to play
	looped *scene.Assets // that those came from
}

// Listen adds to the latest list the sounds since its last call. Loops are
// brought into line with the world's, which a load or a rewind may have replaced.
func (b *Builder) Listen(s Scene) {
	sounds := &b.list.Sounds
	start := func(cue scene.Cue, loop bool) {
		if data := s.Assets.Sound(cue.Path); data != nil {
			*sounds = append(*sounds, display.Sound{Path: cue.Path, Data: data, Volume: cue.Volume, Loop: loop})
		}
	}
	s.Stage.Sounds.Since(b.heard, func(cue scene.Cue) {
		if !cue.Stop {
			start(cue, false)
			return
		}
		*sounds = append(*sounds, display.Sound{Path: cue.Path, Stop: true})
		b.loops = slices.DeleteFunc(b.loops, func(loop scene.Cue) bool { return cue.Path == "" || loop.Path == cue.Path })
	})
	b.heard = s.Stage.Sounds.Count()

	wanted := s.Stage.Show.Loops
	for _, loop := range b.loops {
		if !slices.ContainsFunc(wanted, func(cue scene.Cue) bool { return cue.Path == loop.Path }) {
			*sounds = append(*sounds, display.Sound{Path: loop.Path, Stop: true})
		}
	}
	for _, cue := range wanted {
		// After a reload the file may be another, which a player sees from its data.
		if !slices.Contains(b.loops, cue) || b.looped != s.Assets {
			start(cue, true)
		}
	}
	b.loops, b.looped = append(b.loops[:0], wanted...), s.Assets
}
