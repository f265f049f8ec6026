package store

import (
	"cmp"
	"context"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/s3utils"
)

// S3 says how to reach a bucket.
type S3 struct {
	// Endpoint is https://host or http://host:port. Empty means Amazon's.
	Endpoint string
	Region   string
	// Without an AccessKey, credentials come from AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, else the
	// shared credentials file, else the workload's identity.
	AccessKey, SecretKey, SessionToken string
	// CA holds PEM certificates to trust beside the system's.
	CA []byte
	// Dial, if set, makes every connection, and no proxy is used.
	Dial func(ctx context.Context, network, address string) (net.Conn, error)
	// Silence is how long a connection may carry nothing before its request fails; 0 means a minute.
	Silence time.Duration
}

// S3FromEnvironment follows AWS's own tools: AWS_ENDPOINT_URL_S3 or AWS_ENDPOINT_URL, and AWS_REGION or
// AWS_DEFAULT_REGION.
func S3FromEnvironment() S3 {
	return S3{
		Endpoint: cmp.Or(os.Getenv("AWS_ENDPOINT_URL_S3"), os.Getenv("AWS_ENDPOINT_URL")),
		Region:   cmp.Or(os.Getenv("AWS_REGION"), os.Getenv("AWS_DEFAULT_REGION")),
	}
}

// OpenS3 gives the store at s3://bucket/prefix. It sends no request.
func OpenS3(location string, s3 S3) (Store, error) {
	name, prefix, _ := strings.Cut(strings.TrimPrefix(location, s3Scheme), "/")
	if strings.ContainsAny(name, ":@") { // and so the location is not repeated
		return nil, errors.New("an s3:// location holds no host or password; write s3://bucket/prefix, and set AWS_ENDPOINT_URL, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY")
	}
	err := s3utils.CheckValidBucketName(name)
	if prefix = strings.Trim(prefix, "/"); prefix != "" {
		err = errors.Join(err, checkName(prefix))
		prefix += "/"
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w; write s3://bucket/prefix", location, err)
	}
	client, err := s3.client()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", location, err)
	}
	return bucket{client: client, name: name, prefix: prefix}, nil
}

func (s3 S3) client() (*minio.Client, error) {
	endpoint, err := url.Parse(cmp.Or(s3.Endpoint, "https://s3.amazonaws.com"))
	if err != nil || endpoint.Host == "" || strings.Trim(endpoint.Path, "/") != "" ||
		(endpoint.Scheme != "http" && endpoint.Scheme != "https") {
		return nil, errors.New("AWS_ENDPOINT_URL must look like https://host or http://host:9000")
	}
	secure := endpoint.Scheme == "https"
	transport, err := s3.transport(secure)
	if err != nil {
		return nil, err
	}
	return minio.New(endpoint.Host, &minio.Options{Secure: secure, Region: s3.Region, Creds: s3.credentials(), Transport: transport})
}

func (s3 S3) credentials() *credentials.Credentials {
	if s3.AccessKey != "" {
		return credentials.NewStaticV4(s3.AccessKey, s3.SecretKey, s3.SessionToken)
	}
	return firstCredentials(
		&credentials.EnvAWS{},
		&credentials.FileAWSCredentials{},
		&credentials.IAM{Client: &http.Client{Timeout: 10 * time.Second}},
	)
}

func (s3 S3) transport(secure bool) (*http.Transport, error) {
	transport, err := minio.DefaultTransport(secure)
	if err != nil {
		return nil, err
	}
	if s3.Dial != nil {
		transport.DialContext, transport.Proxy = s3.Dial, nil
	}
	// minio-go limits only the wait for an answer's header, so a transfer that stalls would hang for good.
	dial, silence := transport.DialContext, cmp.Or(s3.Silence, time.Minute)
	transport.IdleConnTimeout = silence / 2
	transport.DialContext = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := dial(ctx, network, address)
		if err != nil {
			return nil, err
		}
		return watched{conn, silence}, nil
	}
	if secure && len(s3.CA) > 0 {
		roots, err := x509.SystemCertPool()
		if err != nil {
			return nil, err
		}
		if !roots.AppendCertsFromPEM(s3.CA) {
			return nil, errors.New("the store's CA holds no PEM certificate")
		}
		transport.TLSClientConfig.RootCAs = roots
	}
	return transport, nil
}

// watched is a connection that fails once nothing has moved, either way, for a while.
type watched struct {
	net.Conn
	silence time.Duration
}

func (c watched) Read(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.silence)) // a closed connection says so below
	return c.Conn.Read(p)
}

func (c watched) Write(p []byte) (int, error) {
	_ = c.SetDeadline(time.Now().Add(c.silence))
	return c.Conn.Write(p)
}
