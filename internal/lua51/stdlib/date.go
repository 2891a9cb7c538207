package stdlib

import (
	"strconv"
	"strings"
	"time"

	"github.com/lestrrat-go/strftime"
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/argument"
	"github.com/ncsrun/ncs/internal/lua51/number"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

func date(l *lua.LState) int {
	format, universal := strings.CutPrefix(argument.StringOr(l, 1, "%c"), "!")
	moment := time.Now()
	if l.Get(2) != lua.LNil {
		moment = time.Unix(toInt64(argument.Number(l, 2)), 0)
	}
	if universal {
		moment = moment.In(time.FixedZone("GMT", 0))
	}
	if format == "*t" {
		return argument.Return(l, dateTable(l, moment))
	}
	// As in 5.1, each directive is formatted alone, and an unknown one stays as it is.
	var text strings.Builder
	for i := 0; i < len(format); i++ {
		if format[i] != '%' || i == len(format)-1 {
			text.WriteByte(format[i])
			continue
		}
		i++
		text.WriteString(formatDirective(format[i-1:i+1], moment))
	}
	return argument.Return(l, lua.LString(text.String()))
}

func formatDirective(directive string, moment time.Time) string {
	switch directive {
	case "%s":
		return strconv.FormatInt(moment.Unix(), 10)
	case "%P":
		return moment.Format("pm")
	}
	if text, err := strftime.Format(directive, moment); err == nil {
		return text
	}
	return directive
}

func dateTable(l *lua.LState, t time.Time) *lua.LTable {
	table := l.CreateTable(0, 9)
	values := []int{t.Second(), t.Minute(), t.Hour(), t.Day(), int(t.Month()), t.Year(), int(t.Weekday()) + 1, t.YearDay()}
	for i, key := range []string{"sec", "min", "hour", "day", "month", "year", "wday", "yday"} {
		table.RawSetString(key, vm.Integer(values[i]))
	}
	table.RawSetString("isdst", lua.LBool(t.IsDST()))
	return table
}

func timeOf(l *lua.LState) int {
	if l.Get(1) == lua.LNil {
		return returnNumber(l, float64(time.Now().Unix()))
	}
	const required = -1
	table := argument.Table(l, 1)
	field := func(key string, otherwise int) int {
		if x, ok := argument.AsNumber(l.GetField(table, key)); ok {
			return number.Int(x)
		}
		if otherwise == required {
			argument.Fail(l, "field '%s' missing in date table", key)
		}
		return otherwise
	}
	second, minute, hour := field("sec", 0), field("min", 0), field("hour", 12)
	day, month, year := field("day", required), field("month", required), field("year", required)
	moment := time.Date(year, time.Month(month), day, hour, minute, second, 0, time.Local)
	// A given isdst says which clock the fields are read on, whatever the season.
	if summer := l.GetField(table, "isdst"); summer != lua.LNil && lua.LVAsBool(summer) != moment.IsDST() {
		if moment.IsDST() {
			moment = moment.Add(time.Hour)
		} else {
			moment = moment.Add(-time.Hour)
		}
	}
	return returnNumber(l, float64(moment.Unix()))
}

func diffTime(l *lua.LState) int {
	later, earlier := toInt64(argument.Number(l, 1)), int64(0)
	if l.Get(2) != lua.LNil {
		earlier = toInt64(argument.Number(l, 2))
	}
	return returnNumber(l, float64(later-earlier))
}
