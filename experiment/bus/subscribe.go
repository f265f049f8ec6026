package bus

import (
	"context"
	"encoding/json"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// Subscribe gives the events of a run, or of all runs if run is empty: first those that the server has
// kept, then new ones, each once and in order. It waits out a server that is down, restarts or loses its
// data. The channel closes when ctx ends; the only error is a bad URL.
func Subscribe(ctx context.Context, serverURL, run string) (<-chan Event, error) {
	js, err := connect(serverURL)
	if err != nil {
		return nil, err
	}
	events := make(chan Event)
	s := subscription{js: js, filter: subject("*", "*"), events: events}
	if run != "" {
		s.filter = subject(token(run), "*")
	}
	go func() {
		defer close(events)
		defer js.Conn().Close()
		for again := true; again; again = pause(ctx) {
			s.follow(ctx)
		}
	}()
	return events, nil
}

type subscription struct {
	js     jetstream.JetStream
	filter string
	events chan<- Event
	// The last sequence number delivered, which means something only in the stream created at that time.
	delivered uint64
	created   time.Time
}

// follow delivers events until anything goes wrong. Every failure has the same cure, which is to start over.
func (s *subscription) follow(ctx context.Context) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	// An ordered consumer would reconnect by itself, but not notice that the stream is a new one.
	conn := s.js.Conn()
	conn.SetDisconnectErrHandler(func(*nats.Conn, error) { cancel() })
	if !conn.IsConnected() {
		return
	}
	stream, err := openStream(ctx, s.js)
	if err != nil {
		return
	}
	if info := stream.CachedInfo(); !info.Created.Equal(s.created) || info.State.LastSeq < s.delivered {
		s.created, s.delivered = info.Created, 0
	}
	consumer, err := stream.OrderedConsumer(ctx, jetstream.OrderedConsumerConfig{
		FilterSubjects:   []string{s.filter},
		DeliverPolicy:    jetstream.DeliverByStartSequencePolicy,
		OptStartSeq:      s.delivered + 1,
		MaxResetAttempts: 1,
		// The server would keep the consumer of each page that was closed for five minutes.
		InactiveThreshold: 30 * time.Second,
	})
	if err != nil {
		return
	}
	messages, err := consumer.Messages()
	if err != nil {
		return
	}
	defer messages.Stop()
	for {
		message, err := messages.Next(jetstream.NextContext(ctx))
		if err != nil || !s.deliver(ctx, message) {
			return
		}
	}
}

func (s *subscription) deliver(ctx context.Context, message jetstream.Msg) bool {
	meta, err := message.Metadata()
	if err != nil {
		return false
	}
	var e Event
	if json.Unmarshal(message.Data(), &e) == nil { // what is not an event is passed over
		select {
		case s.events <- e:
		case <-ctx.Done():
			return false
		}
	}
	s.delivered = meta.Sequence.Stream
	return true
}
