package ecs

import (
	"fmt"
	"reflect"
	"strings"
	"unicode"
	"unsafe"
)

// binding maps the members of a Go struct to the columns of a component.
//
// Its uses of unsafe hold because a binding is only ever given pointers to the
// struct type whose offsets it took from reflect, each member has the element
// type of its column, and a Plan refuses to change that type.
type binding struct {
	goType  reflect.Type
	members []member
	fields  []Field // as the struct declares them, parallel to members
	// The members again: the float64 ones are copied by a loop with no calls.
	floats, others []member
	// words counts the members if the struct is nothing but float64 that are the
	// component's first fields, in order. Otherwise it is 0.
	words int
	whole bool // words is also the number of the component's fields
	world *World
	bases []unsafe.Pointer // words of them for each table
}

type member struct {
	offset uintptr
	field  int
	kind   Kind
}

func (m *member) read(source unsafe.Pointer) Datum {
	return readDatum(m.kind, unsafe.Add(source, m.offset))
}

func (b *binding) write(store *Store, row int, source unsafe.Pointer) {
	b.writeFloats(store, row, source)
	if len(b.others) > 0 {
		b.writeOthers(store, row, source)
	}
}

// writeFloats is small enough to be inlined.
func (b *binding) writeFloats(store *Store, row int, source unsafe.Pointer) {
	columns := store.columns
	for _, m := range b.floats {
		*(*uint64)(unsafe.Add(columns[m.field].data, row*8)) = *(*uint64)(unsafe.Add(source, m.offset))
	}
}

func (b *binding) writeOthers(store *Store, row int, source unsafe.Pointer) {
	for _, m := range b.others {
		datum := m.read(source)
		store.write(m.field, row, &datum)
	}
}

// resolve finds each member's column after the fields have been renumbered.
func (b *binding) resolve(c *Component) {
	b.floats, b.others = nil, nil
	for i := range b.members {
		m := &b.members[i]
		if m.field = findField(c.fields, b.fields[i].Name); m.kind == Float64 {
			b.floats = append(b.floats, *m)
		} else {
			b.others = append(b.others, *m)
		}
	}
	b.words, b.world = len(b.members), c.world
	for i, m := range b.members {
		if m.kind != Float64 || m.field != i || b.goType.Size() != uintptr(8*len(b.members)) {
			b.words = 0
		}
	}
	b.whole = b.words == len(c.fields)
}

// loadFloats and loadOthers copy a row into a struct. The first is small enough
// to be inlined.
func (b *binding) loadFloats(store *Store, row int, target unsafe.Pointer) {
	columns := store.columns
	for _, m := range b.floats {
		*(*uint64)(unsafe.Add(target, m.offset)) = *(*uint64)(unsafe.Add(columns[m.field].data, row*8))
	}
}

func (b *binding) loadOthers(store *Store, row int, target unsafe.Pointer) {
	for _, m := range b.others {
		c, element := &store.columns[m.field], unsafe.Add(target, m.offset)
		switch m.kind {
		case Ref:
			*(*Entity)(element) = store.table.world.Resolve(*(*Entity)(c.at(row)))
		case Any:
			value := c.get(row).Any
			if value == nil {
				value = store.table.world.cloneAny(store.component.fields[m.field].Default.Any)
			}
			*(*any)(element) = value
		default:
			c.copyElement(element, c.at(row))
		}
	}
}

func newBinding(goType reflect.Type) (*binding, error) {
	if goType.Kind() != reflect.Struct {
		return nil, fmt.Errorf("a component must be a struct, and %v is not", goType)
	}
	b := &binding{goType: goType}
	for goField := range goType.Fields() {
		tag := goField.Tag.Get("ecs")
		if tag == "-" || goField.Name == "_" {
			continue
		}
		field, err := fieldFor(goField, tag)
		if err != nil {
			return nil, fmt.Errorf("%v.%s: %w", goType, goField.Name, err)
		}
		b.fields = append(b.fields, field)
		b.members = append(b.members, member{offset: goField.Offset, kind: field.Kind})
	}
	return b, nil
}

func fieldFor(goField reflect.StructField, tag string) (Field, error) {
	var field Field
	for field.Kind < kindCount && !field.Kind.heldBy(goField.Type) {
		field.Kind++
	}
	if field.Kind == kindCount || field.Kind == Ref && goField.Type != reflect.TypeFor[Entity]() {
		return field, fmt.Errorf("a field cannot be a %v; use float64, float32, int32, uint8, bool, string, Entity or any",
			goField.Type)
	}
	options := strings.Split(tag, ",")
	if field.Name = options[0]; field.Name == "" {
		field.Name = snakeCase(goField.Name)
	}
	for _, option := range options[1:] {
		switch key, argument, _ := strings.Cut(option, "="); {
		case option == "cascade":
			field.Cascade = true
		case key == "enum" && field.Kind == Uint8 && argument != "":
			field.Kind, field.Names = Enum, strings.Split(argument, "|")
		default:
			return field, fmt.Errorf("the tag option %q is not cascade, or enum=a|b on a uint8", option)
		}
	}
	return field, nil
}

// snakeCase turns MaxHP into max_hp, and HPLeft into hp_left.
func snakeCase(name string) string {
	var out []rune
	letters := []rune(name)
	for i, letter := range letters {
		if i > 0 && unicode.IsUpper(letter) && letters[i-1] != '_' &&
			(!unicode.IsUpper(letters[i-1]) || i+1 < len(letters) && unicode.IsLower(letters[i+1])) {
			out = append(out, '_')
		}
		out = append(out, unicode.ToLower(letter))
	}
	return string(out)
}
