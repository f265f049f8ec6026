package corpus

// Series is what the calls of Texts for one output share. It keeps apart the ids that come from files'
// names, and counts the files that were passed over.
type Series struct {
	// Several says that there is more than one path, so that a number alone would not tell documents apart.
	Several bool

	names map[string]bool
	notes tally
}

// Notes counts the files that were left out. Call it once the reading has ended.
func (s *Series) Notes() []Note { return s.notes.Notes() }

// named gives a file a name that no earlier one of the series has: its own, or else its path as shown.
func (s *Series) named(f file, shown string) file {
	if s.names == nil {
		s.names = map[string]bool{}
	}
	if s.names[f.name] {
		f.name = freeName(shown, func(name string) bool { return s.names[name] })
	}
	s.names[f.name], f.among = true, s.Several
	return f
}
