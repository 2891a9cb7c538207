package sim

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/ecs"
	"github.com/ncsrun/ncs/internal/lua51"
	"github.com/ncsrun/ncs/internal/plain"
	"github.com/ncsrun/ncs/internal/spell"
)

// Field is one field of a component or event.
type Field struct {
	ecs.Field
	// Number is its position in the schema, and so its column in a store.
	Number int
	Schema *Schema

	names  []lua.LValue // Names, boxed once
	spaces []*Space     // those whose first component it belongs to
}

// String names it in messages. The field of a layer of cells has only its schema's name.
func (f *Field) String() string {
	if f.Name == "" {
		return f.Schema.Name
	}
	return f.Schema.Name + "." + f.Name
}

// Schema is the fields of a component or event.
type Schema struct {
	Declaration
	Fields []*Field

	byName map[string]*Field
}

// Add appends a field.
func (s *Schema) Add(definition ecs.Field) {
	field := &Field{Field: definition, Number: len(s.Fields), Schema: s}
	for _, name := range definition.Names {
		field.names = append(field.names, lua.LString(name))
	}
	if s.byName == nil {
		s.byName = map[string]*Field{}
	}
	s.Fields, s.byName[field.Name] = append(s.Fields, field), field
}

// Find returns the field of that name, or nil. O(1).
func (s *Schema) Find(name string) *Field {
	// For a few short names, the first letter settles it sooner than a hash.
	const few = 6
	if len(s.Fields) > few || name == "" {
		return s.byName[name]
	}
	for _, field := range s.Fields {
		if field.Name[0] == name[0] && len(field.Name) == len(name) && (len(name) == 1 || field.Name == name) {
			return field
		}
	}
	return nil
}

// Field is Find for a key from a script. The error gives the nearest spelling.
func (s *Schema) Field(key lua.LValue) (*Field, error) {
	if name, ok := key.(lua.LString); ok {
		if field := s.Find(string(name)); field != nil {
			return field, nil
		}
	}
	return nil, s.unknownField(key)
}

func (s *Schema) unknownField(key lua.LValue) error {
	names := s.FieldNames()
	switch {
	case len(names) == 0:
		return fmt.Errorf("%s has no field %s: it is declared without fields", s.Name, Show(key))
	case key.Type() != lua.LTString:
		return fmt.Errorf("%s has no field %s: its fields go by name (%s)", s.Name, Show(key), strings.Join(names, ", "))
	}
	return fmt.Errorf("%s has no field %s%s", s.Name, Show(key), spell.Hint(key.String(), names))
}

// FieldNames lists the names in order.
func (s *Schema) FieldNames() []string {
	names := make([]string, len(s.Fields))
	for i, field := range s.Fields {
		names[i] = field.Name
	}
	return names
}

func (s *Schema) definitions() []ecs.Field {
	fields := make([]ecs.Field, len(s.Fields))
	for i, field := range s.Fields {
		fields[i] = field.Field
	}
	return fields
}

// Assignments checks a table of fields by name and appends them to list. The
// world is nil at the top level.
func (s *Schema) Assignments(w *Simulation, table *lua.LTable, list []ecs.Assignment) ([]ecs.Assignment, error) {
	for key, value := range plain.Entries(table) {
		field, err := s.Field(key)
		if err != nil {
			return list, err
		}
		datum, err := field.Encode(w, value)
		if err != nil {
			return list, err
		}
		list = append(list, ecs.Assignment{Field: field.Number, Datum: datum})
	}
	return list, nil
}

// EncodeNumber is Encode for a number and a field of a numeric kind.
func (f *Field) EncodeNumber(x float64) (ecs.Datum, error) {
	if datum, fits := f.Kind.FromNumber(x); fits {
		return datum, nil
	}
	return ecs.Datum{}, f.misfit(lua.LNumber(x))
}

// Encode checks that the field can hold value. A table is copied. The world is
// nil at the top level.
func (f *Field) Encode(w *Simulation, value lua.LValue) (ecs.Datum, error) {
	if f.Kind == ecs.Ref {
		if lua.LVIsFalse(value) {
			return ecs.Datum{}, nil
		}
		e, err := w.Entity(value)
		if err != nil {
			return ecs.Datum{}, f.misfit(value)
		}
		return ecs.Datum{Bits: uint64(e)}, nil
	}
	switch value := value.(type) {
	case lua.LNumber:
		return f.EncodeNumber(float64(value))
	case lua.LBool:
		if f.Kind == ecs.Bool {
			return BoolDatum(bool(value)), nil
		}
	case lua.LString:
		if f.Kind == ecs.String {
			return ecs.Datum{Text: string(value)}, nil
		}
		if position := slices.Index(f.Names, string(value)); position >= 0 {
			return ecs.Datum{Bits: uint64(position)}, nil
		}
	case *lua.LTable:
		if f.Kind == ecs.Any {
			return TableDatum(w, value, f.String())
		}
	}
	return ecs.Datum{}, f.misfit(value)
}

// BoolDatum is what a boolean field holds.
func BoolDatum(b bool) ecs.Datum {
	if b {
		return ecs.Datum{Bits: 1}
	}
	return ecs.Datum{}
}

func (f *Field) misfit(value lua.LValue) error {
	if kind := FieldKinds[f.Kind]; f.Kind != ecs.Enum {
		if _, holdsAll := f.Kind.FromNumber(0.5); kind.Constructor != "" && !holdsAll {
			article := "a"
			if strings.HasPrefix(kind.Constructor, "i") {
				article = "an"
			}
			kind.Holds += fmt.Sprintf(" (it is %s %s)", article, kind.Constructor)
		}
		return fmt.Errorf("%s holds %s, not %s", f, kind.Holds, Show(value))
	}
	hint := ""
	if value.Type() == lua.LTString {
		hint = spell.Hint(value.String(), f.Names)
	}
	return fmt.Errorf(`%s holds one of "%s", not %s%s`, f, strings.Join(f.Names, `", "`), Show(value), hint)
}

// Decode returns a datum as scripts see it. A table is the one that the datum
// holds, and may be shared: only View and Record hand it to a script.
func (f *Field) Decode(w *Simulation, datum ecs.Datum) lua.LValue {
	switch f.Kind {
	case ecs.Bool:
		return lua.LBool(datum.Bits != 0)
	case ecs.Enum:
		if datum.Bits >= uint64(len(f.names)) {
			return lua.LNil // a Go system wrote it
		}
		return f.names[datum.Bits]
	case ecs.String:
		return lua.LString(datum.Text)
	case ecs.Ref:
		return w.EntityValue(w.Store.Resolve(ecs.Entity(datum.Bits)))
	case ecs.Any:
		return tableIn(&f.Field, datum.Any)
	default:
		return w.Number(f.Kind.Number(datum))
	}
}

// Show writes a value for a message.
func Show(value lua.LValue) string {
	const longest = 60
	switch value := value.(type) {
	case lua.LNumber:
		return lua51.FormatNumber(float64(value))
	case lua.LString:
		if len(value) > longest {
			return strconv.Quote(string(value[:longest])) + "..."
		}
		return strconv.Quote(string(value))
	case lua.LBool, *lua.LNilType:
		return value.String()
	}
	return plain.Describe(value)
}
