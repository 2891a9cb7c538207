package pattern

// classEnd returns where the single-character item at p ends.
func (m *Matcher) classEnd(p int) int {
	switch m.Pattern[p] {
	case '%':
		if p+1 == len(m.Pattern) {
			m.Owner.Fail("malformed pattern (ends with '%')")
		}
		return p + 2
	case '[':
		return m.setEnd(p + 1)
	}
	return p + 1
}

// setEnd takes a set's first character as a member, even if it is ].
func (m *Matcher) setEnd(p int) int {
	if m.at(p) == '^' {
		p++
	}
	for {
		if p >= len(m.Pattern) {
			m.Owner.Fail("malformed pattern (missing ']')")
		}
		if m.Pattern[p] == '%' {
			p++
		}
		if p++; m.at(p) == ']' {
			return p + 1
		}
	}
}

// single reports whether the character at s matches the item from p to end.
func (m *Matcher) single(s, p, end int) bool {
	if s >= len(m.Subject) {
		return false
	}
	c := m.Subject[s]
	switch m.Pattern[p] {
	case '.':
		return true
	case '%':
		return inClass(c, m.Pattern[p+1])
	case '[':
		return inSet(c, m.Pattern[p+1:end-1])
	}
	return m.Pattern[p] == c
}

// inSet takes what stands between a set's brackets.
func inSet(c byte, set string) bool {
	member := set[0] != '^'
	if !member {
		set = set[1:]
	}
	for i := 0; i < len(set); i++ {
		var found bool
		switch {
		case set[i] == '%' && i+1 < len(set):
			i++
			found = inClass(c, set[i])
		case i+2 < len(set) && set[i+1] == '-':
			found = set[i] <= c && c <= set[i+2]
			i += 2
		default:
			found = set[i] == c
		}
		if found {
			return member
		}
	}
	return !member
}

// inClass follows the C locale. A capital letter names the complement.
func inClass(c, class byte) bool {
	const lowerCase = 0x20
	digit, letter := '0' <= c && c <= '9', 'a' <= c|lowerCase && c|lowerCase <= 'z'
	var found bool
	switch class | lowerCase {
	case 'a':
		found = letter
	case 'c':
		found = c < ' ' || c == 0x7f
	case 'd':
		found = digit
	case 'l':
		found = letter && c&lowerCase != 0
	case 'p':
		found = ' ' < c && c < 0x7f && !letter && !digit
	case 's':
		found = c == ' ' || '\t' <= c && c <= '\r'
	case 'u':
		found = letter && c&lowerCase == 0
	case 'w':
		found = letter || digit
	case 'x':
		found = digit || letter && c|lowerCase <= 'f'
	case 'z':
		found = c == 0
	default:
		return class == c
	}
	return found == (class&lowerCase != 0)
}
