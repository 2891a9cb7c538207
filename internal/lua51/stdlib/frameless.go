package stdlib

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/number"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// longestFrameless bounds the text that a Frameless function copies without a check on memory.
const longestFrameless = 4096

// Scalar is an unboxed string or number.
type Scalar struct {
	Text     string
	Number   float64
	IsNumber bool
}

// Frameless is the usual cases of a library function, for generated code, to which
// a call frame would cost more than the work. It gives the first result. It
// declines by returning Go's nil, as it does whatever might fail or take long.
type Frameless func(b *Library, arguments []Scalar) lua.LValue

// FramelessFunctions have a string for their first argument, and are keyed by their standard names.
var FramelessFunctions = map[string]Frameless{
	"string.sub": quickSubstring, "string.format": quickFormat, "string.find": quickFind, "string.match": quickMatch,
	"string.lower": quickEdit(flipCase('A', 'Z')), "string.upper": quickEdit(flipCase('a', 'z')), "string.gsub": quickSubstitute,
}

// intOr returns argument i, counting from 0, as a whole number.
func intOr(arguments []Scalar, i, otherwise int) (n int, ok bool) {
	if i >= len(arguments) {
		return otherwise, true
	}
	return number.Int(arguments[i].Number), arguments[i].IsNumber
}

func quickSubstring(_ *Library, arguments []Scalar) lua.LValue {
	first, firstOK := intOr(arguments, 1, 0)
	last, lastOK := intOr(arguments, 2, -1)
	if len(arguments) < 2 || !firstOK || !lastOK {
		return nil
	}
	return vm.String(slice(arguments[0].Text, first, last))
}

func quickEdit(change func([]byte)) Frameless {
	return func(b *Library, arguments []Scalar) lua.LValue {
		if len(arguments[0].Text) > longestFrameless {
			return nil
		}
		return b.edited(arguments[0].Text, change)
	}
}

func quickFormat(b *Library, arguments []Scalar) lua.LValue {
	rest, result := arguments[0].Text, b.newBuffer()
	for arguments = arguments[1:]; len(result.bytes)+len(rest) <= longestFrameless; arguments = arguments[1:] {
		var found bool
		if rest, found = result.addUpToConversion(rest); !found {
			return result.value()
		}
		var c conversion
		var problem string
		if rest, problem = c.parse(rest); problem != "" || len(arguments) == 0 || len(arguments[0].Text) > longestFrameless {
			break
		}
		if given := arguments[0]; c.verb == 's' {
			if given.IsNumber {
				given.Text = number.Format(given.Number)
			}
			result.add(c.text(given.Text))
		} else if !given.IsNumber || !c.addNumber(&result, given.Number) {
			break
		}
	}
	return nil
}

// withSearch runs work on the subject and pattern in the first two arguments.
func (b *Library) withSearch(arguments []Scalar, work func(s *search) lua.LValue) lua.LValue {
	if len(arguments) < 2 || arguments[1].IsNumber || len(arguments[0].Text) > longestFrameless {
		return nil
	}
	s := b.beginSearch(nil, arguments[0].Text, arguments[1].Text)
	defer b.endSearch(s)
	defer recoverDecline()
	return work(s)
}

// decline is the panic of a search that would need a frame, to fail or to poll.
type decline struct{}

func recoverDecline() {
	if thrown := recover(); thrown != nil && thrown != (decline{}) {
		panic(thrown)
	}
}

// quickFind takes any fourth argument for true, as every string and number is.
func quickFind(b *Library, arguments []Scalar) lua.LValue {
	position, ok := intOr(arguments, 2, 1)
	if !ok {
		return nil
	}
	return b.withSearch(arguments, func(s *search) lua.LValue {
		start, wanted := startAt(position, s.Subject), arguments[1].Text
		if len(arguments) > 3 || isPlain(wanted) {
			if offset := strings.Index(s.Subject[start:], wanted); offset >= 0 {
				return vm.Integer(start + offset + 1)
			}
		} else if s.from(start) {
			s.firstCapture()
			return vm.Integer(s.start + 1)
		}
		return lua.LNil
	})
}

func quickMatch(b *Library, arguments []Scalar) lua.LValue {
	position, ok := intOr(arguments, 2, 1)
	if !ok {
		return nil
	}
	return b.withSearch(arguments, func(s *search) lua.LValue {
		if s.from(startAt(position, s.Subject)) {
			return s.firstCapture()
		}
		return lua.LNil
	})
}

func quickSubstitute(b *Library, arguments []Scalar) lua.LValue {
	const longestTemplate = 64 // so that the result is bounded too
	if len(arguments) != 3 || arguments[2].IsNumber || len(arguments[2].Text) > longestTemplate {
		return nil
	}
	return b.withSearch(arguments, func(s *search) lua.LValue {
		result := b.newBuffer()
		s.replace(len(s.Subject)+1, &result, lua.LNil, arguments[2].Text)
		return result.value()
	})
}

// firstCapture fails if any capture would.
func (s *search) firstCapture() lua.LValue {
	for i := range s.Captures() {
		s.Capture(i)
	}
	return s.capture(0)
}

// NextMatch is the Frameless form of a call of a function that string.gmatch made.
func NextMatch(iterator *lua.LFunction) lua.LValue {
	all := matchesOf(iterator)
	if all == nil {
		return nil
	}
	defer recoverDecline()
	if all.l = nil; !all.from(all.position) {
		return lua.LNil
	}
	first := all.firstCapture()
	all.position = all.resumeAt()
	return first
}

// IsMatchIterator reports whether string.gmatch made function.
func IsMatchIterator(function *lua.LFunction) bool { return matchesOf(function) != nil }
