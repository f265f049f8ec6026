package store

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// FormatVersion is the version of the manifests that this build writes.
const FormatVersion = 1

const (
	manifestName = "_manifest.json"
	filesFolder  = "_files"
)

// ErrDamaged marks a result whose manifest or files are no longer what was committed. Remove it and
// make it again.
var ErrDamaged = errors.New("damaged in the store")

// Manifest describes a committed result.
type Manifest struct {
	Format int    `json:"format"`
	Key    string `json:"key"`
	// Attempt is the random name under which the winning attempt uploaded.
	Attempt   string    `json:"attempt"`
	Committed time.Time `json:"committed"`
	Files     []File    `json:"files"`
}

// File is one file of a result. Its name is slash-separated and relative to the committed folder.
type File struct {
	Name   string `json:"name"`
	Size   int64  `json:"size"`
	SHA256 string `json:"sha256"`
}

// Select gives the files that have one of the names or lie in a folder of that name; with no names, all.
func (m Manifest) Select(prefixes ...string) []File {
	return slices.DeleteFunc(slices.Clone(m.Files), func(f File) bool {
		return len(prefixes) > 0 && !slices.ContainsFunc(prefixes, func(prefix string) bool {
			return strings.HasPrefix(f.Name+"/", strings.TrimSuffix(prefix, "/")+"/")
		})
	})
}

// Object gives the name in the store of one of the result's files, for reading a range of it. Unlike
// Fetch, that checks no checksum.
func (m Manifest) Object(name string) (string, bool) {
	return m.object(File{Name: name}), slices.ContainsFunc(m.Files, func(f File) bool { return f.Name == name })
}

func (m Manifest) object(f File) string { return path.Join(m.Key, filesFolder, m.Attempt, f.Name) }

// Digest is a SHA-256, in hex, of the files' names and contents, whatever their order.
func Digest(files []File) string {
	sum := sha256.New()
	for _, f := range slices.SortedFunc(slices.Values(files), func(a, b File) int { return cmp.Compare(a.Name, b.Name) }) {
		_, _ = fmt.Fprintf(sum, "%s %q\n", f.SHA256, f.Name)
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// DigestOf is the Digest of the files that committing a local folder would store.
func DigestOf(dir string) (string, error) {
	files, err := filesIn(dir)
	if err != nil {
		return "", err
	}
	for i, f := range files {
		if files[i], err = Describe(dir, f.Name); err != nil {
			return "", err
		}
	}
	return Digest(files), nil
}

// Describe measures and hashes the file of that slash-separated name in a local folder.
func Describe(dir, name string) (File, error) {
	file, err := os.Open(filepath.Join(dir, filepath.FromSlash(name)))
	if err != nil {
		return File{}, err
	}
	defer file.Close()
	sum := sha256.New()
	size, err := io.Copy(sum, file)
	return File{Name: name, Size: size, SHA256: hex.EncodeToString(sum.Sum(nil))}, err
}

// checkKey reserves names that start with "_" or ".", so that one key can lie below another.
func checkKey(key string) error {
	if checkName(key) != nil || strings.Contains("/"+key, "/_") || strings.Contains("/"+key, "/.") {
		return fmt.Errorf(`%q is not a key: use names joined by "/", none starting with "." or "_"`, key)
	}
	return nil
}

// Lookup gives the manifest of a key, and whether it has been committed.
func Lookup(ctx context.Context, s Store, key string) (Manifest, bool, error) {
	if err := checkKey(key); err != nil {
		return Manifest{}, false, err
	}
	data, err := ReadAll(ctx, s, path.Join(key, manifestName))
	if errors.Is(err, fs.ErrNotExist) {
		return Manifest{}, false, nil
	}
	if err != nil {
		return Manifest{}, false, err
	}
	m, err := parseManifest(key, data)
	if err != nil {
		return Manifest{}, false, fmt.Errorf("%s/%s/%s: %w", s, key, manifestName, err)
	}
	return m, true, nil
}

// Has reports whether a key is committed. A damaged manifest is removed, as it would otherwise stand
// in the way of that result for good.
func Has(ctx context.Context, s Store, key string) (bool, error) {
	_, found, err := Lookup(ctx, s, key)
	if errors.Is(err, ErrDamaged) {
		err = Remove(ctx, s, key)
	}
	return found, err
}

func parseManifest(key string, data []byte) (Manifest, error) {
	var m Manifest
	err := json.Unmarshal(data, &m)
	if m.Format > FormatVersion {
		return m, fmt.Errorf("has format %d and this build reads up to %d; upgrade eventsmith", m.Format, FormatVersion)
	}
	if err == nil && (m.Format < 1 || m.Key != key || checkName(m.Attempt) != nil) {
		err = errors.New("it does not describe this key")
	}
	for _, f := range m.Files {
		err = cmp.Or(err, checkName(f.Name))
	}
	if err != nil {
		return m, fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return m, nil
}
