package store

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"slices"
	"strings"

	"github.com/minio/minio-go/v7"
)

var (
	// ErrUnavailable marks a store that is down, overloaded or silent. The same call may work later.
	ErrUnavailable = errors.New("the store is unavailable")
	// ErrFull marks a bucket that has reached its quota, or whose server's disk is full.
	ErrFull = errors.New("the store is full")
)

// explain names the object, and turns S3's codes into the errors of io/fs and of this package.
func (b bucket) explain(name string, err error) error {
	if err == nil {
		return nil
	}
	said := strings.TrimSuffix(err.Error(), ".")
	switch minio.ToErrorResponse(err).Code {
	case minio.NoSuchKey:
		err = fs.ErrNotExist
	case minio.PreconditionFailed:
		err = fs.ErrExist
	case minio.NoSuchBucket:
		err = fmt.Errorf("%s has no bucket %s; create it, or check AWS_ENDPOINT_URL", b.client.EndpointURL().Host, b.name)
	case minio.AccessDenied, minio.InvalidAccessKeyID, minio.SignatureDoesNotMatch, "ExpiredToken", "InvalidToken":
		err = fmt.Errorf("%w (%s); check AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and the bucket's policy", fs.ErrPermission, said)
	case "XMinioStorageFull", "XMinioAdminBucketQuotaExceeded", "QuotaExceeded": // the last is Ceph's
		err = fmt.Errorf("%w (%s); free space with `eventsmith gc`, or enlarge the bucket's volume or quota", ErrFull, said)
	default:
		if passing(err) {
			err = fmt.Errorf("%w: %w", ErrUnavailable, err)
		}
	}
	return fmt.Errorf("%s/%s: %w", b, name, err)
}

// passingCodes come with a status below 500, and yet a new request may succeed.
var passingCodes = []string{"RequestTimeout", "IncompleteBody", "NoSuchUpload", "ConditionalRequestConflict", "OperationAborted"}

// passing tells an outage from a mistake that waiting cannot mend.
func passing(err error) bool {
	if answer, ok := errors.AsType[minio.ErrorResponse](err); ok {
		status := answer.StatusCode
		return status >= 500 && status != http.StatusNotImplemented && status != http.StatusInsufficientStorage ||
			status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || slices.Contains(passingCodes, answer.Code)
	}
	// A failure to read the local file also has the methods of a net.Error.
	if errors.As(err, new(*tls.CertificateVerificationError)) || errors.Is(err, http.ErrSchemeMismatch) || errors.As(err, new(*fs.PathError)) {
		return false
	}
	return errors.As(err, new(net.Error)) || errors.Is(err, io.ErrUnexpectedEOF)
}
