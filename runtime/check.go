package runtime

// Check reads the script's functions without running them. It finds misspelt
// fields, undefined globals, and file-level variables that a reload would reset.
func (r *Runtime) Check() []*ScriptError { return r.live.script.Check() }

// mistakes is for someone who is editing a running game, and should hear of a
// slip at the save, not minutes later when an entity first reaches its line.
func (v *version) mistakes() (warnings []string) {
	for _, finding := range v.script.Check() {
		// A variable is worth a warning only when a reload has reset it, and the reload gives that.
		if !finding.Warning {
			warnings = append(warnings, finding.Error())
		}
	}
	return warnings
}
