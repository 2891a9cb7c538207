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

// run counts the characters from s on that match the item from p to end.
func (m *Matcher) run(s, p, end int) int {
	start := s
	if m.Pattern[p] == '%' {
		for class := m.Pattern[p+1]; s < len(m.Subject) && inClass(m.Subject[s], class); {
			s++
		}
		return s - start
	}
	for m.single(s, p, end) {
		s++
	}
	return s - start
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

// members has the characters of each class, by its letter. A capital letter names the complement.
var members = func() (sets [256]*[256]bool) {
	for _, class := range []byte("acdlpsuwxz") {
		set, complement := new([256]bool), new([256]bool)
		for c := range set {
			set[c] = belongs(byte(c), class)
			complement[c] = !set[c]
		}
		sets[class], sets[class&^lowerCase] = set, complement
	}
	return sets
}()

const lowerCase = 0x20

// inClass takes what is not the letter of a class for itself.
func inClass(c, class byte) bool {
	if set := members[class]; set != nil {
		return set[c]
	}
	return class == c
}

// belongs follows the C locale.
func belongs(c, class byte) bool {
	digit, letter := '0' <= c && c <= '9', 'a' <= c|lowerCase && c|lowerCase <= 'z'
	switch class {
	case 'a':
		return letter
	case 'c':
		return c < ' ' || c == 0x7f
	case 'd':
		return digit
	case 'l':
		return letter && c&lowerCase != 0
	case 'p':
		return ' ' < c && c < 0x7f && !letter && !digit
	case 's':
		return c == ' ' || '\t' <= c && c <= '\r'
	case 'u':
		return letter && c&lowerCase == 0
	case 'w':
		return letter || digit
	case 'x':
		return digit || letter && c|lowerCase <= 'f'
	}
	return c == 0
}
