package runtime

// Check reads the script's functions without running them. It finds misspelt
// fields, undefined globals, and file-level variables that a reload would reset.
func (r *Runtime) Check() []*ScriptError { return r.live.script.Check() }

// mistakes lists misspelt fields and undefined globals as warnings. A watched run
// shows them at the save, not minutes later when an entity first reaches the line.
func (v *version) mistakes() (warnings []string) {
	for _, mistake := range v.tools.Mistakes() {
		warnings = append(warnings, mistake.Error())
	}
	return warnings
}
