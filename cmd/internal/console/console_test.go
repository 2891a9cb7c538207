package console

import (
	"fmt"
	"strings"
	"testing"
)

func TestStatusLineGivesWayToOutputAndMessages(t *testing.T) {
	var screen strings.Builder
	c := &Console{stdout: &screen, stderr: &screen, shared: true, width: func() int { return 7 }}
	c.draw("tick 1 of 9")
	fmt.Fprint(c, "half")
	c.draw("tick 2")
	c.Say("warning")
	c.draw("tick 3")
	c.draw("")
	if want := "\rtick 1\x1b[K\r\x1b[Khalf\nwarning\n\rtick 3\x1b[K\r\x1b[K"; screen.String() != want {
		t.Errorf("got %q, want %q", screen.String(), want)
	}
}

func TestTable(t *testing.T) {
	got := Palette(false).Table("lrl", []string{"name", "time", ""}, [][]string{{"é", "1.5 µs", "x"}, {"longer", "2", ""}})
	if want := "name      time\né       1.5 µs  x\nlonger       2"; got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestBar(t *testing.T) {
	if got, want := Bar(1, 4), "█████░░░░░░░░░░░░░░░  25%"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
