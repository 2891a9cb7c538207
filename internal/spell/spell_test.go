package spell

import "testing"

func TestNearest(t *testing.T) {
	names := []string{"with", "without", "width", "hot_capacity", "sorted", "every"}
	for word, want := range map[string]string{
		"sroted": "sorted", "withot": "without", "SORTED": "sorted", "capacity": "hot_capacity", "hot": "hot_capacity",
	} {
		if got := Nearest(word, names); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", word, got, want)
		}
	}
}

func TestHint(t *testing.T) {
	if got := Hint("xx", []string{"y", "x"}); got != ` (did you mean "x"?)` {
		t.Errorf("got %q", got)
	}
	for _, word := range []string{"sound", "z", "why", ""} {
		if got := Hint(word, []string{"count", "x", "y"}); got != "" {
			t.Errorf("%q got %s", word, got)
		}
	}
	if got := HintOrList("far", []string{"y", "x"}); got != " (there are x, y)" {
		t.Errorf("got %q", got)
	}
	if got := Hint("x", nil); got != "" {
		t.Errorf("got %q without candidates", got)
	}
}
