package report

import (
	"regexp"
	"slices"
	"strings"
)

// page writes Markdown. It escapes all the text that it is given, so no name, path or message of the
// user's can turn into markup.
type page struct{ strings.Builder }

var (
	// markup has a meaning anywhere in a line; the last three alternatives would become links.
	markup = regexp.MustCompile("[\\\\`*_\\[\\]<>|&~#$]|@|://|www\\.")
	// blockStart has one at the start of a line.
	blockStart = regexp.MustCompile(`^(\d*)([-+.)])`)
)

func escape(text string) string {
	return markup.ReplaceAllStringFunc(Plain(text), func(found string) string {
		if found == "www." {
			return `www\.`
		}
		return `\` + found
	})
}

func escapeLine(text string) string { return blockStart.ReplaceAllString(escape(text), `$1\$2`) }

func (p *page) heading(level int, text string) {
	p.WriteString(strings.Repeat("#", level) + " " + escape(text) + "\n\n")
}

func (p *page) paragraph(text string) { p.WriteString(escapeLine(text) + "\n\n") }

func (p *page) callout(text string) { p.WriteString("> **" + escape(text) + "**\n\n") }

func (p *page) list(items []string) {
	for _, item := range items {
		p.WriteString("- " + escapeLine(item) + "\n")
	}
	p.WriteString("\n")
}

// table aligns its first textColumns to the left, and the numbers after them to the right. Short rows are
// filled with empty cells.
func (p *page) table(textColumns int, header []string, rows [][]string) {
	line := func(cells []string) {
		for _, cell := range slices.Concat(cells, make([]string, len(header)-len(cells))) {
			p.WriteString("| " + escape(cell) + " ")
		}
		p.WriteString("|\n")
	}
	line(header)
	p.WriteString(strings.Repeat("|---", textColumns) + strings.Repeat("|--:", len(header)-textColumns) + "|\n")
	for _, row := range rows {
		line(row)
	}
	p.WriteString("\n")
}
