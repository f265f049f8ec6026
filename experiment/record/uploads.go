package record

import (
	"context"
	"net/url"
	"regexp"

	"eventsmith.dev/eventsmith/experiment/store"
)

// Uploads is the store's folder for what submit has sent. Each location's files lie in Uploads/DIGEST,
// which the specs of runs refer to.
const Uploads = "uploads"

var uploadedTo = regexp.MustCompile(`^s3://(?:[^/]+/)+?` + Uploads + `/[0-9a-f]{64}/`)

// AsSubmitted gives a location by the name that it had on the user's machine, if submit uploaded it.
func AsSubmitted(location string) string { return uploadedTo.ReplaceAllString(location, "") }

// Marks gives the folder that has an empty object for each experiment that submitted an upload.
func Marks(upload string) string { return upload + ".by" }

// Mark gives one experiment's object in Marks.
func Mark(upload, name string) string { return Marks(upload) + "/" + url.PathEscape(name) }

// MarkUpload makes an upload new again, so that gc spares it until its run has been recorded.
func MarkUpload(ctx context.Context, s store.Store, upload, name string) error {
	return s.Write(ctx, Mark(upload, name), nil)
}
