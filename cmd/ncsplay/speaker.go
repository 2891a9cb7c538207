package main

import (
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/ebitengine/oto/v3"

	"github.com/ncsrun/ncs/display"
)

// A voice is one sound as it plays.
type voice interface {
	Play()
	Pause()
	IsPlaying() bool
	SetVolume(float64)
}

type playing struct {
	voice
	clip *clip
	path string
	loop bool
}

// mostOverlaps is how often one file may sound at once. Further ones cut the oldest short.
const mostOverlaps = 6

// A speaker plays the sounds of display lists. It uses Oto, which lies under
// Ebitengine's audio, because that ends the game if the machine has no device.
type speaker struct {
	warn func(string)
	// newVoice is set when the first sound opens the device. It returns nil if there is none.
	newVoice func(io.Reader) voice
	clips    map[string]*clip
	playing  []playing
}

func (s *speaker) play(sounds []display.Sound) {
	s.playing = slices.DeleteFunc(s.playing, func(p playing) bool { return !p.loop && !p.IsPlaying() })
	for _, sound := range sounds {
		if sound.Stop {
			s.stop(sound.Path)
		} else if clip := s.clipOf(sound); clip.err == nil {
			s.start(sound, clip)
		}
	}
}

func (s *speaker) clipOf(sound display.Sound) *clip {
	if s.clips == nil {
		s.clips = map[string]*clip{}
	}
	if known := s.clips[sound.Path]; known != nil && known.isOf(sound.Data) {
		return known
	}
	made := newClip(sound.Data)
	if s.clips[sound.Path] = made; made.err != nil {
		s.warn(fmt.Sprintf("%q cannot be played: %v", sound.Path, made.err))
	}
	return made
}

func (s *speaker) start(sound display.Sound, clip *clip) {
	oldest, count := -1, 0
	for i, p := range slices.Backward(s.playing) {
		if p.path == sound.Path && p.loop == sound.Loop {
			oldest, count = i, count+1
		}
	}
	if sound.Loop && count > 0 && s.playing[oldest].clip == clip {
		s.playing[oldest].SetVolume(sound.Volume)
		return
	}
	if count >= mostOverlaps || sound.Loop && count > 0 {
		s.playing[oldest].Pause()
		s.playing = slices.Delete(s.playing, oldest, oldest+1)
	}
	if s.newVoice == nil {
		s.newVoice = openDevice(s.warn)
	}
	if v := s.newVoice(clip.stream(sound.Loop)); v != nil {
		v.SetVolume(sound.Volume)
		v.Play()
		s.playing = append(s.playing, playing{v, clip, sound.Path, sound.Loop})
	}
}

// stop silences one path, or all if it is empty.
func (s *speaker) stop(path string) {
	s.playing = slices.DeleteFunc(s.playing, func(p playing) bool {
		if path != "" && p.path != path {
			return false
		}
		p.Pause()
		return true
	})
}

func openDevice(warn func(string)) func(io.Reader) voice {
	device, _, err := oto.NewContext(&oto.NewContextOptions{
		SampleRate: sampleRate, ChannelCount: 2, Format: oto.FormatFloat32LE, BufferSize: 40 * time.Millisecond,
	})
	warned := false
	return func(samples io.Reader) voice {
		// The device opens in the background, so its failure may come at any time.
		if err == nil {
			err = device.Err()
		}
		if err == nil {
			return device.NewPlayer(samples)
		}
		if !warned {
			warned = true
			warn(fmt.Sprintf("playing without sound: %v", err))
		}
		return nil
	}
}
