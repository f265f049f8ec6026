// Package store keeps the results of steps in a folder or an S3 bucket.
//
// A result is a folder of files under a key. Each attempt at it uploads under a prefix of its own and
// then creates the key's manifest, unless another attempt already has:
//
//	KEY/_manifest.json       names, sizes and checksums; the result exists once this does
//	KEY/_files/ATTEMPT/NAME  the files
//
// So readers never see half a result, and attempts that race all go on with the same one.
package store

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"time"
)

// Store holds objects under slash-separated names, relative to its root. An object appears whole or not
// at all. Methods are safe to call from several goroutines and processes.
type Store interface {
	// Put stores a local file, replacing any object of that name. The store may share the file's disk
	// blocks, so the caller may delete the file afterwards but not change it.
	Put(ctx context.Context, name, localFile string) error
	// Create stores a small object, or returns fs.ErrExist if the name is taken.
	Create(ctx context.Context, name string, data []byte) error
	// Write stores a small object, replacing any of that name.
	Write(ctx context.Context, name string, data []byte) error
	// Get opens an object, or returns fs.ErrNotExist.
	Get(ctx context.Context, name string) (io.ReadCloser, error)
	// GetRange is Get for at most length bytes from offset, or for all the rest if length is negative.
	// A range past the object's end is empty.
	GetRange(ctx context.Context, name string, offset, length int64) (io.ReadCloser, error)
	// List gives all objects at any depth below a folder ("" is the root), sorted by name.
	List(ctx context.Context, folder string) ([]Object, error)
	// Delete removes an object, if it is there.
	Delete(ctx context.Context, name string) error
	// String gives a location that Open accepts from any working directory.
	String() string
}

// Object is one entry of a listing.
type Object struct {
	Name     string
	Size     int64
	Modified time.Time
	// ETag changes with the content. A folder store has none.
	ETag string
}

// Open gives the store at a folder, which is made on the first write, or at s3://bucket/prefix.
//
// S3 is reached as S3FromEnvironment says.
func Open(location string) (Store, error) {
	switch {
	case location == "":
		return nil, errors.New("no store is named; give a folder or s3://bucket/prefix")
	case strings.HasPrefix(location, s3Scheme):
		return OpenS3(location, S3FromEnvironment())
	case strings.Contains(location, "://"):
		scheme, _, _ := strings.Cut(location, "://") // the rest may hold a password
		return nil, fmt.Errorf("a store cannot be at %s://; give a folder or s3://bucket/prefix", scheme)
	}
	return openFolder(location)
}

// ReadAll gives the content of a small object, or fs.ErrNotExist.
func ReadAll(ctx context.Context, s Store, name string) ([]byte, error) {
	body, err := s.Get(ctx, name)
	if err != nil {
		return nil, err
	}
	defer body.Close()
	return io.ReadAll(body)
}

// checkName keeps names below the root. Backslashes would be separators on Windows.
func checkName(name string) error {
	if name == "." || !fs.ValidPath(name) || strings.Contains(name, `\`) {
		return fmt.Errorf("%q is not a path inside the store", name)
	}
	return nil
}

func sortedByName(a, b Object) int { return strings.Compare(a.Name, b.Name) }
