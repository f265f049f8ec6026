package corpus

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

const (
	textExtension  = ".txt"
	xmlExtension   = ".xml"
	notOfAFormat   = "files left out: not of a corpus format"
	notOfTexts     = "files left out: not .txt, JSON, CSV or CEC; --format text, lines or csv reads any file"
	notAPlainEntry = "archive entries left out: links and devices"
)

var jsonExtensions = []string{".json", ".jsonl", ".ndjson"}

// file is one file of a corpus.
type file struct {
	path string
	// name is the path below the corpus folder, with slashes and without the extension.
	name string
	// inFolder is false for a file that the user named, which is never passed over.
	inFolder bool
	// among is set for one of several that the user named.
	among bool
}

// extension is that of the content: .json for x.json.gz.
func (f file) extension() string {
	return strings.ToLower(filepath.Ext(strings.TrimSuffix(f.path, ".gz")))
}

// sibling is the path of the file with the same name and another extension.
func (f file) sibling(extension string) string {
	if strings.HasSuffix(f.path, ".gz") {
		extension += ".gz"
	}
	return stem(f.path) + extension
}

func stem(path string) string {
	path = strings.TrimSuffix(path, ".gz")
	return strings.TrimSuffix(path, filepath.Ext(path))
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// IsGlob reports whether a path that names no file would be read as a pattern.
func IsGlob(path string) bool { return strings.ContainsAny(path, "*?[{") }

// Companions gives the names of the files that are read along with one: its text or annotations.
func Companions(name string) []string {
	f := file{path: name}
	if extension := f.extension(); extension != textExtension && !isStandoffExtension(extension) {
		return nil
	}
	names := []string{f.sibling(textExtension)}
	for _, c := range formats {
		if c.standoff != nil {
			names = append(names, f.sibling(c.standoff.events))
			if c.standoff.entities != "" {
				names = append(names, f.sibling(c.standoff.entities))
			}
		}
	}
	return names
}

// readPath reads what the user named, and says whether that may hold many files.
func (s *scanner) readPath(path string) (many bool) {
	if path == Stdin {
		s.readContent(file{path: path, name: "stdin"})
		return false
	}
	f := file{path: path, name: stem(filepath.Base(path))}
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist) && IsGlob(path):
		s.readGlob(path)
	case err != nil:
		s.readFault(s.placeOf(path), err)
	case info.IsDir():
		s.readFolder(path, "")
	case !s.readArchive(f):
		s.readFile(f)
		return false
	}
	return true
}

// readGlob reads the matches in order of name, as the files of the folder that the pattern starts in.
func (s *scanner) readGlob(glob string) {
	// The part that exists is taken as it is, since a folder's own name may hold brackets.
	base, pattern := filepath.Dir(glob), filepath.Base(glob)
	for !exists(base) && base != filepath.Dir(base) {
		base, pattern = filepath.Dir(base), filepath.Base(base)+"/"+pattern
	}
	at := s.placeOf(glob)
	if at.file != glob {
		s.aliases = append(s.aliases, alias{base, strings.TrimSuffix(at.file, pattern)})
	}
	names, err := doublestar.Glob(os.DirFS(base), pattern,
		doublestar.WithNoHidden(), doublestar.WithNoFollow(), doublestar.WithFailOnIOErrors())
	if err != nil {
		s.fault(at, "%w", err)
	} else if len(names) == 0 {
		s.fault(at, "matches no file; check the pattern, in which * stays within a folder and ** crosses folders")
	}
	slices.Sort(names)
	s.visited = map[string]bool{}
	for _, name := range names {
		f := file{path: filepath.Join(base, filepath.FromSlash(name)), name: stem(name), inFolder: true}
		if text := f.sibling(textExtension); isStandoffExtension(f.extension()) && exists(text) {
			f.path = text
		}
		switch info, err := os.Stat(f.path); {
		case s.stopped:
			return
		case err == nil && info.IsDir():
			s.readFolder(f.path, name)
		case !s.readArchive(f):
			s.readFile(f)
		}
	}
}

// readFolder reads the files below a folder in order of name. prefix goes before their names.
func (s *scanner) readFolder(dir, prefix string) {
	// Unlike filepath.WalkDir, this follows a folder that is itself a link.
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		full := filepath.Join(dir, filepath.FromSlash(name))
		hidden := name != "." && strings.HasPrefix(filepath.Base(name), ".")
		switch {
		case s.stopped:
			return fs.SkipAll
		case err != nil:
			s.readFault(s.placeOf(full), err)
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir():
			s.readFile(file{path: full, name: path.Join(prefix, stem(name)), inFolder: true})
		}
		return nil
	})
	if err != nil {
		s.readFault(s.placeOf(dir), err)
	}
}

func (s *scanner) readFile(f file) {
	if s.visited != nil {
		if s.visited[f.path] {
			return
		}
		s.visited[f.path] = true
	}
	extension := f.extension()
	if isStandoffExtension(extension) {
		switch text := f.sibling(textExtension); {
		case !exists(text):
			(&draft{scanner: s, at: s.placeOf(f.path)}).fault("its text is missing; put %s beside it", filepath.Base(text))
		case !f.inFolder: // in a folder, the text's own turn comes
			f.path = text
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
	known := extension == textExtension || extension == xmlExtension || slices.Contains(jsonExtensions, extension)
	// A layout that the user named says how to read any file.
	if f.inFolder && !known && s.layout == "" && (!s.textsOnly || !f.isTable()) {
		s.note(s.placeOf(f.path), notOfAFormat)
		return
	}
	s.readContent(f)
}

func isStandoffExtension(extension string) bool {
	return extension != "" && slices.ContainsFunc(formats, func(f *format) bool {
		return f.standoff != nil && (extension == f.standoff.events || extension == f.standoff.entities)
	})
}

// readContent reads a file that stands alone, as JSON records, XML or plain text.
func (s *scanner) readContent(f file) {
	at := s.placeOf(f.path)
	in, err := s.open(f.path)
	if err != nil {
		s.readFault(at, err)
		return
	}
	defer in.close()
	if s.textsOnly {
		f = s.opts.Series.named(f, at.file)
	}
	if s.readLaidOut(f, in) {
		return
	}
	isJSON := slices.Contains(jsonExtensions, f.extension()) || in.startsWithRecord()
	isXML := !isJSON && (f.extension() == xmlExtension || in.startsWithXML())
	switch {
	case isJSON && (s.format == nil || s.format.records != nil):
		s.readRecords(f, in)
		return
	case isXML && (s.format == nil || s.format == cec), s.textsOnly:
	case f.inFolder && (isJSON || isXML):
		s.note(at, notOfAFormat)
		return
	case f.inFolder:
		s.note(at, "files left out: no annotation file beside them")
		return
	}
	content, ok := s.readAll(f.path, in)
	switch {
	case !ok, isXML && (s.format == nil || s.format == cec) && s.readCEC(f, content):
	case f.inFolder && f.extension() == xmlExtension:
		s.note(at, notOfAFormat)
	case s.textsOnly:
		s.sendPlain(f, content)
	case s.format != nil && s.format.standoff != nil:
		s.fault(at, "is not in the %s format; name a .txt file with its %s file beside it, or their folder",
			s.format.name, s.format.standoff.events)
	case s.format != nil:
		s.fault(at, "is not in the %s format; name another, or none to have it recognised", s.format.name)
	default:
		s.fault(at, "holds no annotations; expected JSON, CEC's XML, or a .txt file beside its .ann or .a2 file")
	}
}
