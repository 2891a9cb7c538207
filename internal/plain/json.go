package plain

import (
	"encoding/json"
	"math"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// AppendJSON writes the plain part of value for people to read. What JSON cannot
// say becomes a string: "inf", "-inf", "nan", and "<shown above>" for a table
// met again.
func AppendJSON(text []byte, value lua.LValue) []byte {
	writer := jsonWriter{text: text}
	writer.value(value, 0)
	return writer.text
}

type jsonWriter struct {
	text []byte
	seen map[*lua.LTable]bool
}

func (j *jsonWriter) quote(text string) {
	// Names and enums, which are most of a dump, need no escapes.
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == '"' || r == '\\' }) {
		j.text = append(append(append(j.text, '"'), text...), '"')
		return
	}
	quoted, _ := json.Marshal(text) // any string can be marshalled
	j.text = append(j.text, quoted...)
}

func (j *jsonWriter) value(value lua.LValue, depth int) {
	switch value := value.(type) {
	case lua.LBool:
		j.text = append(j.text, value.String()...)
	case lua.LString:
		j.quote(string(value))
	case lua.LNumber:
		j.number(Number(float64(value)))
	case *lua.LTable:
		j.table(value, depth)
	default:
		j.text = append(j.text, "null"...)
	}
}

func (j *jsonWriter) number(x float64) {
	switch {
	case math.IsNaN(x):
		j.quote("nan")
	case math.IsInf(x, 1):
		j.quote("inf")
	case math.IsInf(x, -1):
		j.quote("-inf")
	case x == math.Trunc(x) && math.Abs(x) < 1<<53:
		j.text = strconv.AppendInt(j.text, int64(x), 10)
	case x == math.Trunc(x) && math.Abs(x) < 1e21:
		j.text = strconv.AppendFloat(j.text, x, 'f', 0, 64)
	default:
		j.text = strconv.AppendFloat(j.text, x, 'g', -1, 64)
	}
}

func (j *jsonWriter) table(table *lua.LTable, depth int) {
	switch {
	case j.seen[table]:
		j.quote("<shown above>")
		return
	case depth > deepest:
		j.quote("<nested too deeply>")
		return
	case j.seen == nil:
		j.seen = map[*lua.LTable]bool{}
	}
	j.seen[table] = true
	entries, brackets := sorted(table), "{}"
	if isList(entries) {
		brackets = "[]"
	}
	j.text = append(j.text, brackets[0])
	for i, entry := range entries {
		if i > 0 {
			j.text = append(j.text, ',')
		}
		if brackets == "{}" {
			j.quote(keyText(entry.key))
			j.text = append(j.text, ':')
		}
		j.value(entry.value, depth+1)
	}
	j.text = append(j.text, brackets[1])
}

// keyText names a key where only strings can be keys.
func keyText(key lua.LValue) string {
	if key.Type() == lua.LTTable {
		return "<a table>"
	}
	return key.String()
}
