package main

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// onTerminal runs the command on a new pseudo-terminal, and returns all that it drew.
func (p *project) onTerminal(args ...string) string {
	screen, err := os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		p.Skip("there are no pseudo-terminals here:", err)
	}
	defer screen.Close()
	p.must(unix.IoctlSetPointerInt(int(screen.Fd()), unix.TIOCSPTLCK, 0))
	number, err := unix.IoctlGetInt(int(screen.Fd()), unix.TIOCGPTN)
	p.must(err)
	terminal, err := os.OpenFile(fmt.Sprint("/dev/pts/", number), os.O_RDWR|unix.O_NOCTTY, 0)
	p.must(err)
	command := p.command(binary, args...)
	command.Stdout, command.Stderr = terminal, terminal
	p.must(command.Start())
	terminal.Close()
	drawn, _ := io.ReadAll(screen) // The end comes as an error.
	p.must(command.Wait())
	return string(drawn)
}

func TestTerminalGetsProgressAndColour(t *testing.T) {
	t.Parallel()
	p := newProject(t, "game.lua", movers)
	args := []string{"game.lua", "--ticks", "40", "--realtime"}
	p.environ = []string{"TERM=xterm"}
	contains(t, p.onTerminal(args...), "░", "% ", "100 entities", "\r\x1b[K", "\x1b[1msystem")
	p.environ = append(p.environ, "NO_COLOR=1")
	if drawn := p.onTerminal(args...); !strings.Contains(drawn, "100 entities") || strings.Contains(drawn, "\x1b[0m") {
		t.Errorf("with NO_COLOR: %q", drawn)
	}
	if piped := p.run(args...).exits(0); strings.ContainsAny(piped.stderr, "\x1b\r") {
		t.Errorf("off a terminal: %q", piped.stderr)
	}
}
