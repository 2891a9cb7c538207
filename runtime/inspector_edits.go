package runtime

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ncsrun/ncs/runtime/internal/config"
	"github.com/ncsrun/ncs/runtime/internal/inspector"
)

// Configure reloads the running source with other edits. They beat every other
// source of a setting, in later reloads too.
func (g inspectorGame) Configure(set, unset []string) (changes []string, err error) {
	inputs := g.inputLogOf(g.live.inputs.source)
	edits := slices.Clone(inputs.source.Edits)
	for _, key := range unset {
		at := slices.IndexFunc(edits, func(edit string) bool { return strings.HasPrefix(edit, key+"=") || g.live.decidedBy(edit) == key })
		if at < 0 {
			return nil, fmt.Errorf("there is no edit of %.100q to drop", key)
		}
		edits = slices.Delete(edits, at, at+1)
	}
	for _, assignment := range set {
		key, _, _ := strings.Cut(assignment, "=")
		edits = append(slices.DeleteFunc(edits, func(edit string) bool { return strings.HasPrefix(edit, key+"=") }), assignment)
	}
	inputs.source.Edits, inputs.newEdits = edits, len(set)
	return g.reloadFrom(inputs)
}

// decidedBy returns the key whose value an edit gives, however the edit spells it, or "".
func (v *version) decidedBy(edit string) string {
	for _, setting := range v.settings {
		if setting.Source == config.PlaceOfEdit(edit) {
			return setting.Key
		}
	}
	return ""
}

// overridden returns, for each edited key, what it would be without edits. That
// is nil if it would have no valid value.
func (r *Runtime) overridden(v *version) map[string]*inspector.Origin {
	source, origins := v.inputs.source, map[string]*inspector.Origin{}
	for _, edit := range source.Edits {
		origins[v.decidedBy(edit)] = nil
	}
	if len(origins) == 0 {
		return nil
	}
	source.Edits = nil
	unedited, err := r.inputLogOf(source).loadConfig(&r.options)
	if err != nil {
		return origins
	}
	settings, _ := unedited.Effective(declarationsOf(v.tools)) // Dropping the edit will give the error.
	for _, setting := range settings {
		if _, edited := origins[setting.Key]; edited {
			origins[setting.Key] = &inspector.Origin{Value: formatSetting(setting.Value), Source: setting.Source}
		}
	}
	return origins
}

func (g inspectorGame) Settings() (settings []inspector.Setting) {
	overridden := g.overridden(g.live)
	for _, setting := range g.Runtime.Settings() {
		origin, edited := overridden[setting.Key]
		settings = append(settings, inspector.Setting{
			Key: setting.Key, Origin: inspector.Origin{Value: setting.Value, Source: setting.Source}, Edited: edited, Overrides: origin,
		})
	}
	return settings
}

// warnOfOverriding is for a save that has changed a setting to no effect.
func (r *Runtime) warnOfOverriding(old *version) {
	before := r.overridden(old)
	for _, setting := range (inspectorGame{r}).Settings() {
		if was, now := before[setting.Key], setting.Overrides; was != nil && now != nil && now.Value != was.Value && now.Value != setting.Value {
			r.log(Message{Kind: Warning, Text: fmt.Sprintf("%s: %s is now %s here, but stays %s until the edit made in the inspector is dropped",
				now.Source, setting.Key, now.Value, setting.Value)})
		}
	}
}
