// Package redact takes credentials and corpus text out of what is logged or shown.
package redact

import (
	"io"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
)

// NoteLimit is the most bytes that Kubernetes takes as an event's note.
const NoteLimit = 1024

const (
	hidden = "…"
	// A shorter value is no secret, and would be found all over a text.
	shortestSecret = 8
)

var (
	// A password may hold an unescaped / ? or #. It then shows as a port that is no number.
	secretParts = regexp.MustCompile(`(://)(?:[^/?#]*|[^/?#:[]*:\d*[^\d/?#].*?)@|[?#].*`)
	// What ends a URL in a sentence is not part of it.
	urlInText = regexp.MustCompile(`://[^\s"]*[^\s":;,.)\\]`)
	// A quotation may have been cut short with its line.
	quotation = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"?`)
	// secretEndings are those of the names of variables that hold secrets.
	secretEndings = []string{"SECRET", "TOKEN", "PASSWORD", "_KEY", "_KEY_ID"}
)

// URL takes from a URL the parts that can hold credentials: user, query and fragment. A path stays as it is.
func URL(location string) string {
	if !strings.Contains(location, "://") {
		return location
	}
	return secretParts.ReplaceAllString(location, "$1")
}

// Credentials makes a text fit for a log. Its URLs go through URL, and the secrets that this process's
// environment holds are hidden wherever they stand.
func Credentials(text string) string {
	text = urlInText.ReplaceAllStringFunc(text, URL)
	for _, variable := range os.Environ() {
		if secret := secretOf(variable); len(secret) >= shortestSecret {
			text = strings.ReplaceAll(text, secret, hidden)
		}
	}
	return text
}

// secretOf runs for every variable and every line of a log, so it parses only what may be a secret.
func secretOf(variable string) string {
	name, value, _ := strings.Cut(variable, "=")
	name = strings.ToUpper(name)
	if slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(name, ending) }) {
		return strings.TrimSpace(value)
	}
	if !strings.Contains(value, "@") {
		return ""
	}
	address, err := url.Parse(value)
	if err != nil {
		return ""
	}
	if password, set := address.User.Password(); set {
		return password
	}
	return address.User.Username() // as NATS takes a token
}

// Status makes an error's text fit for Kubernetes status and events, which more people can read than the
// data. Beside credentials it hides all that stands in double quotes, as the words of a corpus always do in
// an error, and it keeps at most 1 KiB.
func Status(text string) string {
	return Clip(quotation.ReplaceAllString(Credentials(text), `"`+hidden+`"`), NoteLimit)
}

// Clip gives valid UTF-8 of at most limit bytes, which ends in an ellipsis if it has been cut.
func Clip(text string, limit int) string {
	if len(text) > limit {
		text = text[:limit-len(hidden)] + hidden
	}
	return strings.ToValidUTF8(text, "")
}

// Writer passes each write through Credentials. It suits a logger, which writes whole lines.
func Writer(w io.Writer) io.Writer { return writer{w} }

type writer struct{ to io.Writer }

func (w writer) Write(p []byte) (int, error) {
	if _, err := io.WriteString(w.to, Credentials(string(p))); err != nil {
		return 0, err
	}
	return len(p), nil
}
