package ecs

import "unsafe"

// binding maps the members of a Go struct to the columns of a component.
//
// Its uses of unsafe hold because a binding is only ever given pointers to the
// struct type whose offsets it took from reflect, each member has the element
// type of its column, and a Plan refuses to change that type.
type binding struct {
	members []member
	fields  []Field // as the struct declares them, parallel to members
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
	for i := range b.members {
		m := &b.members[i]
		if m.kind == Float64 {
			*(*uint64)(unsafe.Add(store.columns[m.field].data, row*8)) = *(*uint64)(unsafe.Add(source, m.offset))
		} else {
			datum := m.read(source)
			store.write(m.field, row, &datum)
		}
	}
}

// resolve finds each member's column after the fields have been renumbered.
func (b *binding) resolve(c *Component) {
	for i := range b.members {
		b.members[i].field = findField(c.fields, b.fields[i].Name)
	}
}
