// Package spell finds the name that a misspelt one was meant to be.
package spell

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Nearest returns the candidate closest to word, ignoring letter case, or ""
// when there are no candidates. Ties go to the first in alphabetical order.
func Nearest(word string, candidates []string) string {
	best, bestCost := "", 0
	for _, candidate := range candidates {
		c := cost(strings.ToLower(word), strings.ToLower(candidate))
		if best == "" || c < bestCost || c == bestCost && candidate < best {
			best, bestCost = candidate, c
		}
	}
	return best
}

// Hint returns ` (did you mean "x"?)` to append to a message, or "" when no
// candidate is close: about one slip for every three letters.
func Hint(word string, candidates []string) string {
	nearest := Nearest(word, candidates)
	length := utf8.RuneCountInString(word)
	if nearest == "" || cost(strings.ToLower(word), strings.ToLower(nearest)) > min(2*max(length/3, 1)+1, 2*length-1) {
		return ""
	}
	return fmt.Sprintf(" (did you mean %q?)", nearest)
}

// HintOrList is Hint for a short, fixed set of names, which it lists if none is close.
func HintOrList(word string, candidates []string) string {
	if hint := Hint(word, candidates); hint != "" || len(candidates) == 0 {
		return hint
	}
	return " (there are " + strings.Join(slices.Sorted(slices.Values(candidates)), ", ") + ")"
}

// cost is twice the edit distance, but makes two common slips cheap: swapping
// neighbouring letters, and leaving off one end of a long name.
func cost(word, candidate string) int {
	c := 2 * levenshtein.ComputeDistance(word, candidate)
	for i := 1; i < len(word) && len(word) == len(candidate); i++ {
		if word[:i-1]+word[i:i+1]+word[i-1:i]+word[i+1:] == candidate {
			return min(c, 1)
		}
	}
	if len(word) >= 3 && strings.Contains(candidate, word) {
		return min(c, 3)
	}
	return c
}
