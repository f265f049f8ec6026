package corpus

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"eventsmith.dev/eventsmith/trainer/event"
)

const textExtension = ".txt"

var jsonExtensions = []string{".json", ".jsonl", ".ndjson"}

// file is one file of a corpus.
type file struct {
	path string
	// name is the path below the corpus folder, with slashes and without the extension.
	name string
	// inFolder is false for a file that the user named, which is never passed over.
	inFolder bool
}

func (f file) extension() string { return strings.ToLower(filepath.Ext(f.path)) }

// sibling is the path of the file with the same name and another extension.
func (f file) sibling(extension string) string { return stem(f.path) + extension }

func stem(path string) string { return strings.TrimSuffix(path, filepath.Ext(path)) }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// readPath reads a file, or the files below a folder in order of name, and says which it was.
func (s *scanner) readPath(path string) (folder bool) {
	if path == Stdin {
		s.readContent(file{path: path, name: "stdin"})
		return false
	}
	if info, err := os.Stat(path); err != nil {
		s.readFault(place{file: path}, err)
		return false
	} else if !info.IsDir() {
		s.readFile(file{path: path, name: stem(filepath.Base(path))})
		return false
	}
	// Unlike filepath.WalkDir, this follows a folder that is itself a link.
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		full := filepath.Join(path, filepath.FromSlash(name))
		hidden := name != "." && strings.HasPrefix(filepath.Base(name), ".")
		switch {
		case s.stopped:
			return fs.SkipAll
		case err != nil:
			s.readFault(place{file: full}, err)
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir():
			s.readFile(file{path: full, name: stem(name), inFolder: true})
		}
		return nil
	})
	if err != nil {
		s.readFault(place{file: path}, err)
	}
	return true
}

func (s *scanner) readFile(f file) {
	extension := f.extension()
	if isStandoffExtension(extension) {
		switch {
		case !exists(f.sibling(textExtension)):
			s.fault(place{file: f.path}, "its text is missing; put %s beside it", filepath.Base(f.sibling(textExtension)))
		case !f.inFolder: // in a folder, the text's own turn comes
			f.path = f.sibling(textExtension)
			s.readFile(f)
		}
		return
	}
	if extension == textExtension && !s.textsOnly {
		standoff := s.recognise(func(c *format) bool { return c.standoff != nil && exists(f.sibling(c.standoff.events)) })
		if standoff != nil {
			s.readStandoff(f, standoff)
			return
		}
	}
	if f.inFolder && extension != textExtension && !slices.Contains(jsonExtensions, extension) {
		s.note(place{file: f.path}, "files left out: not of a corpus format")
		return
	}
	s.readContent(f)
}

func isStandoffExtension(extension string) bool {
	return extension != "" && slices.ContainsFunc(formats, func(f *format) bool {
		return f.standoff != nil && (extension == f.standoff.events || extension == f.standoff.entities)
	})
}

// readContent reads a file that stands alone, as JSON records or as plain text.
func (s *scanner) readContent(f file) {
	at := place{file: f.path}
	in, err := open(f.path)
	if err != nil {
		s.readFault(at, err)
		return
	}
	defer in.close()
	isJSON := slices.Contains(jsonExtensions, f.extension()) || in.startsWithRecord()
	wantsStandoff := s.format != nil && s.format.standoff != nil
	switch {
	case isJSON && !wantsStandoff:
		s.readRecords(f, in)
	case s.textsOnly:
		if text, ok := s.readAll(f.path, in); ok && (text != "" || f.path != Stdin) {
			s.send(event.Document{ID: f.name, Text: text}, nil)
		}
	case f.inFolder:
		s.note(at, "files left out: no annotation file beside them")
	case wantsStandoff:
		s.fault(at, "is not in the %s format; name a .txt file with its %s file beside it, or their folder",
			s.format.name, s.format.standoff.events)
	default:
		if _, ok := s.readAll(f.path, in); ok {
			s.fault(at, "holds no annotations; expected JSON Lines, or a .txt file beside its .ann or .a2 file")
		}
	}
}
