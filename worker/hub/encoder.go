// Package hub brings a pretrained encoder to a local folder, from a model hub, s3:// or the disk.
package hub

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"eventsmith.dev/eventsmith/experiment/redact"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/worker/download"
)

// Encoder is a pretrained encoder on the local disk.
type Encoder struct {
	// Dir is the user's own folder or one in the cache: read it, but do not change, move or commit it.
	Dir string
	// Files names what an encoder is loaded from; Dir may hold more.
	Files []string
	// Digest covers the names and contents of Files, wherever they came from.
	Digest string
}

// hubID matches [owner/]name[@revision].
var hubID = regexp.MustCompile(`^((?:\w[\w.-]*/)?\w[\w.-]*)(?:@(\w[\w./-]*))?$`)

// Fetch finds an encoder by its name: an existing folder (a relative path starts from dir), else
// s3://bucket/prefix, else a hub id with an optional @revision (a branch, tag or commit). The hub is
// HF_ENDPOINT or huggingface.co, and HF_TOKEN opens private models. Downloads are cached in
// EVENTSMITH_CACHE, or the user's cache folder; with HF_HUB_OFFLINE, the cache stands in for the hub.
// Several processes may fetch at once.
func Fetch(ctx context.Context, dir, name string, progress download.Progress) (Encoder, error) {
	encoder, err := fetch(ctx, dir, name, progress)
	if err != nil {
		return Encoder{}, fmt.Errorf("encoder %s: %w", redact.URL(name), err)
	}
	return encoder, nil
}

func fetch(ctx context.Context, dir, name string, progress download.Progress) (Encoder, error) {
	path := download.InDir(dir, name)
	info, err := os.Stat(path)
	id := hubID.FindStringSubmatch(name)
	switch {
	case name != "" && err == nil && info.IsDir():
		return fromFolder(path)
	case name != "" && err == nil:
		return Encoder{}, errors.New("this is a file; name the folder that holds config.json, vocab.txt and the weights")
	case strings.HasPrefix(name, "s3://"):
		return fromS3(ctx, name, progress)
	case id != nil:
		return fromHub(ctx, id[1], id[2], progress)
	case download.IsURL(name) || name == "":
		return Encoder{}, errors.New("give a hub id such as google-bert/bert-base-cased, a folder or s3://bucket/prefix")
	case errors.Is(err, fs.ErrNotExist):
		return Encoder{}, errors.New("there is no such folder, and a hub id looks like owner/name; check the spelling")
	}
	return Encoder{}, err
}

// needs lists the parts of an encoder. Of each, the first file that exists is taken.
var needs = []struct {
	files   []string
	missing string // empty if the part is optional
}{
	{[]string{"config.json"}, "it has no config.json; name a model in the Hugging Face layout"},
	{[]string{"vocab.txt"}, "it has no vocab.txt, so it is not a WordPiece model; name a BERT or ERNIE encoder"},
	{[]string{"tokenizer_config.json"}, ""},
	{[]string{"model.safetensors", "pytorch_model.bin"}, "it has neither model.safetensors nor pytorch_model.bin; save its weights as one such file"},
}

// choose names the files to take from a source. Its exists gives fs.ErrNotExist for a file that it lacks.
func choose(exists func(name string) error) ([]string, error) {
	var names []string
parts:
	for _, part := range needs {
		for _, name := range part.files {
			err := exists(name)
			if err == nil {
				names = append(names, name)
				continue parts
			}
			if !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
		}
		if part.missing != "" {
			return nil, errors.New(part.missing)
		}
	}
	return names, nil
}

func describe(dir string, names []string) ([]store.File, error) {
	files := make([]store.File, len(names))
	for i, name := range names {
		var err error
		if files[i], err = store.Describe(dir, name); err != nil {
			return nil, err
		}
	}
	return files, nil
}

func encoderOf(dir string, files []store.File) Encoder {
	encoder := Encoder{Dir: dir, Digest: store.Digest(files)}
	for _, f := range files {
		encoder.Files = append(encoder.Files, f.Name)
	}
	return encoder
}

func fromFolder(dir string) (Encoder, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Encoder{}, err
	}
	names, err := choose(func(name string) error {
		_, err := os.Stat(filepath.Join(dir, name))
		return err
	})
	if err != nil {
		return Encoder{}, err
	}
	files, err := describe(dir, names)
	if err != nil {
		return Encoder{}, err
	}
	return encoderOf(dir, files), nil
}

func fromS3(ctx context.Context, location string, progress download.Progress) (Encoder, error) {
	bucket, err := store.Open(location)
	if err != nil {
		return Encoder{}, err
	}
	listing, err := bucket.List(ctx, "")
	if err != nil {
		return Encoder{}, err
	}
	if len(listing) == 0 {
		return Encoder{}, errors.New("nothing lies below this prefix; name the one that holds config.json")
	}
	objects := map[string]store.Object{}
	for _, object := range listing {
		objects[object.Name] = object
	}
	version := bucket.String()
	names, err := choose(func(name string) error {
		object, ok := objects[name]
		if !ok {
			return fs.ErrNotExist
		}
		version += fmt.Sprintln(name, object.Size, object.ETag, object.Modified.UnixNano())
		return nil
	})
	if err != nil {
		return Encoder{}, err
	}
	dir, err := cacheDir("s3", fingerprint(version))
	if err != nil {
		return Encoder{}, err
	}
	return cached(ctx, dir, func(staging string) ([]store.File, error) {
		for _, name := range names {
			if err := download.Object(ctx, bucket, objects[name], filepath.Join(staging, name), progress); err != nil {
				return nil, err
			}
		}
		return describe(staging, names)
	})
}
