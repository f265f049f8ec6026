package corpus

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// escapeCode stands for a character that a brat label or a file name cannot hold: _x0020_ is a space.
var escapeCode = regexp.MustCompile(`_x[0-9A-F]{4}_`)

func codeFor(r rune) string { return fmt.Sprintf("_x%04X_", r) }

// escaped replaces the characters that are unfit, and any underscore that could start a code.
func escaped(name string, unfit func(rune) bool) string {
	var out strings.Builder
	for i, r := range name {
		if unfit(r) || unicode.IsControl(r) || r == '_' && startsCode(name[i:]) {
			out.WriteString(codeFor(r))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// startsCode leaves out the closing underscore, which the next character's code might supply.
func startsCode(s string) bool { return len(s) >= 6 && escapeCode.MatchString(s[:6]+"_") }

func escapedLabel(name string) string {
	return escaped(name, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(":,|", r) })
}

// numberedRole names the nth argument in a role so that unnumbered gives the role back.
func numberedRole(role string, n int) string {
	name := escapedLabel(role)
	base := strings.TrimRight(name, "0123456789")
	if keepsNumber := distinctNumbered.MatchString(base); keepsNumber && n > 1 || !keepsNumber && base != name {
		last, size := utf8.DecodeLastRuneInString(name)
		name = name[:len(name)-size] + codeFor(last)
	}
	if n > 1 {
		name += strconv.Itoa(n)
	}
	return name
}

func unescaped(name string) string {
	if !strings.Contains(name, "_x") {
		return name
	}
	return escapeCode.ReplaceAllStringFunc(name, func(code string) string {
		r, _ := strconv.ParseUint(code[2:6], 16, 16) // the pattern allows only hex digits
		return string(rune(r))
	})
}
