package servertest

import (
	"fmt"
	"testing"

	"github.com/nats-io/nats-server/v2/server"
)

// NATS is a JetStream server that can be stopped and started again at one address.
type NATS struct {
	URL string
	// Dir holds the server's data. Change it between Stop and Start to lose that.
	Dir string

	t      *testing.T
	port   int
	server *server.Server
}

// NewNATS picks an address for a server, which is down until Start.
func NewNATS(t *testing.T) *NATS {
	t.Helper()
	n := &NATS{Dir: t.TempDir(), t: t, port: freePort(t)}
	n.URL = fmt.Sprintf("nats://127.0.0.1:%d", n.port)
	return n
}

// Start returns once the server takes connections.
func (n *NATS) Start() {
	n.t.Helper()
	var err error
	n.server, err = server.NewServer(&server.Options{
		Host: "127.0.0.1", Port: n.port, JetStream: true, StoreDir: n.Dir, NoSigs: true,
		JetStreamMaxStore: 1 << 30, JetStreamMaxMemory: 64 << 20,
	})
	if err != nil {
		n.t.Fatal(err)
	}
	n.t.Cleanup(n.Stop)
	n.server.Start()
	if !n.server.ReadyForConnections(startTimeout) {
		n.t.Fatalf("NATS did not start at %s", n.URL)
	}
}

// Stop returns once the server, which must have been started, has ended.
func (n *NATS) Stop() {
	n.server.Shutdown()
	n.server.WaitForShutdown()
}
