package runtime

import (
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ncsrun/ncs/internal/tooling"
	"github.com/ncsrun/ncs/runtime/internal/replay"
	"github.com/ncsrun/ncs/runtime/internal/watch"
)

// Reload reads the script and its config again and swaps them in between
// ticks, keeping the world. It is all or nothing: after an error the old
// version runs on and no data has changed. New startups run before the next
// tick. It returns one phrase for each change.
func (r *Runtime) Reload() (changes []string, err error) {
	err = r.exclusively(func() error {
		next, _, err := r.load()
		if err == nil {
			changes, err = r.replace(next)
		}
		return err
	})
	return changes, err
}

func (r *Runtime) replace(next *version) ([]string, error) {
	old, modes := r.live, map[string]string{}
	for _, system := range old.schedule {
		if system.script != nil && system.times.Count > 0 {
			modes[system.name] = string(tooling.StatsOf(system.script).Mode)
		}
	}
	changes, err := r.commit(next)
	if err != nil {
		return nil, err
	}
	for _, system := range next.schedule {
		system.formerMode = modes[system.name]
	}
	r.record(replay.Entry{Action: replay.Reload, Source: &next.inputs.source}, nil)
	r.tellInspectorOfReload(old)
	changes = append(changes, settingChanges(old.settings, next.settings)...)
	for _, system := range old.schedule {
		if system.failure != "" && r.systemTimes[system.name] != nil {
			changes = append(changes, "resumed "+system.name)
		}
	}
	return changes, nil
}

// An attempt is the outcome of loading after a save: a version or an error.
type attempt struct {
	saved []string
	next  *version
	err   error
}

// applyReload commits a loaded version between ticks, and logs the outcome.
func (r *Runtime) applyReload(a attempt) {
	var changes []string
	if a.err == nil {
		changes, a.err = r.replace(a.next)
	}
	if a.err != nil {
		r.log(Message{Kind: ReloadFailed, Err: a.err})
		return
	}
	if len(changes) == 0 {
		changes = []string{"the new version is live"}
	}
	text := strings.Join(a.saved, ", ") + ": " + strings.Join(changes, "; ")
	r.log(Message{Kind: Reloaded, Text: strings.ReplaceAll(text, "\n", " ")})
}

// A reloader waits for saves and loads them on its own goroutine, so that the
// world pauses only for the commit, however slow the new top level is.
type reloader struct {
	runtime  *Runtime
	attempts chan attempt
	done     chan struct{}

	// What poll last saw of the running script's files, which grow when a function reads one.
	polled    *version
	fileCount int
	polledAt  time.Time

	mutex     sync.Mutex
	lateFiles []string
	lateSince time.Time
}

func startReloader(r *Runtime, paths []string, readAfter time.Time) *reloader {
	files := watch.NewFiles(r.options.FS)
	files.Add(paths, readAfter)
	l := &reloader{runtime: r, attempts: make(chan attempt), done: make(chan struct{}), polledAt: readAfter}
	go l.watch(watch.New(files))
	return l
}

// poll runs on the ticking goroutine, and never waits.
func (l *reloader) poll() {
	live := l.runtime.live
	if files := live.files; live != l.polled || len(files) != l.fileCount {
		l.polled, l.fileCount = live, len(files)
		l.mutex.Lock()
		if l.lateFiles == nil {
			l.lateSince = l.polledAt
		}
		l.lateFiles = slices.Clone(files)
		l.mutex.Unlock()
	}
	l.polledAt = time.Now()
	select {
	case saved := <-l.attempts:
		l.runtime.applyReload(saved)
	default:
	}
}

// settleTime is how long a failed load waits for the rest of a slow save before
// it is reported, and how soon a file that a function has read is watched.
const settleTime = 100 * time.Millisecond

func (l *reloader) watch(watcher *watch.Watcher) {
	defer close(l.done)
	defer watcher.Close()
	ctx := l.runtime.ctx
	var pending attempt
	for ctx.Err() == nil {
		l.mutex.Lock()
		late, since := l.lateFiles, l.lateSince
		l.lateFiles = nil
		l.mutex.Unlock()
		watcher.Add(late, since)

		if saved := watcher.Wait(ctx, settleTime); len(saved) > 0 {
			pending = l.load(watcher, saved)
			if pending.err != nil {
				continue
			}
		}
		if pending.saved == nil {
			continue
		}
		select {
		case l.attempts <- pending:
		case <-ctx.Done():
			if pending.next != nil {
				pending.next.script.Close()
			}
		}
		pending = attempt{}
	}
}

func (l *reloader) load(watcher *watch.Watcher, saved []string) attempt {
	began := time.Now()
	next, files, err := l.runtime.load()
	watcher.Distrust()
	watcher.Add(files, began)
	if err != nil {
		return attempt{saved: saved, err: err}
	}
	watcher.Keep(files)
	return attempt{saved: saved, next: next}
}
