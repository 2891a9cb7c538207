package runtime

import "github.com/ncsrun/ncs/luabind"

// Check reads the script's functions without running them. It finds misspelt
// fields, undefined globals, and file-level variables that a reload would reset.
func (r *Runtime) Check() []*ScriptError { return r.live.script.Check() }

// Explanation is how one system runs and what slows it.
type Explanation struct {
	System   string
	Position luabind.Position // zero for a Go system
	luabind.Explanation
}

// Explain describes each system, in running order.
func (r *Runtime) Explain() []Explanation {
	explanations := make([]Explanation, len(r.live.schedule))
	for i, system := range r.live.schedule {
		explanations[i] = Explanation{System: system.name, Explanation: luabind.Explanation{Mode: nativeMode}}
		if system.script != nil {
			explanations[i].Position, explanations[i].Explanation = system.script.Position, system.script.Explain()
		}
	}
	return explanations
}
