package tiled

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"strconv"
	"strings"
)

// Properties is custom properties by name. A value is a string, a float64, a bool,
// Properties for a class, or []any for a list. A colour and a file are strings,
// and a reference to an object is its id.
type Properties map[string]any

func (p Properties) overriddenBy(later Properties) Properties {
	merged := Properties{}
	maps.Copy(merged, p)
	for name, value := range later {
		// A class lists only the members that were changed.
		inherited, wasClass := merged[name].(Properties)
		if members, isClass := value.(Properties); isClass && wasClass {
			value = inherited.overriddenBy(members)
		}
		merged[name] = value
	}
	return merged
}

type propertyElement struct {
	Name string `xml:"name,attr"`
	Type string `xml:"type,attr"`
	// XML has the value in an attribute, or as text if it has several lines.
	Attribute *string           `xml:"value,attr" json:"-"`
	Text      string            `xml:",chardata" json:"-"`
	Members   []propertyElement `xml:"properties>property" json:"-"`
	Items     []propertyElement `xml:"item" json:"-"`

	Value json.RawMessage `xml:"-"`
}

func readProperties(elements []propertyElement) (Properties, error) {
	properties := Properties{}
	for _, e := range elements {
		value, err := e.value()
		if err != nil {
			return nil, fmt.Errorf("property %.60q: %w", e.Name, err)
		}
		properties[e.Name] = value
	}
	return properties, nil
}

func (e *propertyElement) value() (value any, err error) {
	text := valueOr(e.Attribute, e.Text)
	switch {
	case e.Type == "list":
		return e.list()
	case e.Value != nil:
		err = json.Unmarshal(e.Value, &value)
		return classes(value), err
	case e.Type == "class":
		return readProperties(e.Members)
	case e.Type == "int" || e.Type == "float" || e.Type == "object":
		value, err = strconv.ParseFloat(cmp.Or(strings.TrimSpace(text), "0"), 64)
	case e.Type == "bool":
		value, err = strconv.ParseBool(cmp.Or(strings.TrimSpace(text), "false"))
	default:
		value = text
	}
	if err != nil {
		return nil, fmt.Errorf("%.40q is not of the type %s", text, e.Type)
	}
	return value, nil
}

func (e *propertyElement) list() (any, error) {
	if e.Value != nil {
		if err := json.Unmarshal(e.Value, &e.Items); err != nil {
			return nil, fmt.Errorf("the list is damaged: %s", explain(err))
		}
	}
	list := make([]any, len(e.Items))
	for i := range list {
		var err error
		if list[i], err = e.Items[i].value(); err != nil {
			return nil, err
		}
	}
	return list, nil
}

// classes turns JSON's objects into Properties.
func classes(value any) any {
	switch value := value.(type) {
	case map[string]any:
		for name, member := range value {
			value[name] = classes(member)
		}
		return Properties(value)
	case []any:
		for i, item := range value {
			value[i] = classes(item)
		}
	}
	return value
}
