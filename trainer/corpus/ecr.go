package corpus

import "eventsmith.dev/eventsmith/trainer/event"

// ecr is the format of the ECR-COVID-19 case reports.
var ecr = recordFormat{
	// A native record may have any one of these too. Two are enough, so that a misspelt third is named.
	matches: func(r record) bool {
		id, patient, relations := r.has("doc_id"), r.hasList("patient"), r.hasList("relations")
		return id && patient || id && relations || patient && relations
	},
	ids:    []string{"doc_id", "id"},
	text:   "text",
	labels: []string{"patient", "events", "relations"},
	read:   readECR,
}

// ecrPatient is the type given to a report's "patient" spans: one event without a trigger.
const ecrPatient = "Patient"

func readECR(d *draft, r record) {
	if patient := ecrArguments(d, d.open(r, "patient")); len(patient) > 0 {
		d.add(event.Event{Type: ecrPatient, Arguments: patient})
	}
	for _, field := range []string{"events", "relations"} {
		c := d.open(r, field)
		c.list(func(i int) {
			var e event.Event
			c.object(func(name string) {
				switch name {
				case "type":
					typ, span := c.labelledSpan()
					e.Type, e.Trigger = typ, new(d.mention(label{"trigger of", typ}, span))
				case "tuple":
					e.Arguments = ecrArguments(d, c)
				}
			})
			if e.Trigger == nil || e.Arguments == nil {
				d.fault(`/%s/%d needs both "type" and "tuple" in the ecr format; write "tuple": [] for no arguments`, field, i)
				return
			}
			d.add(e)
		})
	}
}

func ecrArguments(d *draft, c *cursor) []event.Argument {
	c.list(func(int) {
		role, span := c.labelledSpan()
		d.arguments = append(d.arguments, event.Argument{Role: role, Mention: d.mention(label{"argument", role}, span)})
	})
	return d.takeArguments()
}
