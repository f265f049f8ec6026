package corpus

import (
	"archive/tar"
	"archive/zip"
	"bufio"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"
	"unicode/utf8"
)

// decompressed gives a stream's content, unpacked if it is gzip.
func decompressed(r io.Reader) (*bufio.Reader, error) {
	packed := &counter{Reader: r}
	in := bufio.NewReaderSize(packed, bufferSize)
	if magic, _ := in.Peek(2); string(magic) != "\x1f\x8b" { // an error comes again with the next read
		return in, nil
	}
	unpacked, err := gzip.NewReader(in)
	if err != nil {
		return nil, damaged(err)
	}
	return bufio.NewReaderSize(&expansion{unpacked: counter{Reader: unpacked}, packed: packed}, bufferSize), nil
}

type counter struct {
	io.Reader
	bytes int64
}

func (c *counter) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.bytes += int64(n)
	return n, err
}

// expansion fails once a stream has grown too much in unpacking.
type expansion struct {
	unpacked counter
	packed   *counter
}

func (e *expansion) Read(p []byte) (int, error) {
	if e.unpacked.bytes > mayUnpackTo(e.packed.bytes) {
		return 0, errExpands
	}
	n, err := e.unpacked.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = damaged(err)
	}
	return n, err
}

var errDamaged = errors.New("is damaged or cut short")

func damaged(cause error) error {
	if errors.Is(cause, errDamaged) || errors.Is(cause, errExpands) {
		return cause
	}
	return fmt.Errorf("%w (%v); copy or pack it again", errDamaged, cause)
}

// readArchive reads a zip or tar file as the folder that it holds, and reports false for any other
// file. They are told by content, since a URL need not end in an extension.
func (s *scanner) readArchive(f file) bool {
	// Looking into a pipe would consume its start.
	info, err := os.Stat(f.path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	packed, err := os.Open(f.path)
	if err != nil {
		return false // and reading it as a plain file says why
	}
	defer packed.Close()
	in, err := decompressed(packed)
	if err != nil {
		return false
	}
	const tarMagicAt = 257
	start, _ := in.Peek(tarMagicAt + len("ustar\x00"))
	var unpack func(*unpacker) error
	switch magic := string(start[min(tarMagicAt, len(start)):]); {
	case bytes.HasPrefix(start, []byte("PK\x03\x04")):
		unpack = func(u *unpacker) error { return u.fromZip(packed, info.Size()) }
	case magic == "ustar\x00" || magic == "ustar " && bytes.IndexByte(start, 0) >= 0:
		unpack = func(u *unpacker) error { return u.fromTar(in) }
	default:
		return false
	}
	if err := s.readUnpacked(f, info.Size(), unpack); err != nil {
		s.readFault(s.placeOf(f.path), err)
	}
	return true
}

func (s *scanner) readUnpacked(f file, size int64, unpack func(*unpacker) error) (err error) {
	dir, err := os.MkdirTemp("", "eventsmith-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	at := s.placeOf(f.path)
	if err := unpack(&unpacker{scanner: s, at: at, root: root, room: room{packed: size}}); err != nil {
		return err
	}
	s.aliases = append(s.aliases, alias{dir, at.file})
	defer func() { s.aliases = s.aliases[:len(s.aliases)-1] }()
	// An archive of one folder gives the same ids as that folder.
	top := dir
	if entries, err := os.ReadDir(dir); err == nil && len(entries) == 1 && entries[0].IsDir() {
		top = filepath.Join(dir, entries[0].Name())
	}
	prefix := ""
	if f.inFolder {
		prefix = strings.TrimSuffix(f.name, ".tar")
	}
	s.readFolder(top, prefix)
	return nil
}

// unpacker writes an archive's plain files below root, which nothing can lead out of.
type unpacker struct {
	*scanner
	at   place
	root *os.Root
	room room
}

func (u *unpacker) fromZip(packed io.ReaderAt, size int64) error {
	archive, err := zip.NewReader(packed, size)
	if err != nil {
		return damaged(err)
	}
	// Package zip holds each entry to the size that it declares.
	for _, entry := range archive.File {
		if err := u.room.take(entry.UncompressedSize64); err != nil {
			return err
		}
	}
	for _, entry := range archive.File {
		const encrypted = 1
		if entry.Flags&encrypted != 0 {
			return errors.New("is protected by a password; unpack it yourself and name the folder")
		}
		content, err := entry.Open()
		if err != nil {
			return damaged(err)
		}
		if err := errors.Join(u.add(entry.Name, entry.Mode(), content), content.Close()); err != nil {
			return err
		}
	}
	return nil
}

func (u *unpacker) fromTar(in io.Reader) error {
	archive := tar.NewReader(in)
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			_, err = io.Copy(io.Discard, in) // gzip's checksum comes last
			return err
		} else if err != nil {
			return damaged(err)
		}
		mode := header.FileInfo().Mode()
		switch header.Typeflag {
		case tar.TypeXGlobalHeader:
			continue
		case tar.TypeLink:
			mode = fs.ModeSymlink
		}
		// The size counts the holes of a sparse file, which take no room in the archive but would on the disk.
		if err := u.room.take(uint64(header.Size)); err != nil {
			return err
		}
		if err := u.add(header.Name, mode, archive); err != nil {
			return err
		}
	}
}

func (u *unpacker) add(name string, mode fs.FileMode, content io.Reader) error {
	// Some Windows tools write backslashes.
	name = path.Clean(strings.ReplaceAll(u.entryName(name), `\`, "/"))
	if !filepath.IsLocal(name) {
		return fmt.Errorf("holds %.100q, which lies outside the archive's folder; pack it again from inside the folder", name)
	}
	if strings.Count(name, "/") > maxFolderDepth {
		return fmt.Errorf("nests folders more than %d deep, which is the limit; pack the inner folder", maxFolderDepth)
	}
	if mode.IsDir() || strings.HasPrefix(name, "__MACOSX/") || strings.HasPrefix(name, ".") {
		return nil
	}
	if !mode.IsRegular() {
		u.note(place{file: u.at.file + "/" + name}, notAPlainEntry)
		return nil
	}
	if err := u.root.MkdirAll(path.Dir(name), 0o700); err != nil {
		return err
	}
	out, err := u.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("holds %.100q twice; pack it again", name)
	} else if err != nil {
		return err
	}
	_, err = io.Copy(out, content)
	if _, onDisk := errors.AsType[*fs.PathError](err); err != nil && !onDisk {
		err = damaged(err)
	}
	return errors.Join(err, out.Close())
}

// entryName decodes a name that is not UTF-8, as Windows writes them, by the files' encoding.
func (u *unpacker) entryName(name string) string {
	if utf8.ValidString(name) {
		return name
	}
	if u.encoding != nil {
		if decoded, err := u.encoding.NewDecoder().String(name); err == nil {
			return decoded
		}
	}
	return strings.ReplaceAll(url.PathEscape(name), "%2F", "/")
}
