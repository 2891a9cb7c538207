package ecs

import (
	"fmt"
	"math"
	"slices"

	"github.com/ncsrun/ncs/internal/spell"
)

const maxEnumNames = 256

// Field describes one column of a component.
type Field struct {
	Name    string
	Kind    Kind
	Default Datum
	// Names lists the values of an Enum.
	Names []string
	// Cascade makes a Ref despawn its holder when its target is dead.
	Cascade bool
	// RenamedFrom is a former name, whose data a redefinition hands to this field.
	RenamedFrom string
}

// limit is the greatest Bits that the field can hold.
func (f *Field) limit() uint64 {
	switch f.Kind {
	case Bool:
		return 1
	case Enum:
		return uint64(len(f.Names) - 1)
	case String, Any:
		return 0
	default:
		return math.MaxUint64 >> f.Kind.spareBits()
	}
}

func (f *Field) validate() error {
	switch {
	case f.Name == "":
		return fmt.Errorf("a field needs a name")
	case f.Kind >= kindCount:
		return fmt.Errorf("field %q has the unknown type %v", f.Name, f.Kind)
	case f.Cascade && f.Kind != Ref:
		return fmt.Errorf("field %q is a %v, and only a ref can cascade", f.Name, f.Kind)
	case f.Kind == Enum && (len(f.Names) == 0 || len(f.Names) > maxEnumNames):
		return fmt.Errorf("enum field %q has %d names, and needs 1 to %d", f.Name, len(f.Names), maxEnumNames)
	case f.Kind != Enum && len(f.Names) > 0:
		return fmt.Errorf("field %q is a %v, and only an enum has names", f.Name, f.Kind)
	case f.Default.Bits > f.limit(), f.Kind == Ref && f.Default.Bits != 0:
		return fmt.Errorf("%v field %q cannot have the default %d", f.Kind, f.Name, f.Default.Bits)
	}
	for i, name := range f.Names {
		if slices.Contains(f.Names[:i], name) {
			return fmt.Errorf("enum field %q lists %q twice", f.Name, name)
		}
	}
	return nil
}

func findField(fields []Field, name string) int {
	for i := range fields {
		if fields[i].Name == name {
			return i
		}
	}
	return -1
}

func (c *Component) unknownField(name string) error {
	names := make([]string, c.declared)
	for i := range names {
		names[i] = c.fields[i].Name
	}
	return fmt.Errorf("component %q has no field %q%s", c.name, name, spell.Hint(name, names))
}
