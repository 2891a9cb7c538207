package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	goruntime "runtime"
	"sync"
	"syscall"
	"time"

	"github.com/ncsrun/ncs/cmd/internal/console"
)

const (
	// tickGrace is how long a tick may go on after Ctrl-C, so that the world is left whole.
	tickGrace = time.Second
	// stuckGrace is how long interrupted code may take to notice.
	stuckGrace = 3 * time.Second
	// echoGrace ignores a repeat of the first signal: `timeout` sends one to the process and one to its group.
	echoGrace = 200 * time.Millisecond

	exitInterrupted = 130
)

// interrupts turns Ctrl-C, SIGTERM and a closed terminal into ever firmer requests to stop:
// end after this tick, interrupt Lua, leave the process. A second signal leaves at once.
type interrupts struct {
	// afterTick ends at the first signal, and atOnce when the tick has had its grace.
	afterTick, atOnce context.Context
	// ticksEnded stops the countdown, so that the shutdowns may take their time.
	ticksEnded func()
}

func catchInterrupts(screen *console.Console) *interrupts {
	// With SIGPIPE caught, a closed pipe is an error from Write and not the end of the process.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	afterTick, askToStop := context.WithCancel(context.Background())
	atOnce, interrupt := context.WithCancel(context.Background())
	ticksEnded := make(chan struct{})

	go func() {
		<-signals
		askToStop()
		awaitStop(signals, ticksEnded, interrupt, screen)
		// Standard error may be the very thing that is stuck.
		time.AfterFunc(echoGrace, func() { os.Exit(exitInterrupted) })
		screen.Say("stopped at once, without finishing the shutdowns")
		os.Exit(exitInterrupted)
	}()
	return &interrupts{afterTick, atOnce, sync.OnceFunc(func() { close(ticksEnded) })}
}

// awaitStop follows the first signal. It returns only if the process must be ended by force.
func awaitStop(signals <-chan os.Signal, ticksEnded <-chan struct{}, interrupt func(), screen *console.Console) {
	select {
	case <-ticksEnded:
		// The ticks had ended already, so it is the shutdowns that should stop.
		ticksEnded = nil
	default:
	}
	first, late, stuck := time.Now(), time.After(tickGrace), time.After(tickGrace+stuckGrace)
	var slow <-chan time.Time
	for {
		select {
		case <-ticksEnded:
			ticksEnded, late, stuck, slow = nil, nil, nil, time.After(tickGrace)
		case <-slow:
			go screen.Say("still shutting down; Ctrl-C again stops at once")
		case <-late:
			interrupt()
		case <-stuck:
			return
		case <-signals:
			if time.Since(first) > echoGrace {
				return
			}
		}
	}
}

// readerLeft reports whether a write failed because its pipe was closed, as by `| head`.
func readerLeft(err error) bool {
	const windowsBrokenPipe, windowsPipeClosing = syscall.Errno(109), syscall.Errno(232)
	if goruntime.GOOS == "windows" {
		return errors.Is(err, windowsBrokenPipe) || errors.Is(err, windowsPipeClosing)
	}
	return errors.Is(err, syscall.EPIPE)
}
