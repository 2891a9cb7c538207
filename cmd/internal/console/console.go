// Package console shares a terminal between a script's output, messages and a
// status line that is redrawn in place. Off a terminal there is no status line
// and no colour.
package console

import (
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"
)

// Colour is an ANSI style.
type Colour string

// The styles in use.
const (
	Bold   Colour = "1"
	Faint  Colour = "2"
	Red    Colour = "1;31"
	Green  Colour = "32"
	Yellow Colour = "33"
)

// Palette paints text for one stream, or leaves it plain.
type Palette bool

// Paint returns text in a colour.
func (p Palette) Paint(colour Colour, text string) string {
	if !p || text == "" {
		return text
	}
	return "\x1b[" + string(colour) + "m" + text + "\x1b[0m"
}

// Console is safe for use by several goroutines. As an io.Writer it is standard output.
type Console struct {
	// Out and Err paint for standard output and standard error.
	Out, Err Palette

	stdout, stderr io.Writer
	shared         bool       // standard output is a terminal too
	width          func() int // nil when standard error is not a terminal

	mutex   sync.Mutex
	drawn   bool // the status line is on the screen
	midLine bool // the script has left the cursor inside a line
}

// New returns the console of this process.
func New() *Console {
	c := &Console{stdout: os.Stdout, stderr: os.Stderr, shared: understandsEscapes(os.Stdout)}
	if understandsEscapes(os.Stderr) {
		c.width = func() int {
			if width, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil && width > 0 {
				return width
			}
			return 80
		}
	}
	if os.Getenv("NO_COLOR") == "" {
		c.Out, c.Err = Palette(c.shared), c.width != nil
	}
	return c
}

func understandsEscapes(file *os.File) bool {
	return term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb" && enableEscapes(file)
}

// Interactive reports whether standard error is a terminal.
func (c *Console) Interactive() bool { return c.width != nil }

// Write writes to standard output.
func (c *Console) Write(text []byte) (int, error) {
	// A pipe may block for ever, and must not hold up messages while it does.
	if c.shared && len(text) > 0 {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		c.erase()
		c.midLine = text[len(text)-1] != '\n'
	}
	return c.stdout.Write(text)
}

// Say writes whole lines to standard error.
func (c *Console) Say(text string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.erase()
	if c.midLine && c.Interactive() {
		text, c.midLine = "\n"+text, false
	}
	fmt.Fprintln(c.stderr, text)
}

const redrawEvery = 100 * time.Millisecond

// ShowStatus redraws a line from status, on another goroutine, until the
// returned function is called. Work that is over at once never shows one.
func (c *Console) ShowStatus(status func() string) (hide func()) {
	if !c.Interactive() {
		return func() {}
	}
	stop, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		for ticker := time.Tick(redrawEvery); ; {
			select {
			case <-ticker:
				c.draw(status())
			case <-stop:
				c.draw("")
				return
			}
		}
	}()
	return sync.OnceFunc(func() { close(stop); <-stopped })
}

func (c *Console) draw(line string) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if line == "" || c.midLine {
		c.erase()
		return
	}
	// A line that wraps could not be erased.
	fmt.Fprintf(c.stderr, "\r%.*s\x1b[K", c.width()-1, line)
	c.drawn = true
}

func (c *Console) erase() {
	if c.drawn {
		fmt.Fprint(c.stderr, "\r\x1b[K")
		c.drawn = false
	}
}

// Bar draws how much of some work is done.
func Bar(done, total uint64) string {
	const width = 20
	share := min(float64(done)/float64(max(total, 1)), 1)
	filled := int(share * width)
	return fmt.Sprintf("%s%s %3d%%", strings.Repeat("█", filled), strings.Repeat("░", width-filled), int(share*100))
}
