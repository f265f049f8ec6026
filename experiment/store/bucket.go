package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
)

const s3Scheme = "s3://"

// bucket is a store on S3.
type bucket struct {
	client *minio.Client
	name   string
	prefix string // empty, or ends in a slash
}

func (b bucket) String() string { return s3Scheme + path.Join(b.name, b.prefix) }

func (b bucket) Put(ctx context.Context, name, localFile string) error {
	if err := checkName(name); err != nil {
		return err
	}
	// When one part fails, minio-go leaves the others' goroutines waiting for ctx to end.
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// From a file, minio-go knows the size and can seek, so it neither buffers parts nor skips retries.
	_, err := b.client.FPutObject(ctx, b.name, b.prefix+name, localFile, minio.PutObjectOptions{})
	return b.explain(name, err)
}

func (b bucket) Create(ctx context.Context, name string, data []byte) error {
	if err := checkName(name); err != nil {
		return err
	}
	options := minio.PutObjectOptions{DisableMultipart: true} // the condition holds for single PUTs only
	options.SetMatchETagExcept("*")
	for try := 1; ; try++ {
		_, err := b.client.PutObject(ctx, b.name, b.prefix+name, bytes.NewReader(data), int64(len(data)), options)
		// AWS answers so while another write of the name is under way, which may yet fail.
		if minio.ToErrorResponse(err).Code != "ConditionalRequestConflict" || try == 10 {
			return b.explain(name, err)
		}
		time.Sleep(time.Duration(try) * 20 * time.Millisecond)
	}
}

func (b bucket) Write(ctx context.Context, name string, data []byte) error {
	if err := checkName(name); err != nil {
		return err
	}
	_, err := b.client.PutObject(ctx, b.name, b.prefix+name, bytes.NewReader(data), int64(len(data)), minio.PutObjectOptions{})
	return b.explain(name, err)
}

func (b bucket) Get(ctx context.Context, name string) (io.ReadCloser, error) {
	return b.GetRange(ctx, name, 0, -1)
}

func (b bucket) GetRange(ctx context.Context, name string, offset, length int64) (io.ReadCloser, error) {
	if err := checkName(name); err != nil {
		return nil, err
	}
	var options minio.GetObjectOptions
	switch {
	case length == 0: // which a Range header cannot say
		_, err := b.client.StatObject(ctx, b.name, b.prefix+name, options)
		return http.NoBody, b.explain(name, err)
	case length > 0:
		options.Set("Range", fmt.Sprintf("bytes=%d-%d", offset, offset+length-1))
	case offset > 0:
		options.Set("Range", fmt.Sprintf("bytes=%d-", offset))
	}
	// Core asks at once; Client.GetObject would report a missing object only on the first Read.
	body, info, _, err := minio.Core{Client: b.client}.GetObject(ctx, b.name, b.prefix+name, options)
	if minio.ToErrorResponse(err).StatusCode == http.StatusRequestedRangeNotSatisfiable {
		return http.NoBody, nil
	}
	if err != nil {
		return nil, b.explain(name, err)
	}
	return download{body, info.ETag, func(err error) error { return b.explain(name, err) }}, nil
}

func (b bucket) List(ctx context.Context, below string) ([]Object, error) {
	if below != "" {
		below = strings.TrimSuffix(below, "/")
		if err := checkName(below); err != nil {
			return nil, err
		}
		below += "/"
	}
	var objects []Object
	for item := range b.client.ListObjectsIter(ctx, b.name, minio.ListObjectsOptions{Prefix: b.prefix + below, Recursive: true}) {
		if item.Err != nil {
			return nil, b.explain(below, item.Err)
		}
		if !strings.HasSuffix(item.Key, "/") { // consoles make such objects to show empty folders
			objects = append(objects, Object{
				Name: strings.TrimPrefix(item.Key, b.prefix), Size: item.Size, Modified: item.LastModified, ETag: item.ETag,
			})
		}
	}
	// A cancelled listing ends without an error item.
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	slices.SortFunc(objects, sortedByName)
	return objects, nil
}

func (b bucket) Delete(ctx context.Context, name string) error {
	if err := checkName(name); err != nil {
		return err
	}
	return b.explain(name, b.client.RemoveObject(ctx, b.name, b.prefix+name, minio.RemoveObjectOptions{}))
}

// download is the body of an object.
type download struct {
	io.ReadCloser
	etag    string
	explain func(error) error
}

func (d download) Read(p []byte) (int, error) {
	n, err := d.ReadCloser.Read(p)
	if !errors.Is(err, io.EOF) {
		err = d.explain(err)
	}
	return n, err
}
