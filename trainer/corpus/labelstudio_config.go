package corpus

import (
	"encoding/xml"
	"fmt"
	"strings"

	"eventsmith.dev/eventsmith/trainer/event"
)

// The names of the tags in the labelling config.
const (
	textTag     = "text"
	triggerTag  = "trigger"
	argumentTag = "argument"
	choiceTag   = "event"
)

// LabelStudioConfig gives the XML labelling config for a schema's tasks. A type that is not marked
// Triggerless is taken to have triggers.
func LabelStudioConfig(schema event.Schema) string {
	var triggered, triggerless []string
	for _, t := range schema.Types {
		if t.Triggered || !t.Triggerless {
			triggered = append(triggered, t.Name)
		}
		if t.Triggerless {
			triggerless = append(triggerless, t.Name)
		}
	}
	var config strings.Builder
	list := func(header, tag, attributes, item string, values []string) {
		if len(values) == 0 {
			return
		}
		if header != "" {
			fmt.Fprintf(&config, "  <Header value=%q/>\n", header)
		}
		fmt.Fprintf(&config, "  <%s%s>\n", tag, attributes)
		for _, value := range values {
			fmt.Fprintf(&config, `    <%s value="`, item)
			_ = xml.EscapeText(&config, []byte(value)) // a strings.Builder cannot fail
			config.WriteString("\"/>\n")
		}
		fmt.Fprintf(&config, "  </%s>\n", tag)
	}
	control := func(name string) string { return fmt.Sprintf(" name=%q toName=%q", name, textTag) }
	config.WriteString("<View>\n")
	list("", "Relations", "", "Relation", schema.Roles())
	list("Triggers", "Labels", control(triggerTag), "Label", triggered)
	list("Arguments", "Labels", control(argumentTag), "Label", schema.Roles())
	fmt.Fprintf(&config, "  <Text name=%q value=\"$text\"/>\n", textTag)
	list("Events without a trigger", "Choices", control(choiceTag)+` choice="multiple" showInline="true"`, "Choice", triggerless)
	config.WriteString("</View>\n")
	return config.String()
}
