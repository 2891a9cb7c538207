package vm

import lua "github.com/yuin/gopher-lua"

// WouldForget reports whether storing a value under key might reorganise t.
func WouldForget(t *lua.LTable, key lua.LValue) bool {
	_, isItem := itemIndex(key)
	storage := tableOf(t)
	return storage.annex() != nil || !isItem && len(storage.keys) > 2*storage.fields()+fewRemovedKeys
}

// Shorten drops the nils past length, which decide what # makes of holes.
func Shorten(t *lua.LTable, length int) { tableOf(t).shorten(length) }
