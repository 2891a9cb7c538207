package schedule

import (
	"errors"
	"slices"
	"testing"
)

func TestTheFirstDeclaredThatWaitsForNoOtherRunsNext(t *testing.T) {
	got, err := Order([]Entry{{Name: "a", After: []string{"c", "c"}}, {Name: "b"}, {Name: "c"}, {Name: "d"}, {Name: "e", Before: []string{"b"}}})
	if want := []int{2, 0, 3, 4, 1}; err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestErrors(t *testing.T) {
	for want, entries := range map[Error][]Entry{
		{1, `before and after form a cycle: "b" waits for "c" waits for "b"`}: {
			{Name: "a", After: []string{"b"}}, {Name: "b", After: []string{"c"}, Before: []string{"c"}}, {Name: "c"},
		},
		{0, `before and after form a cycle: "a" waits for "a"`}: {{Name: "a", After: []string{"a"}}},
		{1, `system "b" is to run before the unknown system "mvoe" (did you mean "move"?)`}: {
			{Name: "move"}, {Name: "b", Before: []string{"mvoe"}},
		},
		{0, `there are two systems named "a"`}: {{Name: "a"}, {Name: "a"}},
	} {
		var got *Error
		if _, err := Order(entries); !errors.As(err, &got) || *got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
