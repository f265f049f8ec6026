// Package servertest starts real servers on loopback for tests, and stops them when the test ends.
package servertest

import (
	"bytes"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"net"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/minio/minio-go/v7"
	"github.com/minio/minio-go/v7/pkg/credentials"
	"github.com/minio/minio-go/v7/pkg/signer"
)

const (
	startTimeout = 2 * time.Minute
	bucket       = "eventsmith"
	region       = "us-east-1"
)

// MinIO starts the minio on the PATH, points the AWS_* variables at it for the rest of the test, and gives
// the s3:// location of an empty bucket. Without the program it skips the test, or in CI fails it.
func MinIO(t testing.TB) string {
	t.Helper()
	return StartMinIO(t).Location
}

// MinIOServer is a MinIO that can be killed and started again at one address, with its data.
type MinIOServer struct {
	// Address is host:port, and Location the bucket's s3:// name.
	Address, Location string
	User, Password    string

	t            testing.TB
	program, dir string
	kill         func()
}

// StartMinIO is MinIO for a test that wants a hold on the server.
func StartMinIO(t testing.TB) *MinIOServer {
	t.Helper()
	m := ServeMinIO(t)
	for _, variable := range m.Environment() {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	return m
}

// ServeMinIO is StartMinIO for a parallel test: it leaves this process's variables alone.
func ServeMinIO(t testing.TB) *MinIOServer {
	t.Helper()
	program := Program(t, "minio")
	m := &MinIOServer{
		Address: fmt.Sprintf("127.0.0.1:%d", freePort(t)), Location: "s3://" + bucket,
		t: t, program: program, dir: t.TempDir(), User: rand.Text(), Password: rand.Text(),
	}
	m.Start()
	return m
}

// Environment gives the AWS_* variables that lead to the server, each as NAME=VALUE.
func (m *MinIOServer) Environment() []string {
	return []string{
		"AWS_ENDPOINT_URL=http://" + m.Address, "AWS_ENDPOINT_URL_S3=", "AWS_REGION=" + region,
		"AWS_ACCESS_KEY_ID=" + m.User, "AWS_SECRET_ACCESS_KEY=" + m.Password, "AWS_SESSION_TOKEN=",
	}
}

// Start returns once the server is ready.
func (m *MinIOServer) Start() {
	m.t.Helper()
	var log bytes.Buffer
	server := exec.Command(m.program, "server", "--quiet", "--address", m.Address, filepath.Join(m.dir, "data"))
	server.Env = []string{
		"HOME=" + m.dir, "MINIO_ROOT_USER=" + m.User, "MINIO_ROOT_PASSWORD=" + m.Password,
		"MINIO_BROWSER=off", "MINIO_UPDATE=off", // no console port, and no call to MinIO's makers
	}
	server.Stdout, server.Stderr = &log, &log
	if err := server.Start(); err != nil {
		m.t.Fatal(err)
	}
	running, exited := context.WithCancel(context.Background())
	go func() {
		defer exited()
		_ = server.Wait() // it ends by being killed
	}()
	m.kill = func() {
		_ = server.Process.Kill()
		<-running.Done()
	}
	m.t.Cleanup(m.kill)
	if err := m.makeBucket(running); err != nil {
		m.kill()
		m.t.Fatalf("minio did not start: %v\n%s", err, &log)
	}
}

// Stop kills the server.
func (m *MinIOServer) Stop() { m.kill() }

// SetQuota limits the bucket to so many bytes.
func (m *MinIOServer) SetQuota(size int) {
	m.t.Helper()
	body := fmt.Appendf(nil, `{"quota": %d, "size": %[1]d, "quotatype": "hard"}`, size)
	request, err := http.NewRequestWithContext(m.t.Context(), http.MethodPut,
		"http://"+m.Address+"/minio/admin/v3/set-bucket-quota?bucket="+bucket, bytes.NewReader(body))
	if err != nil {
		m.t.Fatal(err)
	}
	request.Header.Set("X-Amz-Content-Sha256", fmt.Sprintf("%x", sha256.Sum256(body)))
	response, err := http.DefaultClient.Do(signer.SignV4(*request, m.User, m.Password, "", region))
	if err != nil {
		m.t.Fatal(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		m.t.Fatalf("minio refused the quota: %s", response.Status)
	}
}

// makeBucket tries until the server is ready.
func (m *MinIOServer) makeBucket(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	client, err := minio.New(m.Address, &minio.Options{Creds: credentials.NewStaticV4(m.User, m.Password, ""), Region: region, MaxRetries: 1})
	if err != nil {
		return err
	}
	for {
		err = client.MakeBucket(ctx, bucket, minio.MakeBucketOptions{})
		if minio.ToErrorResponse(err).Code == minio.BucketAlreadyOwnedByYou {
			return nil
		}
		if err == nil || ctx.Err() != nil {
			return err
		}
		time.Sleep(50 * time.Millisecond)
	}
}

func freePort(t testing.TB) int {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port
}
