package weights

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"

	"github.com/nlpodyssey/gopickle/types"
)

// Both PyTorch formats hold a pickled state dict whose tensors are views of storages, and keep the
// storages' bytes outside the pickle. gopickle's pytorch package is not used for them: it loads
// every storage at once, at whatever size the file claims, and never returns on an empty file.
const (
	zipMagic    = "PK\x03\x04"
	legacyMagic = "\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19"
)

// indexZip reads the format of PyTorch 1.6 and later: NAME/data.pkl, and NAME/data/KEY for each storage.
func indexZip(content *io.SectionReader) (map[string]entry, error) {
	archive, err := zip.NewReader(content, content.Size())
	if err != nil {
		return nil, fmt.Errorf("PyTorch archive is cut short or damaged: %w", err)
	}
	at := slices.IndexFunc(archive.File, func(f *zip.File) bool { return path.Base(f.Name) == "data.pkl" })
	if at < 0 {
		return nil, errors.New("the archive has no data.pkl, so torch.save did not write it")
	}
	pickled, err := readMember(archive.File[at], content.Size())
	if err != nil {
		return nil, err
	}
	u := newUnpickler(bytes.NewReader(pickled), content.Size())
	dict, err := u.next()
	if err != nil {
		return nil, err
	}
	folder := path.Join(path.Dir(archive.File[at].Name), "data")
	for _, member := range archive.File {
		s := u.storages[path.Base(member.Name)]
		if s == nil || path.Dir(member.Name) != folder {
			continue
		}
		if member.UncompressedSize64 != uint64(s.size) {
			return nil, fmt.Errorf("%s has %d bytes instead of %d", member.Name, member.UncompressedSize64, s.size)
		}
		s.read = func() ([]byte, error) { return readMember(member, content.Size()) }
	}
	return stateDict(dict, content.Size())
}

// readMember reads a member to its end, which is where zip compares the checksum.
func readMember(member *zip.File, limit int64) ([]byte, error) {
	if member.UncompressedSize64 > uint64(limit) {
		return nil, fmt.Errorf("%s claims %d bytes, more than the whole file", member.Name, member.UncompressedSize64)
	}
	r, err := member.Open()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", member.Name, err)
	}
	data := make([]byte, member.UncompressedSize64)
	if _, err = io.ReadFull(r, data); err == nil {
		_, err = io.Copy(io.Discard, r)
	}
	if err = errors.Join(err, r.Close()); err != nil {
		return nil, fmt.Errorf("%s: %w", member.Name, err)
	}
	return data, nil
}

// indexLegacy reads the older format: five pickles (magic number, version, system, state dict and
// storage keys), then for each key the number of its elements and their bytes.
func indexLegacy(content *io.SectionReader) (map[string]entry, error) {
	u := newUnpickler(content, content.Size())
	var pickles [5]any
	for i := range pickles {
		var err error
		if pickles[i], err = u.next(); err != nil {
			return nil, err
		}
	}
	dict := pickles[3]
	keys, ok := pickles[4].(*types.List)
	if !ok {
		return nil, errors.New("the list of storages is missing")
	}
	offset := u.input.consumed
	for _, item := range *keys {
		key, _ := item.(string)
		s := u.storages[key]
		if s == nil {
			return nil, fmt.Errorf("storage %q belongs to no tensor", key)
		}
		count, err := readAt(content, offset, 8)
		start := offset + 8
		if err == nil {
			err = checkExtent(content, start, s.size)
		}
		if err != nil {
			return nil, fmt.Errorf("storage %q: %w", key, err)
		}
		if n := binary.LittleEndian.Uint64(count); n != uint64(s.length) {
			return nil, fmt.Errorf("storage %q has %d elements instead of %d", key, n, s.length)
		}
		s.read = func() ([]byte, error) { return readAt(content, start, s.size) }
		offset = start + s.size
	}
	return stateDict(dict, content.Size())
}

// stateDict lists the tensors of an unpickled dict, none of which may be larger than limit.
func stateDict(dict any, limit int64) (map[string]entry, error) {
	var items types.Dict
	switch d := dict.(type) {
	case *types.Dict:
		items = *d
	case *types.OrderedDict:
		for key, item := range d.Map {
			items.Set(key, item.Value)
		}
	}
	entries, shared := map[string]entry{}, &sharedStorage{}
	for _, item := range items {
		name, named := item.Key.(string)
		v, isTensor := item.Value.(view)
		if !named || !isTensor {
			continue
		}
		if err := v.check(limit); err != nil {
			return nil, fmt.Errorf("tensor %q: %w", name, err)
		}
		entries[name] = entry{shape: v.shape, kind: v.storage.kind, read: func() ([]byte, error) { return v.read(shared) }}
	}
	if len(entries) == 0 {
		return nil, errors.New("it holds no dict of tensors, as torch.save(model.state_dict()) writes")
	}
	return entries, nil
}
