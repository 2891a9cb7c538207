// Package inspector serves a page and a JSON API for watching and steering a
// running game. See docs/inspector.md.
//
// The world belongs to the goroutine that ticks it, so a request becomes a job
// that this goroutine runs between ticks, in [Inspector.Wait]. A job copies what
// it needs and never touches the network: reading requests and writing replies
// is left to the server's goroutines, where a slow browser stalls only itself.
// Jobs that only read share a time budget, so that watching costs a tick little.
package inspector

import (
	"context"
	"io"
	"net/http"
	"time"

	"github.com/ncsrun/ncs/arena"
	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/report"
	"github.com/ncsrun/ncs/internal/scene"
	"github.com/ncsrun/ncs/runtime/internal/picture"
	"github.com/ncsrun/ncs/runtime/internal/replay"
)

// Game is what the inspector needs of a runtime. It is called only within Wait.
type Game interface {
	Script() string
	Tick() uint64
	TickRate() int
	Hash() string
	// World is replaced by a Restore or a Restart, and Lens by a reload too.
	World() *ecs.World
	Lens() scene.Lens
	Stage() *scene.Stage
	Arena(name string) *arena.Arena
	Systems() []report.System
	Startups() []report.System
	Explain(system string) Explanation
	Arenas() []report.Arena
	Settings() []Setting
	// Problems describes what is wrong until a file is saved: a failed reload, and all that is suspended.
	Problems() []string
	// Source is all that the running version of the script was loaded from.
	Source() *replay.Source

	// Ended reports whether the run is over, and no tick should be waited for.
	Ended() bool
	// TakeUpSaves reloads if a file has been saved. It does not wait.
	TakeUpSaves()
	// Rerun is a tick that takes up no saves.
	Rerun() error
	Snapshot(io.Writer) error
	Extras() Extras
	// Restore and Reload put a version in force, whatever has become of its files.
	Restore(*replay.Source, io.Reader) error
	Reload(*replay.Source) error
	// Restart also runs the startups.
	Restart() error
	// Configure edits config keys, as "params.units=5", drops the edits of others, and says what changed.
	Configure(set, unset []string) ([]string, error)
	// Controls returns those that the next tick will run under.
	Controls() Controls
	// WithHostInput adds to the page's input for one tick that of the host program.
	WithHostInput(scene.Input) scene.Input
	// Apply carries out a command and records it. A console line has results.
	Apply(Command) ([]string, error)
	// Describe writes an error with its source line.
	Describe(error) string
	// Replaying reports whether the run follows a recording, and takes no commands.
	Replaying() bool
}

// Command is a change from outside the script. One field is set.
type Command struct {
	Controls *Controls   `json:"controls,omitempty"`
	Edit     *scene.Edit `json:"edit,omitempty"`
	Console  string      `json:"console,omitempty"`
	Extras   *Extras     `json:"extras,omitempty"`
}

// Controls is what a tick depends on besides the world.
type Controls struct {
	Input scene.Input `json:"input"`
	// Off names the systems that are switched off.
	Off []string `json:"off,omitempty"`
}

// Extras is what a game's future depends on besides its snapshot and its script.
type Extras struct {
	Controls
	// LastInput is what the latest tick saw, and so what the console sees.
	LastInput scene.Input `json:"last_input"`
	// Suspended has the error of each suspended system, and under "" that of a failed startup.
	Suspended map[string]string `json:"suspended,omitempty"`
	// Queries has the positions of the top level's queries.
	Queries []ecs.Tick `json:"queries,omitempty"`
}

// Options configures an Inspector.
type Options struct {
	// Address is HOST:PORT. Without a host it is loopback; without a port, any that is free.
	Address string
	// RewindMemory bounds the snapshots that are kept, in bytes.
	RewindMemory int
	Journal      *Journal
}

// Inspector is one server, and the clock of the game that it shows.
type Inspector struct {
	game    Game
	journal *Journal
	access  access
	server  *http.Server

	reads, changes chan func()
	closed         chan struct{}
	input          inputBuffer

	// The rest belongs to the ticking goroutine.
	ctx        context.Context // that of the Wait under way
	clock      clock
	readBudget timeBudget
	run        *run // nil until the first Wait
	runs       runs
	builder    picture.Builder
	camera     picture.Camera
	detail     detail
	off        []string
	world      *ecs.World // that of the run, to notice when the game replaces it
	// source stands for the script in force. It is compared by identity, and outlasts rewinds.
	source    *replay.Source
	rerunning bool
	lacked    string // the variables that a rewind last warned of
	// revision grows with every change that is not a tick.
	revision int
	// released is when Wait last let a tick begin.
	released time.Time
}

// Open starts to listen. Requests are answered while Wait is being called.
func Open(game Game, options Options) (*Inspector, error) {
	i := &Inspector{
		game: game, source: game.Source(), journal: options.Journal, clock: clock{speed: 1}, runs: runs{budget: options.RewindMemory},
		reads: make(chan func()), changes: make(chan func()), closed: make(chan struct{}),
	}
	listener, err := i.access.listen(options.Address)
	if err != nil {
		return nil, err
	}
	game.Stage().Inspected = true
	i.server = &http.Server{
		Handler: i.access.protect(i.routes()), MaxHeaderBytes: 32 << 10,
		ReadTimeout: clientTimeout, IdleTimeout: 2 * clientTimeout,
	}
	go func() { _ = i.server.Serve(listener) }() // It ends only with Close.
	return i, nil
}

// URL is the page's address, with the token.
func (i *Inspector) URL() string { return i.access.url }

// Public reports whether other machines can connect.
func (i *Inspector) Public() bool { return i.access.public }

// Close ends the server. Replies that are on their way get a moment to leave.
func (i *Inspector) Close() {
	close(i.closed)
	ctx, cancel := context.WithTimeout(context.Background(), 100*time.Millisecond)
	defer cancel()
	if i.server.Shutdown(ctx) != nil {
		_ = i.server.Close() // The run is over either way.
	}
}
