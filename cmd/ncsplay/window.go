package main

import (
	"context"
	"errors"
	"fmt"
	"math"
	"sync"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"github.com/ncsrun/ncs/cmd/internal/play"
	"github.com/ncsrun/ncs/display"
	"github.com/ncsrun/ncs/runtime"
)

// The window's first size. The picture keeps this shape, as a camera's view does.
const firstWidth, firstHeight = 1024, 576

// A window is an ebiten.Game. The game ticks on a goroutine of its own, so that the
// window still answers while it is paused in the inspector, or busy.
type window struct {
	play.Session
	ctx context.Context
	// begin starts the ticks, once there is a window to show them.
	begin func()
	// A paced game takes one due before each tick, and gives one ticked after it.
	due, ticked chan struct{}
	ended       chan struct{}
	outcome     error // set before ended is closed

	speaker  speaker
	shownAt  time.Time
	painter  painter
	controls controls

	// mutex guards the rest. The game's goroutine writes the list while it holds it.
	mutex         sync.Mutex
	list          *display.List
	problems      []string
	width, height int
	tickRate      int
}

// show runs a session until it ends or its window is closed. Call it on the main goroutine.
func show(session play.Session) error {
	ctx, stop := context.WithCancel(session.Interrupted)
	defer stop()
	w := &window{
		Session: session, ctx: ctx, due: make(chan struct{}, 1), ticked: make(chan struct{}, 1), ended: make(chan struct{}),
		speaker: speaker{warn: session.Warn}, width: firstWidth, height: firstHeight, tickRate: session.Game.TickRate(),
	}
	began := false
	w.begin = sync.OnceFunc(func() { began = true; go w.tick() })
	ebiten.SetWindowTitle(session.Title)
	ebiten.SetWindowSize(firstWidth, firstHeight)
	ebiten.SetWindowResizingMode(ebiten.WindowResizingModeEnabled)
	err := ebiten.RunGame(w)
	if !began {
		return &runtime.InputError{Where: session.Title, Message: fmt.Sprintf("cannot open a window (ncsrun needs none): %v", err)}
	}
	stop()
	<-w.ended
	w.speaker.stop("")
	if err != nil {
		w.Warn("the window has failed: " + err.Error())
	}
	return w.outcome
}

// tick is the game's goroutine.
func (w *window) tick() {
	defer close(w.ended)
	w.outcome = w.Run(w.ctx, w.afterTick, func() {
		if time.Since(w.shownAt) > 100*time.Millisecond {
			w.publish()
		}
	})
}

func (w *window) afterTick() {
	// A game that runs flat out need not list more pictures than can be seen.
	if w.Paced || time.Since(w.shownAt) > 8*time.Millisecond {
		w.publish()
	}
	if w.Paced {
		signal(w.ticked)
		select {
		case <-w.due:
		case <-w.ctx.Done():
		}
	}
}

func signal(channel chan struct{}) {
	select {
	case channel <- struct{}{}:
	default:
	}
}

func (w *window) publish() {
	w.mutex.Lock()
	w.list, w.problems, w.tickRate = w.Game.Display(w.width, w.height), w.Game.Problems(), w.Game.TickRate()
	w.mutex.Unlock()
	w.speaker.play(w.list.Sounds)
	w.shownAt = time.Now()
}

// Update implements ebiten.Game. Ebitengine calls it once for each tick that is due.
func (w *window) Update() error {
	w.begin()
	select {
	case <-w.ended:
		return w.linger()
	case <-w.ticked: // one that came too late for the last call
	default:
	}
	w.mutex.Lock()
	if ebiten.SetTPS(w.tickRate); w.list != nil {
		w.controls.read(w.list.View, w.width, w.height)
	}
	w.mutex.Unlock()
	if err := w.Game.SetInput(w.controls.x, w.controls.y, w.controls.down...); err != nil || !w.Paced {
		return err
	}
	signal(w.due)
	select {
	case <-w.ticked:
	case <-w.ended:
	case <-time.After(50 * time.Millisecond):
	}
	return nil
}

// linger ends the window, unless it has to show why the game has ended: whoever
// started that with a click has no terminal to read.
func (w *window) linger() error {
	fault, inScript := errors.AsType[*runtime.ScriptError](w.outcome)
	if !w.Linger || !inScript || fault.ExitCode != nil || w.ctx.Err() != nil {
		return ebiten.Termination
	}
	w.speaker.stop("")
	w.problems = []string{"error: " + runtime.Describe(w.outcome) + "\n  the game has stopped"}
	return nil
}

// Draw implements ebiten.Game.
func (w *window) Draw(screen *ebiten.Image) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.painter.paint(screen, w.list, w.problems)
}

// Layout implements ebiten.Game. The picture has a pixel for each of the monitor's.
func (w *window) Layout(outerWidth, outerHeight int) (width, height int) {
	scale := min(float64(outerWidth)/firstWidth, float64(outerHeight)/firstHeight) * ebiten.Monitor().DeviceScaleFactor()
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.width, w.height = max(int(math.Round(firstWidth*scale)), 1), max(int(math.Round(firstHeight*scale)), 1)
	return w.width, w.height
}
