package server

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"eventsmith.dev/eventsmith"
	"eventsmith.dev/eventsmith/trainer/event"
)

// gatedModel finds an event on each text's first character. A call whose first text starts with
// "wait" reports its context, and goes on when the gate opens.
type gatedModel struct {
	waiting chan context.Context
	gate    chan struct{}
}

func (m gatedModel) ExtractAll(ctx context.Context, docs []eventsmith.Document, _ ...eventsmith.Option) ([]eventsmith.Document, error) {
	if len(docs) > 0 && strings.HasPrefix(docs[0].Text, "wait") {
		m.waiting <- ctx
		select {
		case <-m.gate:
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	docs = slices.Clone(docs)
	for i, doc := range docs {
		if doc.Text != "" {
			first := event.Mention{End: 1, Text: string([]rune(doc.Text)[:1])}
			docs[i].Events = []event.Event{{ID: "E1", Type: "Visit", Trigger: &first, Confidence: 0.9, Attributes: map[string]string{"Negation": "true"},
				Arguments: []event.Argument{{Role: "place", Mention: first, Confidence: 0.8}}}}
		}
	}
	return docs, nil
}

func (gatedModel) Schema() eventsmith.Schema {
	return eventsmith.Schema{
		Types:      []event.Type{{Name: "Visit", Roles: []string{"place"}, Triggered: true}},
		Attributes: []event.Attribute{{Name: "Negation", Values: []string{"true"}}},
	}
}

func (gatedModel) Info() eventsmith.Info { return eventsmith.Info{Location: "gated"} }

type running struct {
	*Server
	gatedModel
	t    *testing.T
	url  string
	stop context.CancelFunc
	done chan error
}

func startUnready(t *testing.T, change func(*Config)) running {
	t.Helper()
	c := Defaults
	c.DrainTimeout = time.Minute
	if change != nil {
		change(&c)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	s := running{New(c), gatedModel{make(chan context.Context, 8), make(chan struct{})}, t, "http://" + listener.Addr().String(), stop, make(chan error, 1)}
	go func() { s.done <- s.Serve(ctx, listener) }()
	return s
}

func start(t *testing.T, change func(*Config)) running {
	t.Helper()
	s := startUnready(t, change)
	s.Ready(s.gatedModel)
	return s
}

type answer struct {
	status int
	body   string
	header http.Header
}

// ask gives status 0 if no answer comes. Every answer in JSON must be as the OpenAPI document says.
func (s running) ask(ctx context.Context, method, path string, body io.Reader, headers ...string) answer {
	request, _ := http.NewRequestWithContext(ctx, method, s.url+path, body)
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	request.Host, request.Close = request.Header.Get("Host"), true
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return answer{body: err.Error()}
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return answer{body: err.Error()}
	}
	if response.Header.Get("Content-Type") == jsonType && path != "/openapi.json" {
		if err := conforms(string(text), method, path, fmt.Sprint("responses/", response.StatusCode)); err != nil {
			s.t.Errorf("%s %s answered %.200s: %v", method, path, text, err)
		}
	}
	return answer{response.StatusCode, string(text), response.Header}
}

func conforms(body, method, path, part string) error {
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(openAPI))
	if err != nil {
		return err
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("urn:api", document); err != nil {
		return err
	}
	schema, err := compiler.Compile(fmt.Sprintf("urn:api#/paths/%s/%s/%s/content/application~1json/schema",
		strings.ReplaceAll(path, "/", "~1"), strings.ToLower(method), part))
	if err != nil {
		return err
	}
	value, err := jsonschema.UnmarshalJSON(strings.NewReader(body))
	if err != nil {
		return err
	}
	return schema.Validate(value)
}

func (s running) get(path string, headers ...string) answer {
	return s.ask(s.t.Context(), http.MethodGet, path, nil, headers...)
}

func (s running) post(body string, headers ...string) answer {
	return s.ask(s.t.Context(), http.MethodPost, "/v1/extract", strings.NewReader(body), headers...)
}

// hold starts a request that stays in the model, and gives its answer to come and its context there.
func (s running) hold(ctx context.Context, size int) (<-chan answer, context.Context) {
	result := make(chan answer, 1)
	var asking sync.WaitGroup
	s.t.Cleanup(asking.Wait)
	asking.Go(func() {
		result <- s.ask(ctx, http.MethodPost, "/v1/extract", strings.NewReader(`{"text":"wait`+strings.Repeat(" ", size)+`"}`))
	})
	return result, <-s.waiting
}

func (s running) want(got answer, status int, part string) {
	s.t.Helper()
	if got.status != status || !strings.Contains(got.body, part) {
		s.t.Errorf("got %d %.300s\nwant %d with %s", got.status, got.body, status, part)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for start := time.Now(); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Since(start) > time.Minute {
			t.Fatalf("never happened: %s", what)
		}
	}
}

func TestOneTextOrManyComeBackInOrderWithTheirFields(t *testing.T) {
	s := start(t, nil)
	for body, want := range map[string]string{
		`{"text": ""}`: `{"id":"#1","text":"","events":[]}`,
		`{"text": "", "id": 7, "minConfidence": 0.5, "meta": {` + "\n" + `"a": 1.50}}`: `{"id":"7","text":"","events":[],"meta":{"a":1.50}}`,
		`{"texts": ["", "\ud83d\ude00"]}`:                                              `{"documents":[{"id":"#1","text":"","events":[]},{"id":"#2","text":"😀","events":[{"id":"E1"`,
		`{"documents": [{"id": "a", "text": "", "source": "x"}]}`:                      `{"documents":[{"id":"a","text":"","events":[],"source":"x"}]}`,
		`{"texts": []}`: `{"documents":[]}`,
	} {
		s.want(s.post(body), http.StatusOK, want)
		s.want(s.post("\uFEFF\r\n"+body+"\r\n"), http.StatusOK, want)
		if err := conforms(body, http.MethodPost, "/v1/extract", "requestBody"); err != nil {
			t.Errorf("%s: %v", body, err)
		}
	}
	s.want(s.get("/v1/schema"), http.StatusOK, `"roles":["place"]`)
	s.want(s.get("/v1/schema"), http.StatusOK, `"attributes":[{"name":"Negation","values":["true"]}]`)
	s.want(s.get("/openapi.json"), http.StatusOK, `"openapi"`)
	s.want(s.get("/v1/extract"), http.StatusMethodNotAllowed, "")
	s.want(s.get("/metrics"), http.StatusOK, `eventsmith_events_total{type="Visit"} 2`)
}

func TestBadJSONGets400WithTheCause(t *testing.T) {
	s := start(t, nil)
	for body, want := range map[string]string{
		``:                                   "not valid JSON",
		`{"text": "a",}`:                     "at byte 12",
		`{"text": "a"} {"text": "b"}`:        "after top-level value",
		"{\"text\": \"caf\xe9\"}":            "invalid UTF-8",
		`{"text": "a", "text": "b"}`:         "duplicate",
		`["a"]`:                              "not a JSON object",
		`"a"`:                                "not a JSON object",
		`null`:                               "neither a text nor an object",
		`{"body": "a"}`:                      `has the fields \"body\"`,
		`{"text": ["a"]}`:                    `needs a string in \"text\"`,
		`{"text": "a", "id": {}}`:            `\"id\"`,
		`{"texts": "a"}`:                     "is not a list",
		`{"texts": ["a", 3]}`:                "texts[1] is 3",
		`{"documents": [{"id": "a"}]}`:       "documents[0] needs a string",
		`{"text": "a", "texts": ["b"]}`:      "may stand beside",
		`{"text": "a", "minConfidence": 90}`: "from 0 to 1",
	} {
		s.want(s.post(body), http.StatusBadRequest, want)
	}
}

func TestABodyOverTheLimitGets413(t *testing.T) {
	s := start(t, func(c *Config) { c.MaxBody = 40_000 })
	body := func(size int) string { return `{"text":"` + strings.Repeat("a", size-11) + `"}` }
	s.want(s.post(body(40_000)), http.StatusOK, "")
	s.want(s.post(body(40_001)), http.StatusRequestEntityTooLarge, "40000 bytes")
	ofUnknownLength := io.MultiReader(strings.NewReader(body(40_001)))
	s.want(s.ask(t.Context(), http.MethodPost, "/v1/extract", ofUnknownLength), http.StatusRequestEntityTooLarge, "40000 bytes")
	s.want(s.post(`{"texts":[`+strings.Repeat(`"",`, maxDocuments)+`""]}`), http.StatusRequestEntityTooLarge, "10000 texts")
}

func TestAFullQueueGets429UntilThereIsRoom(t *testing.T) {
	s := start(t, func(c *Config) { c.MaxQueue = 1 })
	held, _ := s.hold(t.Context(), 0)
	refused := s.post(`{"text": "a"}`)
	if s.want(refused, http.StatusTooManyRequests, "queue is full"); refused.header.Get("Retry-After") == "" {
		t.Error("no Retry-After")
	}
	s.want(s.get("/readyz"), http.StatusOK, "")
	close(s.gate)
	s.want(<-held, http.StatusOK, "")
	eventually(t, "room", func() bool { return s.post(`{"text": "a"}`).status == http.StatusOK })
}

func TestLargeRequestsThatFillTheQueueLeaveRoomForSmallOnes(t *testing.T) {
	const size = 200_000
	s := start(t, func(c *Config) { c.MaxBody = size + 100 })
	s.hold(t.Context(), size)
	s.hold(t.Context(), size)
	s.want(s.post(`{"text": "`+strings.Repeat("a", size)+`"}`), http.StatusTooManyRequests, "")
	s.want(s.post(`{"text": "a"}`), http.StatusOK, "")
	close(s.gate)
	eventually(t, "all room given back", func() bool { return s.queue.bytes.TryAcquire(largeBodies * s.config.MaxBody) })
}

func TestARequestWhoseClientHasGoneIsDropped(t *testing.T) {
	s := start(t, nil)
	ctx, leave := context.WithCancel(t.Context())
	_, inModel := s.hold(ctx, 0)
	leave()
	<-inModel.Done()
	eventually(t, "counted as 499", func() bool {
		metrics := s.get("/metrics").body
		return strings.Contains(metrics, `eventsmith_requests_total{code="499"} 1`) && strings.Contains(metrics, "eventsmith_queue_requests 0")
	})
}

func TestShutdownFinishesWhatItHasTakenAndTakesNoMore(t *testing.T) {
	s := start(t, nil)
	held, _ := s.hold(t.Context(), 0)
	s.stop()
	eventually(t, "the port closes", func() bool { return s.get("/readyz").status == 0 })
	close(s.gate)
	s.want(<-held, http.StatusOK, `"events"`)
	if err := <-s.done; err != nil {
		t.Error(err)
	}
}

func TestShutdownSaysWhatItCutOff(t *testing.T) {
	s := start(t, func(c *Config) { c.DrainTimeout = time.Millisecond })
	_, inModel := s.hold(t.Context(), 0)
	s.stop()
	if err := <-s.done; err == nil || !strings.Contains(err.Error(), "cut off 1 requests") {
		t.Errorf("error = %v", err)
	}
	<-inModel.Done()
}

func TestBeforeItsModelTheServerIsAliveAndRequestsWait(t *testing.T) {
	s := startUnready(t, nil)
	s.want(s.get("/healthz"), http.StatusOK, "")
	s.want(s.get("/readyz"), http.StatusServiceUnavailable, "not loaded")
	early := make(chan answer)
	go func() { early <- s.post(`{"text": "a"}`) }()
	eventually(t, "the request waits", func() bool { return s.queue.length() == 1 })
	s.Ready(s.gatedModel)
	s.want(<-early, http.StatusOK, "Visit")
	s.want(s.get("/readyz"), http.StatusOK, "")
}

func TestATokenGuardsAllThatTellsOfTheModel(t *testing.T) {
	const token = "0123456789abcdef"
	s := start(t, func(c *Config) { c.Token = token })
	for given, status := range map[string]int{"": 401, "Bearer": 401, "Bearer " + token[1:]: 401, token: 401, "bearer " + token: 200} {
		s.want(s.post(`{"text": "a"}`, "Authorization", given, "Host", "events.example"), status, "")
		s.want(s.get("/v1/schema", "Authorization", given), status, "")
		s.want(s.get("/metrics", "Authorization", given), status, "")
	}
	for _, path := range []string{"/", "/healthz", "/readyz", "/openapi.json"} {
		s.want(s.get(path), http.StatusOK, "")
	}
}

func TestWithoutATokenOtherHostsAndSitesAreRefused(t *testing.T) {
	s := start(t, nil)
	s.want(s.post(`{"text": "a"}`, "Host", "localhost:8080"), http.StatusOK, "")
	s.want(s.post(`{"text": "a"}`, "Host", "[::1]:8080"), http.StatusOK, "")
	s.want(s.post(`{"text": "a"}`, "Host", "127.0.0.1.example"), http.StatusForbidden, "token")
	s.want(s.post(`{"text": "a"}`, "Origin", "https://site.example"), http.StatusForbidden, "token")
}
