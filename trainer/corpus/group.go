package corpus

import (
	"fmt"
	"regexp"
	"strings"
)

// groupField holds a record's group key unless Options.GroupBy says otherwise.
const groupField = "group"

// grouper carries out Options.GroupBy. At most one of field and pattern is set.
type grouper struct {
	field   string
	pattern *regexp.Regexp
	// hits counts the documents that were given a key.
	hits int
}

func newGrouper(groupBy string) (grouper, error) {
	if !strings.Contains(groupBy, "(") {
		return grouper{field: groupBy}, nil
	}
	pattern, err := regexp.Compile(groupBy)
	if err != nil {
		return grouper{}, fmt.Errorf("groupBy: %w", err)
	}
	if pattern.NumSubexp() == 0 {
		return grouper{}, fmt.Errorf("groupBy %q captures nothing; put the key's part of the id in parentheses", groupBy)
	}
	return grouper{pattern: pattern}, nil
}

func (g *grouper) assign(d *draft, r record) {
	switch {
	case g.pattern != nil:
		d.doc.Group = firstGroup(g.pattern, d.doc.ID)
	case g.field != "":
		d.doc.Group = d.scalar(r, g.field)
	default:
		return
	}
	if d.doc.Group == "" {
		d.note("documents without a groupBy key, which are cut one by one")
	} else {
		g.hits++
	}
}

func firstGroup(pattern *regexp.Regexp, id string) string {
	if match := pattern.FindStringSubmatch(id); match != nil {
		return match[1]
	}
	return ""
}
