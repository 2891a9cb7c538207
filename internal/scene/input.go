package scene

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/ncsrun/ncs/internal/spell"
)

// Input is the state of the keys, and the mouse's place in the world.
type Input struct {
	Down    Keys    `json:"down"`
	Pressed Keys    `json:"pressed"`
	X       float64 `json:"x"`
	Y       float64 `json:"y"`
}

// Key is a key or a mouse button.
type Key uint8

var keyNames = strings.Fields(`a b c d e f g h i j k l m n o p q r s t u v w x y z 0 1 2 3 4 5 6 7 8 9
	left right up down space enter escape tab backspace delete insert home end pageup pagedown
	shift ctrl alt meta mouse1 mouse2 mouse3 f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12 - = [ ] \ ; ' , . / ` + "`")

var keysByName = func() map[string]Key {
	keys := map[string]Key{}
	for i, name := range keyNames {
		keys[name] = Key(i)
	}
	for alias, name := range map[string]string{
		" ": "space", "return": "enter", "esc": "escape", "control": "ctrl",
		"lshift": "shift", "rshift": "shift", "lctrl": "ctrl", "rctrl": "ctrl", "lalt": "alt", "ralt": "alt",
	} {
		keys[alias] = keys[name]
	}
	return keys
}()

// ParseKey finds a key by its name, in any letter case. O(1).
func ParseKey(name string) (Key, error) {
	key, known := keysByName[strings.ToLower(name)]
	if !known {
		return 0, fmt.Errorf("there is no key %q%s", name, spell.Hint(name, keyNames))
	}
	return key, nil
}

// Keys is a set of keys. As JSON it is a list of their names.
type Keys [2]uint64

// Has reports whether the key is in the set.
func (k Keys) Has(key Key) bool { return k[key/64]>>(key%64)&1 != 0 }

// Set puts a key in the set or takes it out.
func (k *Keys) Set(key Key, in bool) {
	if k[key/64] &^= 1 << (key % 64); in {
		k[key/64] |= 1 << (key % 64)
	}
}

// Or returns the keys that are in either set.
func (k Keys) Or(other Keys) Keys { return Keys{k[0] | other[0], k[1] | other[1]} }

// Without returns the keys that are not in the other set.
func (k Keys) Without(other Keys) Keys { return Keys{k[0] &^ other[0], k[1] &^ other[1]} }

// MarshalJSON implements json.Marshaler.
func (k Keys) MarshalJSON() ([]byte, error) {
	names := []string{}
	for i, name := range keyNames {
		if k.Has(Key(i)) {
			names = append(names, name)
		}
	}
	return json.Marshal(names)
}

// UnmarshalJSON implements json.Unmarshaler.
func (k *Keys) UnmarshalJSON(data []byte) error {
	var names []string
	if err := json.Unmarshal(data, &names); err != nil {
		return err
	}
	*k = Keys{}
	for _, name := range names {
		key, err := ParseKey(name)
		if err != nil {
			return err
		}
		k.Set(key, true)
	}
	return nil
}
