package scene

import "slices"

// Cue is a sound to play or, with Stop, to silence. Stop without a Path silences all.
type Cue struct {
	Path   string  `json:"path"`
	Volume float64 `json:"volume"`
	Stop   bool    `json:"-"`
}

// mostSounds bounds both the loops and the sounds that one tick starts.
const mostSounds = 64

// SoundLog keeps the latest cues, so that each listener can follow them at its own pace.
type SoundLog struct {
	// Muted drops new cues, as when a rewind runs ticks again.
	Muted bool
	ring  [4 * mostSounds]Cue
	count uint64
	// began is the number of the present tick's first cue, and fresh of the first since a silence in it.
	began, fresh uint64
}

func (l *SoundLog) beginTick() { l.began, l.fresh = l.count, l.count }

func (l *SoundLog) at(number uint64) *Cue { return &l.ring[number%uint64(len(l.ring))] }

// Count is how many cues there have ever been.
func (l *SoundLog) Count() uint64 { return l.count }

// Since visits those after the first count, as far as they are still kept.
func (l *SoundLog) Since(count uint64, visit func(Cue)) {
	for number := max(count, l.count-min(l.count, uint64(len(l.ring)))); number < l.count; number++ {
		visit(*l.at(number))
	}
}

func (l *SoundLog) add(cue Cue) {
	if !l.Muted {
		*l.at(l.count) = cue
		l.count++
	}
}

// Play starts a sound. A thousand entities that ask for the same one in a tick
// start it once, as loud as the loudest. A loop that is playing only takes the volume.
func (s *Stage) Play(path string, volume float64, loop bool) {
	if volume = min(volume, 1); !(volume > 0) {
		volume = 0
	}
	if loop {
		loops := &s.Show.Loops
		if at := slices.IndexFunc(*loops, func(cue Cue) bool { return cue.Path == path }); at >= 0 {
			(*loops)[at].Volume = volume
		} else if len(*loops) < mostSounds {
			*loops = append(*loops, Cue{Path: path, Volume: volume})
		}
		return
	}
	log := &s.Sounds
	for number := log.fresh; number < log.count; number++ {
		if cue := log.at(number); cue.Path == path {
			cue.Volume = max(cue.Volume, volume)
			return
		}
	}
	if log.count-log.fresh < mostSounds {
		log.add(Cue{Path: path, Volume: volume})
	}
}

// Silence stops the sounds of one path, or all if it is empty.
func (s *Stage) Silence(path string) {
	s.Show.Loops = slices.DeleteFunc(s.Show.Loops, func(cue Cue) bool { return path == "" || cue.Path == path })
	log, cue := &s.Sounds, Cue{Path: path, Stop: true}
	if log.count == log.began || *log.at(log.count - 1) != cue {
		log.add(cue)
	}
	log.fresh = log.count
}

// IsSoundPath reports whether a text could name a file at all.
func IsSoundPath(path string) bool { return path != "" && len(path) <= 4096 }
