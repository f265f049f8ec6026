// Package embedded runs a NATS server inside this process, as the bus of a local run. It stands apart
// from package bus so that clients of an outside server need not link one.
package embedded

import (
	"crypto/rand"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/nats-io/nats-server/v2/server"
)

// Server is a running NATS server with JetStream.
type Server struct {
	// URL reaches the server, from this machine only. It holds the token that admits clients, so hand it
	// to child processes in their environment rather than in their arguments, which other users can see.
	URL  string
	nats *server.Server
}

// Start serves on a free loopback port, and keeps events in dir, which no other server may be using.
func Start(dir string) (*Server, error) {
	token := rand.Text()
	nats, err := server.NewServer(&server.Options{
		Host: "127.0.0.1", Port: server.RANDOM_PORT, Authorization: token,
		JetStream: true, StoreDir: dir,
		// Stated, because the default follows the free disk space and can refuse the stream.
		JetStreamMaxStore: 1 << 30, JetStreamMaxMemory: 64 << 20,
		NoSigs: true, // signals are the runner's to handle
	})
	if err != nil {
		return nil, fmt.Errorf("start NATS in %s: %w", dir, err)
	}
	log := &fatalLog{}
	nats.SetLogger(log, false, false)
	nats.Start()
	s := &Server{nats: nats}
	if cause := log.cause.Load(); cause != nil {
		s.Close()
		return nil, fmt.Errorf("start NATS in %s: %s", dir, *cause)
	}
	if !nats.ReadyForConnections(30 * time.Second) {
		s.Close()
		return nil, fmt.Errorf("start NATS in %s: it did not begin to listen on 127.0.0.1", dir)
	}
	s.URL = fmt.Sprintf("nats://%s@%s", token, nats.Addr())
	return s, nil
}

// Close stops the server and waits for it to end.
func (s *Server) Close() {
	s.nats.Shutdown()
	s.nats.WaitForShutdown()
}

// fatalLog keeps why the server gave up, which it tells only its logger, and drops all else.
type fatalLog struct{ cause atomic.Pointer[string] }

func (l *fatalLog) Fatalf(format string, v ...any) { l.cause.Store(new(fmt.Sprintf(format, v...))) }
func (*fatalLog) Errorf(string, ...any)            {}
func (*fatalLog) Warnf(string, ...any)             {}
func (*fatalLog) Noticef(string, ...any)           {}
func (*fatalLog) Debugf(string, ...any)            {}
func (*fatalLog) Tracef(string, ...any)            {}
