package stdlib

import (
	"strings"
	"unsafe"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/argument"
	"github.com/ncsrun/ncs/internal/lua51/pattern"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// search is a pattern at work on a subject.
type search struct {
	pattern.Matcher
	limits     Limits
	l          *lua.LState // nil for a Frameless function
	anchored   bool
	start, end int // of the last match
}

func (b *Library) newSearch(l *lua.LState) *search {
	return b.beginSearch(l, argument.String(l, 1), argument.String(l, 2))
}

func (b *Library) beginSearch(l *lua.LState, subject, pattern string) *search {
	s := b.spareSearch
	if b.spareSearch = nil; s == nil {
		s = &search{limits: b.Limits}
	}
	s.Owner, s.l, s.Subject = s, l, subject
	s.Pattern, s.anchored = strings.CutPrefix(pattern, "^")
	return s
}

// endSearch keeps s for the next call.
func (b *Library) endSearch(s *search) { s.l, s.Subject, b.spareSearch = nil, "", s }

func (s *search) Fail(message string) {
	if s.l == nil {
		panic(decline{})
	}
	argument.Fail(s.l, "%s", message)
}

func (s *search) Poll() {
	if s.l == nil {
		panic(decline{})
	}
	s.limits.Poll()
}

// from finds the first match at or after a position.
func (s *search) from(position int) (found bool) {
	for s.start = position; s.start <= len(s.Subject); s.start++ {
		if s.end, found = s.At(s.start); found || s.anchored {
			break
		}
	}
	return found
}

// resumeAt steps over an empty match.
func (s *search) resumeAt() int { return max(s.end, s.start+1) }

// capture takes the whole match for the first capture of a pattern with none.
func (s *search) capture(i int) lua.LValue {
	if i == 0 && s.Captures() == 0 {
		return vm.String(s.Subject[s.start:s.end])
	}
	capture := s.Capture(i)
	if text, ok := capture.Text(s.Subject); ok {
		return vm.String(text)
	}
	return vm.Integer(capture.Start + 1)
}

func (s *search) pushCaptures(atLeast int) int {
	count := max(s.Captures(), atLeast)
	for i := range count {
		s.l.Push(s.capture(i))
	}
	return count
}

// startAt counts the place to search from, given as Lua does, from 0.
func startAt(position int, subject string) int {
	return min(max(absolute(position, subject)-1, 0), len(subject))
}

func isPlain(pattern string) bool { return !strings.ContainsAny(pattern, "^$*+?.([%-") }

func (b *Library) find(l *lua.LState) int {
	subject, wanted := argument.String(l, 1), argument.String(l, 2)
	start := startAt(argument.IntOr(l, 3, 1), subject)
	if lua.LVAsBool(l.Get(4)) || isPlain(wanted) {
		if offset := strings.Index(subject[start:], wanted); offset >= 0 {
			return argument.Return(l, vm.Integer(start+offset+1), vm.Integer(start+offset+len(wanted)))
		}
		return argument.Return(l, lua.LNil)
	}
	s := b.newSearch(l)
	defer b.endSearch(s)
	if s.from(start) {
		return argument.Return(l, vm.Integer(s.start+1), vm.Integer(s.end)) + s.pushCaptures(0)
	}
	return argument.Return(l, lua.LNil)
}

func (b *Library) match(l *lua.LState) int {
	s := b.newSearch(l)
	defer b.endSearch(s)
	if s.from(startAt(argument.IntOr(l, 3, 1), s.Subject)) {
		return s.pushCaptures(1)
	}
	return argument.Return(l, lua.LNil)
}

// matches is the iterator that string.gmatch returns, with its state.
type matches struct {
	lua.LFunction
	search
	position int
}

// matchesMark is where the empty list of upvalues of every such iterator points.
var matchesMark [1]*lua.Upvalue

func matchesOf(function *lua.LFunction) *matches {
	if unsafe.SliceData(function.Upvalues) != &matchesMark[0] {
		return nil
	}
	// Only matchAll sets the mark, on the first field of a matches.
	return (*matches)(unsafe.Pointer(function))
}

func (b *Library) matchAll(l *lua.LState) int {
	all := &matches{search: search{limits: b.Limits}}
	all.Owner, all.Subject, all.Pattern = &all.search, argument.String(l, 1), argument.String(l, 2)
	all.LFunction = lua.LFunction{IsG: true, Env: l.Env, GFunction: nextMatch, Upvalues: matchesMark[:0]}
	return argument.Return(l, &all.LFunction)
}

func nextMatch(l *lua.LState) int {
	all := matchesOf(vm.Current(l).Fn)
	if all.l = l; !all.from(all.position) {
		return 0
	}
	all.position = all.resumeAt()
	return all.pushCaptures(1)
}

func (b *Library) substitute(l *lua.LState) int {
	s, replacement := b.newSearch(l), l.Get(3)
	defer b.endSearch(s)
	most := argument.IntOr(l, 4, len(s.Subject)+1)
	template, isTemplate := argument.AsString(replacement)
	if kind := replacement.Type(); !isTemplate && kind != lua.LTFunction && kind != lua.LTTable {
		argument.Bad(l, 3, "string/function/table expected")
	}
	if isTemplate {
		replacement = lua.LNil
	}
	result := b.newBuffer()
	count := s.replace(most, &result, replacement, template)
	return argument.Return(l, result.value(), vm.Integer(count))
}

// replace uses the template if replacement is nil, and returns the number of matches.
func (s *search) replace(most int, result *buffer, replacement lua.LValue, template string) (count int) {
	if s.anchored {
		most = min(most, 1)
	}
	copied := 0
	for position := 0; count < most && s.from(position); position = s.resumeAt() {
		if s.l != nil {
			s.Poll()
		}
		result.add(s.Subject[copied:s.start])
		if replacement == lua.LNil {
			s.expand(template, result)
		} else {
			result.add(s.lookUp(replacement))
		}
		count, copied = count+1, s.end
	}
	result.add(s.Subject[copied:])
	return count
}

func (s *search) expand(template string, result *buffer) {
	for {
		before, after, found := strings.Cut(template, "%")
		result.add(before)
		switch {
		case !found:
			return
		case after == "":
			result.add("\x00") // 5.1 reads the C string's terminator
			return
		case after[0] == '0':
			result.add(s.Subject[s.start:s.end])
		case '1' <= after[0] && after[0] <= '9':
			text, _ := argument.AsString(s.capture(int(after[0] - '1')))
			result.add(text)
		default:
			result.add(after[:1])
		}
		template = after[1:]
	}
}

// lookUp asks a table or function what replaces the match.
func (s *search) lookUp(replacement lua.LValue) string {
	var value lua.LValue
	if replacement.Type() == lua.LTTable {
		value = vm.Index(s.l, replacement, s.capture(0))
	} else {
		s.l.Push(replacement)
		s.l.Call(s.pushCaptures(1), 1)
		value = s.l.Get(-1)
		s.l.Pop(1)
	}
	if lua.LVIsFalse(value) {
		return s.Subject[s.start:s.end]
	}
	text, ok := argument.AsString(value)
	if !ok {
		s.Fail("invalid replacement value (a " + value.Type().String() + ")")
	}
	return text
}
