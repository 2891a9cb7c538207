// Package watch tells when a set of files has been saved with new content.
//
// Editors save in place, by rename, or by deleting and writing again, and a
// watch on a file dies with the file. So folders are watched, any event means
// only "look again", and content decides. A slow poll covers what sends no
// events: network drives, folders that do not exist yet, an fs.FS.
package watch

import (
	"context"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// quiet is how long content must hold still to count as saved.
	quiet = 25 * time.Millisecond
	// halfSavedWait replaces quiet for a file that is missing, empty or open for
	// writing, since that is how a save looks when it is half done.
	halfSavedWait = time.Second
	poll          = 250 * time.Millisecond
)

// Watcher waits for changes to its Files. It belongs to one goroutine.
type Watcher struct {
	*Files
	notifier *fsnotify.Watcher // nil when there is only the poll
}

// New starts watching files, which may gain and lose members between waits.
func New(files *Files) *Watcher {
	w := &Watcher{Files: files}
	if files.fsys == nil {
		w.notifier, _ = fsnotify.NewWatcher() // The system may be out of watches; the poll then serves.
	}
	return w
}

// Close frees the system's watches.
func (w *Watcher) Close() {
	if w.notifier != nil {
		w.notifier.Close()
	}
}

// Wait returns, in order, the files whose content has changed since they were
// added or last returned. It returns none if ctx ends, or if no save has begun
// within limit.
func (w *Watcher) Wait(ctx context.Context, limit time.Duration) []string {
	var events <-chan fsnotify.Event
	var failures <-chan error
	if w.notifier != nil {
		events, failures = w.notifier.Events, w.notifier.Errors
	}
	for deadline := time.Now().Add(limit); ; {
		w.watchFolders()
		if changed := w.settle(ctx); len(changed) > 0 || !time.Now().Before(deadline) {
			return changed
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(min(poll, time.Until(deadline))):
		case <-failures: //nolint:errcheck // Events were lost, and looking again makes up for them.
		case <-events:
			// A busy neighbour, such as a log, must not cause a scan for each of its writes.
			for pause := time.After(quiet / 2); pause != nil; {
				select {
				case <-events:
				case <-pause:
					pause = nil
				}
			}
		}
	}
}

// settle waits for any save that is under way to end, and returns what changed.
func (w *Watcher) settle(ctx context.Context) []string {
	seen, stillSince := w.scan(), time.Now()
	for {
		changed := differences(w.known, seen)
		unfinished := slices.ContainsFunc(changed, func(path string) bool {
			return seen[path].content.size == 0 || w.fsys == nil && openForWriting(path)
		})
		if still := time.Since(stillSince); len(changed) == 0 || still >= halfSavedWait || still >= quiet && !unfinished {
			w.known = seen
			slices.Sort(changed)
			return changed
		}
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(quiet):
		}
		again := w.scan()
		if len(differences(seen, again)) > 0 {
			stillSince = time.Now()
		}
		seen = again
	}
}

// watchFolders watches the folder of each file and of each link's target. It
// runs before every scan, since a folder that is deleted loses its watch.
func (w *Watcher) watchFolders() {
	if w.notifier == nil {
		return
	}
	wanted := map[string]bool{}
	for path := range w.known {
		wanted[filepath.Dir(path)] = true
		if target, err := filepath.EvalSymlinks(path); err == nil {
			wanted[filepath.Dir(target)] = true
		}
	}
	// What cannot be watched is left to the poll.
	for _, folder := range w.notifier.WatchList() {
		if !wanted[folder] {
			_ = w.notifier.Remove(folder)
		}
		delete(wanted, folder)
	}
	for folder := range wanted {
		_ = w.notifier.Add(folder)
	}
}
