// Package download brings files from https:// and s3:// to the local disk.
package download

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"strings"

	"eventsmith.dev/eventsmith/experiment/redact"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/trainer/corpus"
)

// Progress hears how many bytes of a file have arrived, about once a megabyte and at the end. The total
// is -1 while it is unknown. A nil Progress is allowed.
type Progress func(file string, done, total int64)

// IsURL tells a location that must be downloaded from a path.
func IsURL(location string) bool { return strings.Contains(location, "://") }

// InDir resolves a relative path against dir, and leaves URLs and absolute paths as they are.
func InDir(dir, location string) string {
	if IsURL(location) || filepath.IsAbs(location) {
		return location
	}
	return filepath.Join(dir, location)
}

// Data gives a local path for a data location. A local path is given back as it is. An https:// file, an
// s3:// object or all below an s3:// prefix is downloaded afresh, under its own name, into a new folder
// inside dir. An error leaves nothing there. A glob, on disk or on s3://, gives a local glob. A
// location that ends in #sha256=HEX must be one file with that checksum. The demo's corpus is at
// synthetic://train, synthetic://dev and synthetic://test.
func Data(ctx context.Context, location, dir string, progress Progress) (string, error) {
	location, sum, err := cutChecksum(location)
	if err != nil {
		return "", err
	}
	var fetch func(context.Context, string, string, Progress) (string, error)
	switch scheme, _, _ := strings.Cut(location, "://"); {
	case !IsURL(location):
		_, err := os.Stat(location)
		if missing := errors.Is(err, fs.ErrNotExist); missing && !corpus.IsGlob(location) {
			return "", fmt.Errorf("%s: %w; check the path", location, fs.ErrNotExist)
		} else if err != nil && !missing {
			return "", err
		}
		return location, verify(location, location, sum)
	case scheme == "s3":
		fetch = fromS3
	case scheme == "https" || scheme == "http":
		fetch = fromWeb
	case scheme == "synthetic":
		fetch = fromGenerator
	default:
		return "", fmt.Errorf("%s: cannot read from %s://; use a path, https:// or s3://", redact.URL(location), scheme)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return "", err
	}
	own, err := os.MkdirTemp(dir, "download-")
	if err != nil {
		return "", err
	}
	local, err := fetch(ctx, location, own, progress)
	if err == nil {
		err = verify(location, local, sum)
	}
	if err != nil {
		return "", errors.Join(err, os.RemoveAll(own))
	}
	return local, nil
}

func fromWeb(ctx context.Context, location, dir string, progress Progress) (string, error) {
	address, err := url.Parse(location)
	if err != nil || address.Host == "" {
		return "", fmt.Errorf("%s is not a URL", redact.URL(location))
	}
	target := localName(dir, address.Path)
	return target, Get(ctx, location, "", target, progress)
}

// localName keeps the last part of a remote path, which readers go by and errors show.
func localName(dir, remote string) string {
	name, err := filepath.Localize(path.Base(remote))
	if err != nil || name == "." {
		name = "data"
	}
	return filepath.Join(dir, name)
}

// Object saves an object of a store as a local file. An error leaves no file.
func Object(ctx context.Context, s store.Store, object store.Object, target string, progress Progress) error {
	body, err := s.Get(ctx, object.Name)
	if err != nil {
		return err
	}
	defer body.Close()
	if err := save(body, object.Size, target, progress); err != nil {
		return fmt.Errorf("download %s/%s: %w", s, object.Name, err)
	}
	return nil
}

func save(body io.Reader, total int64, target string, progress Progress) error {
	if progress == nil {
		progress = func(string, int64, int64) {}
	}
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	file, err := os.Create(target)
	if err != nil {
		return err
	}
	var done, n int64
	for err == nil {
		progress(filepath.Base(target), done, total)
		n, err = io.CopyN(file, body, 1<<20)
		done += n
	}
	if errors.Is(err, io.EOF) { // a body that breaks off gives io.ErrUnexpectedEOF
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(target))
	}
	progress(filepath.Base(target), done, done)
	return nil
}
