package corpus

import "fmt"

// The limits keep a wrong or crafted file from using up memory, disk or time. All lie far above
// what annotated corpora need.
const (
	// maxDocumentBytes bounds one JSON record, or one text, annotation or XML file.
	maxDocumentBytes = 32 << 20
	// maxMarkedBytes bounds the text of a document's spans taken together, with markBytes more for
	// each, since a short record can mark a long text many times over.
	maxMarkedBytes = 256 << 20
	markBytes      = 128
	maxXMLDepth    = 100
	maxFolderDepth = 32
	// A compressed file may unpack to freeExpansion, plus maxExpansion times its own size.
	freeExpansion = 64 << 20
	maxExpansion  = 200
	// maxArchiveBytes and maxArchiveEntries bound what one archive puts on the disk.
	maxArchiveBytes   = 32 << 30
	maxArchiveEntries = 1_000_000
)

var (
	errTooLarge = fmt.Errorf("is over %d MiB, the limit for one document; split it into several", maxDocumentBytes>>20)
	errExpands  = fmt.Errorf("unpacks to more than %d times its size; if that is right, unpack it yourself and name the result",
		maxExpansion)
	errArchiveSize = fmt.Errorf("holds more than %d GiB or %d entries; unpack it yourself and name the folder",
		maxArchiveBytes>>30, maxArchiveEntries)
)

func mayUnpackTo(packed int64) int64 { return freeExpansion + maxExpansion*packed }

// room counts an archive's entries, by the sizes that they declare, against the limits.
type room struct {
	// packed is the archive's own size.
	packed, bytes int64
	entries       int
}

func (r *room) take(size uint64) error {
	if r.entries++; r.entries > maxArchiveEntries || size > uint64(maxArchiveBytes-r.bytes) {
		return errArchiveSize
	}
	if r.bytes += int64(size); r.bytes > mayUnpackTo(r.packed) {
		return errExpands
	}
	return nil
}
