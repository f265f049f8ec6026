package corpus

import (
	"cmp"
	"strconv"
	"strings"

	"encoding/json/jsontext"
)

// cursor walks through one field of a record, which jsontext has already found valid. It decodes
// without reflection or copying, which conversion owes its speed to. Each method consumes one value.
// A value of the wrong kind is a fault of the draft, and reads as empty.
type cursor struct {
	draft *draft
	field
	pos int
}

func (d *draft) open(r record, name string) *cursor {
	return &cursor{draft: d, field: field{name, cmp.Or(r.get(name), "null")}}
}

// scalar gives a field as a string, or "" if it is absent or null.
func (d *draft) scalar(r record, name string) string { return d.open(r, name).scalar() }

// kind moves to the next value or closing bracket, and gives its first byte.
func (c *cursor) kind() byte {
	for {
		if b := c.value[c.pos]; b > ' ' && b != ',' && b != ':' {
			return b
		}
		c.pos++
	}
}

// raw gives a value as the file has it.
func (c *cursor) raw() string {
	c.kind()
	start := c.pos
	for depth := 0; ; {
		switch c.value[c.pos] {
		case '"':
			c.skipString()
		case '{', '[':
			depth++
			c.pos++
		case '}', ']':
			depth--
			c.pos++
		default:
			c.pos++
			for depth == 0 && c.pos < len(c.value) && !endsLiteral(c.value[c.pos]) {
				c.pos++
			}
		}
		if depth == 0 {
			return c.value[start:c.pos]
		}
	}
}

func endsLiteral(b byte) bool { return b <= ' ' || b == ',' || b == ']' || b == '}' }

func (c *cursor) skipString() (escaped bool) {
	value, i := c.value, c.pos+1
	for ; value[i] != '"'; i++ {
		if value[i] == '\\' {
			escaped = true
			i++
		}
	}
	c.pos = i + 1
	return escaped
}

// null consumes the next value only if it is null.
func (c *cursor) null() bool {
	if c.kind() != 'n' {
		return false
	}
	c.pos += len("null")
	return true
}

// object calls member for each member, and skips a value that it leaves. It gives false for null.
func (c *cursor) object(member func(name string)) bool {
	if !c.enter('{', "an object") {
		return false
	}
	for c.kind() != '}' {
		name := c.text()
		c.kind()
		start := c.pos
		if member(name); c.pos == start {
			c.raw()
		}
	}
	c.pos++
	return true
}

// list calls element for each element, and skips one that it leaves. It gives false for null.
func (c *cursor) list(element func(i int)) bool {
	if !c.enter('[', "a list") {
		return false
	}
	for i := 0; c.kind() != ']'; i++ {
		start := c.pos
		if element(i); c.pos == start {
			c.raw()
		}
	}
	c.pos++
	return true
}

func (c *cursor) enter(bracket byte, want string) bool {
	if c.kind() == bracket {
		c.pos++
		return true
	}
	if !c.null() {
		c.mismatch(want)
	}
	return false
}

func (c *cursor) text() string {
	if c.kind() != '"' {
		c.mismatch("a string")
		return ""
	}
	start := c.pos
	if !c.skipString() {
		return c.value[start+1 : c.pos-1]
	}
	quoted := c.value[start:c.pos]
	text, _ := jsontext.AppendUnquote(make([]byte, 0, len(quoted)), quoted) // known to be valid
	return string(text)
}

// scalar reads a string that may be written as a number or a boolean, as ids often are. A number
// keeps its own digits, which a float would round.
func (c *cursor) scalar() string {
	switch kind := c.kind(); {
	case kind == '"' || kind == '{' || kind == '[':
		return c.text()
	case c.null():
		return ""
	}
	return strings.TrimSuffix(c.raw(), ".0")
}

// scalars reads a list of scalars.
func (c *cursor) scalars() (all []string) {
	c.list(func(int) { all = append(all, c.scalar()) })
	return all
}

// offset reads a whole number, which spreadsheets and data frames also write as 12.0 or "12".
func (c *cursor) offset() int {
	start := c.pos
	digits := c.raw()
	if digits[0] == '"' {
		digits = digits[1 : len(digits)-1]
	}
	number, err := strconv.Atoi(strings.TrimSuffix(digits, ".0"))
	if err != nil {
		c.pos = start
		c.mismatch("a whole number")
	}
	return number
}

func (c *cursor) number() float32 {
	if c.null() {
		return 0
	}
	start := c.pos
	number, err := strconv.ParseFloat(c.raw(), 32)
	if err != nil {
		c.pos = start
		c.mismatch("a number")
	}
	return float32(number)
}

var kindNames = map[byte]string{'[': "a list", '{': "an object"}

func (c *cursor) mismatch(want string) {
	found := c.raw()
	c.malformed("is %.40s, but must be %s", cmp.Or(kindNames[found[0]], found), want)
}

// unknown refuses the member whose value comes next.
func (c *cursor) unknown(known ...string) {
	c.raw()
	c.malformed("is not a known field; use %s", quoteAll(known))
}

// malformed reports a fault in the value just consumed, under its JSON pointer. It is the record's
// last, since what follows from a value read as empty would only mislead.
func (c *cursor) malformed(message string, args ...any) {
	if c.draft.silenced {
		return
	}
	decoder := jsontext.NewDecoder(strings.NewReader(c.value))
	for decoder.InputOffset() < int64(c.pos) {
		if _, err := decoder.ReadToken(); err != nil {
			break
		}
	}
	c.draft.fault("/%s%s "+message, append([]any{c.name, decoder.StackPointer()}, args...)...)
	c.draft.silenced = true
}

func quoteAll(names []string) string {
	if len(names) == 0 {
		return "{}"
	}
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = strconv.Quote(name)
	}
	return strings.Join(quoted, ", ")
}
