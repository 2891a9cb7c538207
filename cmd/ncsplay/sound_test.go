package main

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/ncsrun/ncs/display"
)

// wav has a tenth of a second of one sample, after a chunk of odd length.
func wav(coding, channels uint16, rate uint32, sample ...byte) []byte {
	format, _ := binary.Append(nil, binary.LittleEndian, struct {
		Coding, Channels     uint16
		Rate, BytesPerSecond uint32
		Block, Bits          uint16
	}{coding, channels, rate, 0, 0, uint16(8 * len(sample))})
	data := slices.Repeat(sample, int(channels)*int(rate)/10)
	return slices.Concat([]byte("RIFF\x00\x00\x00\x00WAVELIST\x01\x00\x00\x00x\x00fmt \x10\x00\x00\x00"), format, []byte("data\xff\xff\xff\xff"), data)
}

func TestEveryKindOfWAVSoundsTheSame(t *testing.T) {
	for name, file := range map[string][]byte{
		"8 bits": wav(1, 1, 11025, 0xc0), "16 bits": wav(1, 2, 44100, 0, 0x40), "24 bits": wav(1, 1, 48000, 0, 0, 0x40),
		"32 bits": wav(1, 6, 96000, 0, 0, 0, 0x40), "float": wav(3, 2, 48000, 0, 0, 0, 0x3f),
	} {
		c := newClip(file)
		if c.err != nil || math.Abs(float64(c.length)/frameBytes-sampleRate/10) > 5 {
			t.Fatalf("%s has %d bytes: %v", name, c.length, c.err)
		}
		looped, _ := io.ReadAll(io.LimitReader(c.stream(true), 3*c.length))
		if got := math.Float32frombits(binary.LittleEndian.Uint32(looped[c.length*5/2/4*4:])); math.Abs(float64(got)-0.5) > 0.02 {
			t.Errorf("%s gave %v", name, got)
		}
	}
	music := newClip(slices.Concat(wav(1, 1, 8000, 0xc0), slices.Repeat([]byte{0xc0}, 4*8000)))
	if looped, err := io.ReadAll(io.LimitReader(music.stream(true), 5*sampleRate*frameBytes)); err != nil || len(looped) != 5*sampleRate*frameBytes ||
		math.Abs(float64(math.Float32frombits(binary.LittleEndian.Uint32(looped[len(looped)-4:])))-0.5) > 0.02 {
		t.Errorf("a long loop gave %d bytes, or faded: %v", len(looped), err)
	}
	whole := wav(1, 2, 8000, 0, 0)
	for _, file := range [][]byte{wav(2, 1, 8000, 0), wav(1, 0, 8000, 0), wav(1, 1, 0, 0), []byte("OggS"), whole[:4], whole[:30], whole[:54]} {
		if newClip(file).err == nil {
			t.Errorf("%q was taken", file[:min(len(file), 60)])
		}
	}
}

type testVoice struct {
	volume float64
	on     bool
}

func (v *testVoice) Play()                    { v.on = true }
func (v *testVoice) Pause()                   { v.on = false }
func (v *testVoice) IsPlaying() bool          { return v.on }
func (v *testVoice) SetVolume(volume float64) { v.volume = volume }

func TestASpeakerFollowsItsOrders(t *testing.T) {
	var voices []*testVoice
	var warnings []string
	s := speaker{warn: func(text string) { warnings = append(warnings, text) }, newVoice: func(io.Reader) voice {
		voices = append(voices, new(testVoice))
		return voices[len(voices)-1]
	}}
	file := wav(1, 1, 48000, 0)
	hit, broken := display.Sound{Path: "hit", Data: file, Volume: 1}, display.Sound{Path: "broken", Data: []byte("RIFF")}
	for _, step := range []struct {
		sounds []display.Sound
		want   string // the number and the volume of each voice that is on
	}{
		{[]display.Sound{{Path: "music", Data: file, Volume: 1, Loop: true}, broken, broken}, "0=1"},
		{[]display.Sound{{Path: "music", Data: slices.Clone(file), Volume: 0.5, Loop: true}}, "0=0.5"},
		{[]display.Sound{{Path: "music", Data: wav(1, 1, 48000, 1), Volume: 0.5, Loop: true}}, "1=0.5"},
		{slices.Repeat([]display.Sound{hit}, 7), "1=0.5 3=1 4=1 5=1 6=1 7=1 8=1"},
		{[]display.Sound{{Path: "hit", Stop: true}}, "1=0.5"},
		{[]display.Sound{hit, {Stop: true}}, ""},
	} {
		s.play(step.sounds)
		var on []string
		for i, v := range voices {
			if v.on {
				on = append(on, fmt.Sprint(i, "=", v.volume))
			}
		}
		if got := strings.Join(on, " "); got != step.want || len(warnings) != 1 {
			t.Fatalf("got %q, want %q, with the warnings %q", got, step.want, warnings)
		}
	}
}

func TestEveryKeyOfScriptsCanBePressed(t *testing.T) {
	names := map[string]bool{}
	for _, name := range keyNames {
		names[name] = true
	}
	if want := 26 + 10 + 12 + 19 + 11; len(names) != want { // letters, digits, F keys, named keys, punctuation
		t.Errorf("%d keys have a name, want %d: %v", len(names), want, names)
	}
}
