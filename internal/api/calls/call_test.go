package calls

import "testing"

func TestASignatureGivesTheNameAndArity(t *testing.T) {
	for _, want := range []Call{
		{Signature: "ncs.count()", Name: "ncs.count"},
		{Signature: "ncs.input.down(key)", Name: "ncs.input.down", Parameters: 1},
		{Signature: "ncs.query{ Component, ..., key = value }", Name: "ncs.query", Parameters: 1},
		{Signature: "ncs.spawn_many(n, { value, ... }, fn)", Name: "ncs.spawn_many", Parameters: 3},
		{Signature: "ncs.spawn(...)", Name: "ncs.spawn", Variadic: true},
		{Signature: "ncs.add(e, ...)", Name: "ncs.add", Parameters: 1, Variadic: true},
		{Signature: "arena:count()", Name: "arena.count", Parameters: 1, Method: true},
		{Signature: "event:emit(fields, { delay = n })", Name: "event.emit", Parameters: 3, Method: true},
	} {
		got := Find(want.Name)
		if got == nil || got.Signature != want.Signature || got.Parameters != want.Parameters || got.Method != want.Method || got.Variadic != want.Variadic {
			t.Errorf("%s is %+v", want.Signature, got)
		}
	}
}
