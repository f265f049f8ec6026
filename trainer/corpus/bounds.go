package corpus

import (
	"bytes"
	"os"
	"slices"
	"strings"

	"eventsmith.dev/eventsmith/trainer/event"
)

// holds gives the fragments' text, joined by spaces as a T line writes it, and whether they all lie
// in chars.
func (b textBound) holds(chars chars) (string, bool) {
	parts := make([]string, len(b.fragments))
	size := 0
	for i, f := range b.fragments {
		if !chars.has(f) {
			return "", false
		}
		// Fragments that overlap could add up to any length.
		if size <= len(chars.text) {
			parts[i] = chars.at(f)
			size += len(parts[i])
		}
	}
	return strings.Join(parts, " "), true
}

// agrees ignores how words are spaced, since a line cannot hold a span's line breaks.
func (b textBound) agrees(chars chars) bool {
	if b.text == "" {
		return !slices.ContainsFunc(b.fragments, func(f event.Span) bool { return !chars.has(f) })
	}
	holds, ok := b.holds(chars)
	return ok && slices.Equal(strings.Fields(holds), strings.Fields(b.text))
}

// mention checks the fragments and gives the one span that covers them all.
func (b textBound) mention(d *draft) event.Mention {
	of := label{"span", b.id}
	cover := b.fragments[0]
	for _, f := range b.fragments[1:] {
		cover = event.Span{Start: min(cover.Start, f.Start), End: max(cover.End, f.End)}
	}
	if outside := slices.IndexFunc(b.fragments, func(f event.Span) bool { return !d.chars.has(f) }); outside >= 0 {
		return d.mention(of, b.fragments[outside]) // which reports it
	}
	mention := d.mention(of, cover)
	if mention.Text != "" && !b.agrees(d.chars) {
		holds, _ := b.holds(d.chars)
		d.mismatch(of, cover, b.text, holds)
	}
	return mention
}

// alignText sets the draft's text. Offsets count every character of the file, CRLF as two, as in
// brat. But an editor or git may have changed the line ends since, and tools differ on whether they
// count a byte-order mark, or an emoji as two. Such a reading is taken only if every span then holds
// its own text.
func alignText(d *draft, path, text string, bounds []textBound) {
	d.at = d.scanner.placeOf(path)
	d.doc.Text, d.chars = text, charsOf(text)
	if allAgree(bounds, d.chars) {
		return
	}
	unix := strings.ReplaceAll(text, "\r\n", "\n")
	for _, earlier := range []string{unix, strings.ReplaceAll(unix, "\n", "\r\n")} {
		if chars := charsOf(earlier); allAgree(bounds, chars) {
			d.doc.Text, d.chars = earlier, chars
			d.note("texts read with the line ends that their offsets count, LF or CRLF")
			return
		}
	}
	if convert(bounds, d.chars, d.wideChars().codePoints) {
		d.note(utf16Note)
		return
	}
	afterMark := func(f event.Span) (event.Span, bool) { return event.Span{Start: f.Start - 1, End: f.End - 1}, true }
	if raw, err := os.ReadFile(path); err == nil && bytes.HasPrefix(raw, []byte("\uFEFF")) && convert(bounds, d.chars, afterMark) {
		d.note("texts whose offsets counted a byte-order mark, and were moved by one")
	}
}

// convert changes the offsets of all bounds if each then holds its own text, and else none.
func convert(bounds []textBound, chars chars, change func(event.Span) (event.Span, bool)) bool {
	converted := slices.Clone(bounds)
	for i, b := range bounds {
		converted[i].fragments = make([]event.Span, len(b.fragments))
		for j, f := range b.fragments {
			var ok bool
			if converted[i].fragments[j], ok = change(f); !ok {
				return false
			}
		}
	}
	if !allAgree(converted, chars) {
		return false
	}
	copy(bounds, converted)
	return true
}

func allAgree(bounds []textBound, chars chars) bool {
	return !slices.ContainsFunc(bounds, func(b textBound) bool { return !b.agrees(chars) })
}
