package weights

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
)

// A safetensors file is the length of its header, the header as JSON, and the tensors' bytes.
const (
	lengthBytes = 8
	metadataKey = "__metadata__"
	// maxHeaderBytes is the format's own limit.
	maxHeaderBytes = 100_000_000
)

// record is a tensor's part of the header. Offsets count from the header's end.
type record struct {
	Type    Type     `json:"dtype"`
	Shape   []int    `json:"shape"`
	Offsets [2]int64 `json:"data_offsets"`
}

func indexSafetensors(content *io.SectionReader) (map[string]entry, error) {
	var length uint64
	if err := binary.Read(content, binary.LittleEndian, &length); err != nil {
		return nil, err
	}
	if length > maxHeaderBytes {
		return nil, fmt.Errorf("a safetensors header of %d bytes is impossible", length)
	}
	header, err := readAt(content, lengthBytes, int64(length))
	var records map[string]json.RawMessage
	if err == nil {
		err = json.Unmarshal(header, &records)
	}
	if err != nil {
		return nil, fmt.Errorf("safetensors header: %w", err)
	}
	delete(records, metadataKey)
	entries := make(map[string]entry, len(records))
	for name, raw := range records {
		if entries[name], err = parseRecord(raw, content, lengthBytes+int64(length)); err != nil {
			return nil, fmt.Errorf("tensor %q: %w", name, err)
		}
	}
	return entries, nil
}

func parseRecord(raw json.RawMessage, content *io.SectionReader, base int64) (entry, error) {
	var r record
	if err := json.Unmarshal(raw, &r); err != nil {
		return entry{}, err
	}
	want, err := byteSize(r.Shape, r.Type.Size())
	if err != nil {
		return entry{}, err
	}
	offset, size := base+r.Offsets[0], r.Offsets[1]-r.Offsets[0]
	if r.Offsets[0] < 0 || r.Type.Size() > 0 && size != want {
		return entry{}, fmt.Errorf("offsets %v do not hold the %d bytes of %s %v", r.Offsets, want, r.Type, r.Shape)
	}
	read := func() ([]byte, error) { return readAt(content, offset, size) }
	return entry{shape: r.Shape, kind: r.Type, read: read, stored: io.NewSectionReader(content, offset, size)}, checkExtent(content, offset, size)
}

// Write saves a safetensors file. It asks data for each tensor's bytes in the order of headers and
// is done with them before the next call, so only one tensor need be in memory. A failure leaves
// path as it was.
func Write(path string, headers []Header, data func(name string) ([]byte, error)) error {
	partial := path + ".partial"
	file, err := os.Create(partial)
	if err != nil {
		return fmt.Errorf("write weights: %w", err)
	}
	if err = errors.Join(writeSafetensors(file, headers, data), file.Close()); err == nil {
		err = os.Rename(partial, path)
	}
	if err != nil {
		return errors.Join(fmt.Errorf("write %s: %w", path, err), os.Remove(partial))
	}
	return nil
}

func writeSafetensors(w io.Writer, headers []Header, data func(name string) ([]byte, error)) error {
	header, sizes, err := encodeHeader(headers)
	if err != nil {
		return err
	}
	if _, err := w.Write(header); err != nil {
		return err
	}
	for i, h := range headers {
		elements, err := data(h.Name)
		if err != nil {
			return fmt.Errorf("tensor %q: %w", h.Name, err)
		}
		if int64(len(elements)) != sizes[i] {
			return fmt.Errorf("tensor %q has %d bytes, but %s %v needs %d", h.Name, len(elements), h.Type, h.Shape, sizes[i])
		}
		if _, err := w.Write(elements); err != nil {
			return err
		}
	}
	return nil
}

// encodeHeader gives all that comes before the tensors' bytes, and each tensor's size.
func encodeHeader(headers []Header) (header []byte, sizes []int64, err error) {
	records := map[string]any{metadataKey: map[string]string{"format": "pt"}} // as transformers marks its files
	var offset int64
	for _, h := range headers {
		size, err := byteSize(h.Shape, h.Type.Size())
		switch {
		case err != nil:
			return nil, nil, fmt.Errorf("tensor %q: %w", h.Name, err)
		case h.Type.Size() == 0:
			return nil, nil, fmt.Errorf("tensor %q has the unknown type %q", h.Name, h.Type)
		case records[h.Name] != nil:
			return nil, nil, fmt.Errorf("the name %q is taken", h.Name)
		}
		shape := append([]int{}, h.Shape...) // a scalar's is [], never null
		records[h.Name] = record{Type: h.Type, Shape: shape, Offsets: [2]int64{offset, offset + size}}
		sizes = append(sizes, size)
		offset += size
	}
	text, err := json.Marshal(records)
	for len(text)%8 != 0 { // aligns the tensors for readers that map the file
		text = append(text, ' ')
	}
	return append(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text...), sizes, err
}
