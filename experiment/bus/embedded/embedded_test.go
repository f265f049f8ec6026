package embedded_test

import (
	"errors"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/nats-io/nats.go"

	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/bus/embedded"
)

func TestServerCarriesEventsOnLoopbackForThoseWithItsToken(t *testing.T) {
	server, err := embedded.Start(filepath.Join(t.TempDir(), "new"))
	if err != nil {
		t.Fatal(err)
	}
	defer server.Close()
	address, err := url.Parse(server.URL)
	if err != nil || address.Hostname() != "127.0.0.1" {
		t.Fatalf("the URL is %s: %v", server.URL, err)
	}
	if _, err := nats.Connect(address.Host); !errors.Is(err, nats.ErrAuthorization) {
		t.Errorf("connecting without the token gives %v", err)
	}

	events, err := bus.Subscribe(t.Context(), server.URL, "r")
	if err != nil {
		t.Fatal(err)
	}
	p := bus.NewPublisher(server.URL)
	p.Publish(bus.Event{Run: "r", Step: "prepare"})
	if got := <-events; got.Step != "prepare" {
		t.Errorf("got %+v", got)
	}
	if err := p.Close(); err != nil {
		t.Error(err)
	}
}

func TestUnusableFolderIsAnErrorThatSaysWhy(t *testing.T) {
	file := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(file, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	if _, err := embedded.Start(file); err == nil || !strings.Contains(err.Error(), "directory") {
		t.Errorf("got %v", err)
	}
}
