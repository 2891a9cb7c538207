package trace

import (
	"fmt"
	"regexp"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/rewrite"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// Attempt words the failure of an action on one operand of a site.
func Attempt(action string, site *rewrite.Site, operand int, typeName string) string {
	if site.Failure != "" {
		return site.Failure
	}
	if variable := site.Operand(operand); variable.Kind != "" {
		return fmt.Sprintf("attempt to %s %s '%s' (a %s value)", action, variable.Kind, variable.Name, typeName)
	}
	return fmt.Sprintf("attempt to %s a %s value", action, typeName)
}

var (
	indexFailure      = regexp.MustCompile(`^attempt to index a non-table object\((\w+)\)`)
	arithmeticFailure = regexp.MustCompile(`^cannot perform \w+ operation between (\w+) and`)
	lengthFailure     = regexp.MustCompile(`^attempt to get length of a (\w+) value$`)
	compareFailure    = regexp.MustCompile(`^attempt to compare (\w+) with (\w+)$`)
)

// Reword turns a message of gopher-lua's machine, without its position, into
// Lua 5.1's. The thread must be as the failure left it. Others pass unchanged.
func Reword(l *lua.LState, message string) string {
	frame := vm.Current(l)
	site := SiteOf(frame)
	if match := indexFailure.FindStringSubmatch(message); match != nil {
		return Attempt("index", site, 0, match[1])
	}
	// Numbers and strings have metamethods, so neither operand is one.
	if match := arithmeticFailure.FindStringSubmatch(message); match != nil {
		return Attempt("perform arithmetic on", site, 0, match[1])
	}
	if match := lengthFailure.FindStringSubmatch(message); match != nil {
		return Attempt("get length of", site, 0, match[1])
	}
	if match := compareFailure.FindStringSubmatch(message); match != nil && match[1] == match[2] {
		return "attempt to compare two " + match[1] + " values"
	}
	if message == "attempt to call a non-function object" && frame != nil {
		return callFailure(l, frame, site)
	}
	if table, ok := strings.CutPrefix(message, "too many recursions in "); ok {
		return "loop in " + table
	}
	return message
}

func callFailure(l *lua.LState, frame *vm.Frame, site *rewrite.Site) string {
	if frame.Calling() || frame.Operation() == lua.OP_TFORLOOP {
		return Attempt("call", site, len(site.Operands)-1, frame.Callee(l).Type().String())
	}
	return "attempt to call a value that is not a function"
}
