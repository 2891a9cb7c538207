package runtime

import "strings"

// Check reads the script's functions without running them. It finds misspelt
// fields, undefined globals, and file-level variables that a reload would reset.
func (r *Runtime) Check() []*ScriptError { return r.live.script.Check() }

// quickCheck is the most work that may delay a reload, about a tenth of a second.
// A check reads the whole source once for each system and test.
const quickCheck = 300_000

// mistakes is for someone who is editing a running game, and should hear of a
// slip at the save, not minutes later when an entity first reaches its line.
func (v *version) mistakes() (warnings []string) {
	size := 0
	for _, file := range v.tape.source.Files {
		if isMain := file.Name == ""; isMain || strings.HasSuffix(file.Name, ".lua") {
			size += len(file.Data)
		}
	}
	if size*(len(v.script.Systems())+len(v.script.Tests())) > quickCheck {
		return nil
	}
	for _, finding := range v.script.Check() {
		// A variable is worth a warning only when a reload has reset it, and the reload gives that.
		if !finding.Warning {
			warnings = append(warnings, finding.Error())
		}
	}
	return warnings
}
