// Package pattern matches Lua 5.1 patterns by backtracking. The worst case is
// exponential, so a matcher lets its owner stop it.
package pattern

import "strings"

const (
	maxCaptures = 32
	// maxDepth bounds the recursion, which only the pattern's length can deepen.
	maxDepth     = 20000
	pollInterval = 1 << 14
	noMatch      = -1
)

// The lengths of captures that have none.
const (
	unfinished = -1
	position   = -2
)

// Owner hears from a matcher.
type Owner interface {
	// Poll is called every few thousand steps, and may panic.
	Poll()
	// Fail reports a malformed pattern, and must panic.
	Fail(message string)
}

// Capture is a captured piece of the subject, or a position in it.
type Capture struct{ Start, length int }

// Text returns the captured piece; ok is false for a position capture.
func (c Capture) Text(subject string) (text string, ok bool) {
	if c.length == position {
		return "", false
	}
	return subject[c.Start : c.Start+c.length], true
}

// Matcher matches one pattern against one subject. A leading ^ is an ordinary
// character here: anchoring is the caller's choice of where to try.
type Matcher struct {
	Owner            Owner
	Subject, Pattern string

	captures     []Capture // grows as far as level ever has
	level        int
	steps, depth int
}

// At tries a match that starts exactly at start, and returns its end.
func (m *Matcher) At(start int) (end int, ok bool) {
	m.level, m.depth = 0, 0
	end = m.match(start, 0)
	return end, end != noMatch
}

// Captures returns how many captures the last match made.
func (m *Matcher) Captures() int { return m.level }

// Capture returns capture i of the last match, counting from 0.
func (m *Matcher) Capture(i int) Capture {
	if i >= m.level {
		m.Owner.Fail("invalid capture index")
	}
	if m.captures[i].length == unfinished {
		m.Owner.Fail("unfinished capture")
	}
	return m.captures[i]
}

func (m *Matcher) spend(steps int) {
	if m.steps += steps; m.steps >= pollInterval {
		m.steps = 0
		m.Owner.Poll()
	}
}

// at returns a byte of the pattern, or 0 past its end.
func (m *Matcher) at(p int) byte { return byteAt(m.Pattern, p) }

func byteAt(text string, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return 0
}

// match matches the pattern from p at subject position s.
func (m *Matcher) match(s, p int) int {
	if m.depth++; m.depth > maxDepth {
		m.Owner.Fail("pattern too complex")
	}
	for s != noMatch && p < len(m.Pattern) {
		m.spend(1)
		s, p = m.step(s, p)
	}
	m.depth--
	return s
}

// step matches one item. An item that may backtrack matches all the rest too.
func (m *Matcher) step(s, p int) (nextS, nextP int) {
	done := len(m.Pattern)
	switch c, next := m.Pattern[p], m.at(p+1); {
	case c == '(' && next == ')':
		return m.open(s, p+2, position), done
	case c == '(':
		return m.open(s, p+1, unfinished), done
	case c == ')':
		return m.close(s, p+1), done
	case c == '$' && p+1 == done:
		return when(s == len(m.Subject), s), done
	case c == '%' && next == 'b':
		return m.balanced(s, p+2), p + 4
	case c == '%' && next == 'f':
		return m.frontier(s, p+2)
	case c == '%' && '0' <= next && next <= '9':
		return m.repeated(s, int(next)-'1'), p + 2
	}
	end := m.classEnd(p)
	switch m.at(end) {
	case '?':
		if m.single(s, p, end) {
			if matched := m.match(s+1, end+1); matched != noMatch {
				return matched, done
			}
		}
		return s, end + 1
	case '*':
		return m.longest(s, p, end, 0), done
	case '+':
		return m.longest(s, p, end, 1), done
	case '-':
		return m.shortest(s, p, end), done
	}
	return when(m.single(s, p, end), s+1), end
}

func when(matches bool, s int) int {
	if matches {
		return s
	}
	return noMatch
}

func (m *Matcher) longest(s, p, end, least int) int {
	count := m.run(s, p, end)
	if m.spend(count); end+1 == len(m.Pattern) {
		return when(count >= least, s+count)
	}
	for ; count >= least; count-- {
		if matched := m.match(s+count, end+1); matched != noMatch {
			return matched
		}
	}
	return noMatch
}

func (m *Matcher) shortest(s, p, end int) int {
	for ; ; s++ {
		if matched := m.match(s, end+1); matched != noMatch || !m.single(s, p, end) {
			return matched
		}
	}
}

func (m *Matcher) open(s, p, length int) int {
	if m.level == maxCaptures {
		m.Owner.Fail("too many captures")
	}
	m.captures = append(m.captures[:m.level], Capture{s, length})
	m.level++
	matched := m.match(s, p)
	if matched == noMatch {
		m.level--
	}
	return matched
}

func (m *Matcher) close(s, p int) int {
	i := m.level - 1
	for i >= 0 && m.captures[i].length != unfinished {
		i--
	}
	if i < 0 {
		m.Owner.Fail("invalid pattern capture")
	}
	m.captures[i].length = s - m.captures[i].Start
	matched := m.match(s, p)
	if matched == noMatch {
		m.captures[i].length = unfinished
	}
	return matched
}

// repeated matches the text of capture i again.
func (m *Matcher) repeated(s, i int) int {
	if i < 0 || i >= m.level || m.captures[i].length == unfinished {
		m.Owner.Fail("invalid capture index")
	}
	text, ok := m.captures[i].Text(m.Subject)
	m.spend(len(text))
	return when(ok && strings.HasPrefix(m.Subject[s:], text), s+len(text))
}

func (m *Matcher) balanced(s, p int) int {
	if p+2 > len(m.Pattern) {
		m.Owner.Fail("unbalanced pattern")
	}
	if s >= len(m.Subject) || m.Subject[s] != m.Pattern[p] {
		return noMatch
	}
	for open := 1; s+1 < len(m.Subject); {
		m.spend(1)
		switch s++; m.Subject[s] {
		case m.Pattern[p+1]:
			if open--; open == 0 {
				return s + 1
			}
		case m.Pattern[p]:
			open++
		}
	}
	return noMatch
}

func (m *Matcher) frontier(s, p int) (nextS, nextP int) {
	if m.at(p) != '[' {
		m.Owner.Fail("missing '[' after '%f' in pattern")
	}
	end := m.classEnd(p)
	set := m.Pattern[p+1 : end-1]
	return when(!inSet(byteAt(m.Subject, s-1), set) && inSet(byteAt(m.Subject, s), set), s), end
}
