// Package servertest starts real servers on loopback for tests, and stops them when the test ends.
package servertest

import (
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"net"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
)

const (
	startTimeout = 2 * time.Minute
	bucket       = "eventsmith"
	region       = "us-east-1"
)

// MinIO starts the minio on the PATH, points the AWS_* variables at it for the rest of the test, and gives
// the s3:// location of an empty bucket. Without the program it skips the test, or in CI fails it.
func MinIO(t *testing.T) string {
	t.Helper()
	program, err := exec.LookPath("minio")
	if err != nil {
		const advice = "minio is not on the PATH; `make test` provides it"
		if os.Getenv("CI") == "true" {
			t.Fatal(advice)
		}
		t.Skip(advice)
	}
	address := fmt.Sprintf("127.0.0.1:%d", freePort(t))
	user, password := rand.Text(), rand.Text()
	var log bytes.Buffer
	server := exec.Command(program, "server", "--quiet", "--address", address, t.TempDir())
	server.Env = []string{
		"HOME=" + t.TempDir(), "MINIO_ROOT_USER=" + user, "MINIO_ROOT_PASSWORD=" + password,
		"MINIO_BROWSER=off", "MINIO_UPDATE=off", // no console port, and no call to MinIO's makers
	}
	server.Stdout, server.Stderr = &log, &log
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	running, exited := context.WithCancel(context.Background())
	go func() {
		defer exited()
		_ = server.Wait() // it ends by being killed
	}()
	stop := func() {
		_ = server.Process.Kill()
		<-running.Done()
	}
	t.Cleanup(stop)
	if err := makeBucket(running, address, user, password); err != nil {
		stop()
		t.Fatalf("minio did not start: %v\n%s", err, &log)
	}
	for name, value := range map[string]string{
		"AWS_ENDPOINT_URL": "http://" + address, "AWS_ENDPOINT_URL_S3": "", "AWS_REGION": region,
		"AWS_ACCESS_KEY_ID": user, "AWS_SECRET_ACCESS_KEY": password, "AWS_SESSION_TOKEN": "",
	} {
		t.Setenv(name, value)
	}
	return "s3://" + bucket
}

// makeBucket tries until the server is ready.
func makeBucket(ctx context.Context, address, user, password string) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	client, err := minio.New(address, &minio.Options{Creds: credentials.NewStaticV4(user, password, ""), Region: region, MaxRetries: 1})
	if err != nil {
		return err
	}
	for {
		if err = client.MakeBucket(ctx, bucket, minio.MakeBucketOptions{}); err == nil || ctx.Err() != nil {
			return err
		}
		time.Sleep(50 * time.Millisecond)
	}
}

func freePort(t *testing.T) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}
