package store_test

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/pem"
	"errors"
	"io"
	"io/fs"
	"log"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/minio/minio-go/v7"

	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/internal/servertest"
)

func TestPatienceEndsWithItsLimitItsContextOrAnotherError(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		minute, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		for _, c := range []struct {
			ctx         context.Context
			fault, want error
			after       time.Duration
		}{
			{minute, store.ErrUnavailable, context.DeadlineExceeded, time.Minute},
			{t.Context(), store.ErrUnavailable, store.ErrUnavailable, time.Hour},
			{t.Context(), fs.ErrPermission, fs.ErrPermission, 0},
		} {
			start := time.Now()
			err := store.Patience{}.Do(c.ctx, func() error { return c.fault })
			if took := time.Since(start); !errors.Is(err, c.want) || took > c.after || took < c.after-10*time.Second {
				t.Errorf("%v gives %v after %v", c.fault, err, took)
			}
		}
	})
}

// stalling is a connection that falls silent, without closing, once the shared budget of bytes is spent.
type stalling struct {
	net.Conn
	budget *atomic.Int64
	dead   *atomic.Bool
}

func (c stalling) spend(n int) {
	if left := c.budget.Add(-int64(n)); left < 0 && left+int64(n) >= 0 {
		c.dead.Store(true)
	}
}

func (c stalling) Read(p []byte) (int, error) {
	if c.dead.Load() {
		_, err := io.Copy(io.Discard, c.Conn)
		return 0, cmp.Or(err, io.EOF)
	}
	n, err := c.Conn.Read(p)
	c.spend(n)
	return n, err
}

func (c stalling) Write(p []byte) (int, error) {
	if c.spend(len(p)); c.dead.Load() {
		return len(p), nil
	}
	return c.Conn.Write(p)
}

// retryOnce spares a test the four seconds for which minio-go repeats a failed request before the store hears of it.
func retryOnce(t *testing.T) {
	usual := minio.MaxRetry
	minio.MaxRetry = 2
	t.Cleanup(func() { minio.MaxRetry = usual })
}

func TestOutagesOfMinIO(t *testing.T) {
	retryOnce(t)
	server := servertest.StartMinIO(t)
	want := files{"weights": strings.Repeat(rand.Text(), 40_000)}
	var budget atomic.Int64
	s3 := store.S3FromEnvironment()
	s3.Silence = time.Second
	s3.Dial = func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		return stalling{conn, &budget, new(atomic.Bool)}, err
	}
	budget.Store(-1)
	plain, err := store.OpenS3(server.Location, s3)
	must(t, err)
	s := store.Patient(plain)

	t.Run("a transfer that hangs midway is taken up again", func(t *testing.T) {
		budget.Store(500_000)
		m := commit(t, s, "hang", want)
		budget.Store(500_000)
		if !maps.Equal(fetch(t, s, m), want) {
			t.Error("the files differ")
		}
		if again := -budget.Load(); again < 0 || again > 600_000 {
			t.Errorf("%d bytes came after the hang; want only the rest", again)
		}
	})
	t.Run("a read never joins two versions of an object", func(t *testing.T) {
		must(t, s.Write(t.Context(), "record", []byte(want["weights"])))
		budget.Store(500_000)
		body, err := s.Get(t.Context(), "record")
		must(t, err)
		defer body.Close()
		must(t, open(t, server.Location).Write(t.Context(), "record", make([]byte, 2e6)))
		_, err = io.ReadAll(body)
		wantError(t, err, "replaced while it was being read")
	})
	t.Run("a server that is killed is waited for", func(t *testing.T) {
		server.Stop()
		waits := make(chan error, 100)
		done := make(chan error)
		dir := want.write(t)
		go func() {
			_, err := store.Commit(t.Context(), store.Patience{Waiting: func(err error) { waits <- err }}.With(plain), "down", dir)
			done <- err
		}()
		wantError(t, <-waits, "the store is unavailable")
		server.Start()
		must(t, <-done)
		wantKeys(t, s, "", "hang", "down")
	})
	t.Run("a full bucket fails at once and leaves no result", func(t *testing.T) {
		server.SetQuota(100_000)
		_, err := store.Commit(t.Context(), s, "full", want.write(t))
		if wantError(t, err, "eventsmith gc"); !errors.Is(err, store.ErrFull) {
			t.Error(err)
		}
		wantKeys(t, s, "", "hang", "down")
	})
	t.Run("wrong credentials fail at once", func(t *testing.T) {
		s3.AccessKey, s3.SecretKey = os.Getenv("AWS_ACCESS_KEY_ID"), "wrong"
		refused, err := store.OpenS3(server.Location, s3)
		must(t, err)
		if _, err = store.Commit(t.Context(), store.Patient(refused), "k", want.write(t)); !errors.Is(err, fs.ErrPermission) {
			t.Error(err)
		}
	})
}

func TestAPrivateCAIsTrustedAndAnUnknownOneIsNoOutage(t *testing.T) {
	retryOnce(t)
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusNoContent) }))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	remove := func(ca []byte) error {
		s, err := store.OpenS3("s3://bucket", store.S3{Endpoint: server.URL, Region: "us-east-1", AccessKey: "a", SecretKey: "s", CA: ca})
		must(t, err)
		return s.Delete(t.Context(), "k")
	}
	must(t, remove(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	err := remove(nil)
	if wantError(t, err, "unknown authority"); errors.Is(err, store.ErrUnavailable) {
		t.Error(err)
	}
}
