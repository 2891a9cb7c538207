package ecs

import (
	"fmt"
	"reflect"
	"slices"
	"unsafe"
)

// Option adjusts Register.
type Option func(*options)

type options struct {
	name     string
	sparse   bool
	defaults any
}

// WithName names the component, instead of after its Go type.
func WithName(name string) Option { return func(o *options) { o.name = name } }

// WithSparseStorage sets Definition.Sparse.
func WithSparseStorage() Option { return func(o *options) { o.sparse = true } }

// WithDefaults gives the fields defaults other than zero, as a value of the
// struct being registered.
func WithDefaults(defaults any) Option { return func(o *options) { o.defaults = defaults } }

// Register makes a struct a component, with one column for each member. A
// member may be a float64, float32, int32, uint8, bool, string, Entity or any,
// or a type defined as one of the first six. Its field is named in snake case,
// unless a tag says otherwise:
//
//	type Unit struct {
//		MaxHP  int32                           // max_hp
//		Speed  float64 `ecs:"pace"`            // another name
//		State  uint8   `ecs:",enum=idle|walk"` // an enum
//		Leader Entity  `ecs:",cascade"`        // despawned with its leader
//		cache  []byte  `ecs:"-"`               // not stored
//	}
//
// If the world already has a component of that name, from a script or from Load,
// the struct becomes a view of it. Fields match by name and must agree in kind;
// those the struct lacks stay, and those the component lacks are added.
func Register[T any](w *World, opts ...Option) (*Typed[T], error) {
	b, err := newBinding(reflect.TypeFor[T]())
	if err != nil {
		return nil, err
	}
	o := options{name: b.goType.Name()}
	for _, option := range opts {
		option(&o)
	}
	if o.defaults != nil {
		defaults, ok := o.defaults.(T)
		if !ok {
			return nil, fmt.Errorf("the defaults of %v are a %T", b.goType, o.defaults)
		}
		for i := range b.members {
			// defaults is a T, which is what the binding describes.
			b.fields[i].Default = b.members[i].read(unsafe.Pointer(&defaults))
		}
	}
	definition, err := b.definition(w.Component(o.name), o)
	if err != nil {
		return nil, err
	}
	c, err := w.defineOne(definition)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(c.bindings, func(other *binding) bool { return other.goType == b.goType }); i >= 0 {
		return &Typed[T]{c, c.bindings[i]}, nil
	}
	b.resolve(c)
	c.bindings = append(c.bindings, b)
	c.publishAll()
	return &Typed[T]{c, b}, nil
}

// MustRegister is Register for start-up code: it panics on an error.
func MustRegister[T any](w *World, opts ...Option) *Typed[T] { return must(Register[T](w, opts...)) }

// definition merges the struct's fields into those of an existing component.
func (b *binding) definition(existing *Component, o options) (Definition, error) {
	definition := Definition{Name: o.name, Sparse: o.sparse, Fields: b.fields}
	if err := definition.validate(); err != nil || existing == nil {
		return definition, err
	}
	definition.Sparse = o.sparse || existing.sparse
	definition.Fields = slices.Clone(existing.Fields())
	for _, field := range b.fields {
		number := findField(definition.Fields, field.Name)
		if number < 0 {
			definition.Fields = append(definition.Fields, field)
			continue
		}
		shared := &definition.Fields[number]
		if err := field.accepts(shared); err != nil {
			return definition, fmt.Errorf("component %q: %w", o.name, err)
		}
		shared.Cascade = shared.Cascade || field.Cascade
		if o.defaults != nil {
			shared.Default = field.Default
		}
	}
	return definition, nil
}
