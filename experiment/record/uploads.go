package record

import (
	"context"
	"net/url"

	"eventsmith.dev/eventsmith/experiment/store"
)

// Uploads is the store's folder for what submit has sent. Each location's files lie in Uploads/DIGEST,
// which the specs of runs refer to.
const Uploads = "uploads"

// Marks gives the folder that has an empty object for each experiment that submitted an upload.
func Marks(upload string) string { return upload + ".by" }

// Mark gives one experiment's object in Marks.
func Mark(upload, name string) string { return Marks(upload) + "/" + url.PathEscape(name) }

// MarkUpload makes an upload new again, so that gc spares it until its run has been recorded.
func MarkUpload(ctx context.Context, s store.Store, upload, name string) error {
	return s.Write(ctx, Mark(upload, name), nil)
}
