package bus

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// URLVariable names the environment variable that gives the URL of NATS, which may hold a password and so
// stays off the command line.
const URLVariable = "EVENTSMITH_NATS_URL"

const (
	retryWait      = 250 * time.Millisecond
	requestTimeout = 5 * time.Second
)

var errDown = errors.New("the server cannot be reached")

// streamConfig bounds what the server keeps; the oldest events go first.
var streamConfig = jetstream.StreamConfig{
	Name:              "EVENTSMITH",
	Subjects:          []string{"eventsmith.>"},
	Storage:           jetstream.FileStorage,
	Discard:           jetstream.DiscardOld,
	MaxAge:            7 * 24 * time.Hour,
	MaxBytes:          128 << 20,
	MaxMsgsPerSubject: 20_000,
}

// token spells any name as one part of a subject, where dots, spaces, "*" and ">" have meanings.
func token(name string) string { return "x" + hex.EncodeToString([]byte(name)) }

func subject(runToken, stepToken string) string { return "eventsmith." + runToken + "." + stepToken }

// connect fails only on a malformed URL. The connection is made and remade for as long as it takes.
func connect(serverURL string) (jetstream.JetStream, error) {
	if serverURL == "" { // which nats.go would take for its default address
		return nil, errors.New("no NATS URL is set")
	}
	conn, err := nats.Connect(serverURL, nats.Name("eventsmith"),
		nats.RetryOnFailedConnect(true), nats.MaxReconnects(-1), nats.ReconnectWait(2*retryWait), nats.IgnoreAuthErrorAbort(),
		nats.PingInterval(20*time.Second),
		nats.ReconnectBufSize(-1),                                         // fail while disconnected: the publisher has its own queue
		nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {})) // the default writes to stderr
	if _, malformed := errors.AsType[*url.Error](err); malformed { // its text would hold the token
		return nil, errors.New("the NATS URL is malformed; write nats://host:4222")
	}
	if err != nil {
		return nil, fmt.Errorf("connect to NATS: %w", err)
	}
	return jetstream.New(conn, jetstream.WithDefaultTimeout(requestTimeout))
}

// openStream creates the stream if need be, and respects the limits of one that exists.
func openStream(ctx context.Context, js jetstream.JetStream) (jetstream.Stream, error) {
	stream, err := js.Stream(ctx, streamConfig.Name)
	if errors.Is(err, jetstream.ErrStreamNotFound) {
		return js.CreateStream(ctx, streamConfig)
	}
	return stream, err
}

// pause waits before another try, and reports whether to make one.
func pause(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(retryWait):
		return true
	}
}
