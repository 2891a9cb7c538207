package ecs

import (
	"fmt"
	"reflect"
)

// AnyHandler tells a world how to treat the values in fields of kind Any,
// which are otherwise opaque to it. It is never given nil.
type AnyHandler interface {
	// Clone copies a value that several rows are about to hold.
	Clone(value any) any
	// Equal tells whether a redefinition has left a default as it was.
	Equal(a, b any) bool
	// Encode appends the value to buffer, for Save.
	Encode(buffer []byte, value any) ([]byte, error)
	// Decode undoes Encode, for Load. The data may be damaged, and is reused
	// after the call.
	Decode(data []byte) (any, error)
}

// SetAnyHandler sets the handler. Until then Any values are shared instead of
// cloned, and cannot be saved.
func (w *World) SetAnyHandler(handler AnyHandler) {
	if handler == nil {
		handler = sharedAny{}
	}
	w.anys = handler
}

func (w *World) cloneAny(value any) any {
	if value == nil {
		return nil
	}
	return w.anys.Clone(value)
}

type sharedAny struct{}

func (sharedAny) Clone(value any) any { return value }

func (sharedAny) Equal(a, b any) bool { return reflect.DeepEqual(a, b) }

func (sharedAny) Encode(_ []byte, value any) ([]byte, error) {
	return nil, fmt.Errorf("saving a %T needs an AnyHandler", value)
}

func (sharedAny) Decode([]byte) (any, error) {
	return nil, fmt.Errorf("loading a field of kind any needs an AnyHandler")
}
