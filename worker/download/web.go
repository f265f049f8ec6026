package download

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"time"

	"github.com/hashicorp/go-retryablehttp"

	"eventsmith.dev/eventsmith/experiment/redact"
)

// stallTimeout ends a request that has brought nothing for this long.
const stallTimeout = time.Minute

var errStalled = errors.New("the server sent nothing for a minute")

// ErrTemporary marks a download that failed through no fault of its location, so another may succeed.
var ErrTemporary = errors.New("the fault may pass")

// Temporary marks err as ErrTemporary, and keeps its text.
func Temporary(err error) error { return temporary{err} }

type temporary struct{ error }

func (t temporary) Unwrap() []error { return []error{t.error, ErrTemporary} }

// StatusError is an answer of 400 or above.
type StatusError struct {
	URL    string // redacted
	Code   int
	Header http.Header
}

func (e *StatusError) Error() string {
	return fmt.Sprintf("%s answered %d %s", e.URL, e.Code, http.StatusText(e.Code))
}

// Is gives ErrTemporary for an answer after which asking again later may help.
func (e *StatusError) Is(target error) bool {
	return target == ErrTemporary && (e.Code >= 500 || e.Code == http.StatusTooManyRequests || e.Code == http.StatusRequestTimeout)
}

// Get saves a URL as a local file. A bearer token, if given, goes to the URL's own host only. An error
// leaves no file.
func Get(ctx context.Context, location, token, target string, progress Progress) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	response, err := request(ctx, http.MethodGet, location, token)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return &StatusError{URL: redact.URL(location), Code: response.StatusCode, Header: response.Header}
	}
	stall := time.AfterFunc(stallTimeout, func() { cancel(errStalled) })
	defer stall.Stop()
	if err := save(watched{response.Body, stall}, response.ContentLength, target, progress); err != nil {
		return fmt.Errorf("download %s: %w", redact.URL(location), err)
	}
	return nil
}

// Head gives the headers of the last answer from the URL's own host: it follows no redirect to another.
func Head(ctx context.Context, location, token string) (http.Header, error) {
	response, err := request(ctx, http.MethodHead, location, token)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusBadRequest {
		return nil, &StatusError{URL: redact.URL(location), Code: response.StatusCode, Header: response.Header}
	}
	return response.Header, nil
}

// transport is shared so that connections are, and takes proxies from the environment.
var transport = func() *http.Transport {
	t := http.DefaultTransport.(*http.Transport).Clone()
	t.ResponseHeaderTimeout = stallTimeout
	t.DisableCompression = true // sizes and checksums are of the file itself
	return t
}()

func request(ctx context.Context, method, location, token string) (*http.Response, error) {
	client := retryablehttp.Client{
		HTTPClient: &http.Client{Transport: transport, CheckRedirect: checkRedirect},
		RetryMax:   3, RetryWaitMin: 250 * time.Millisecond, RetryWaitMax: 4 * time.Second,
		CheckRetry: retryablehttp.DefaultRetryPolicy, Backoff: pause,
		ErrorHandler: retryablehttp.PassthroughErrorHandler,
	}
	var response *http.Response
	req, err := retryablehttp.NewRequestWithContext(ctx, method, location, nil)
	if err == nil {
		req.Header.Set("User-Agent", "eventsmith")
		req.Header.Set("Accept-Encoding", "identity") // without it, a server is free to compress
		if token != "" {
			req.Header.Set("Authorization", "Bearer "+token)
		}
		response, err = client.Do(req)
	}
	if failure, ok := errors.AsType[*url.Error](err); ok { // whose text has the whole URL, perhaps a signed one
		err = failure.Err
		if again, _ := retryablehttp.DefaultRetryPolicy(ctx, nil, failure); again && failure.Op != "parse" {
			err = Temporary(err)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("reach %s: %w", redact.URL(location), err)
	}
	return response, nil
}

// The hub counts requests over five minutes, and its RateLimit header gives the seconds that are left.
const longestPause = 5 * time.Minute

var secondsLeft = regexp.MustCompile(`;\s*t=(\d{1,6})`)

// pause waits as long as the server asks, but not without end, as the library would.
func pause(least, most time.Duration, attempt int, response *http.Response) time.Duration {
	wait := retryablehttp.DefaultBackoff(least, most, attempt, response)
	if response != nil && response.StatusCode == http.StatusTooManyRequests {
		if left := secondsLeft.FindStringSubmatch(response.Header.Get("RateLimit")); left != nil {
			wait, _ = time.ParseDuration(left[1] + "s")
		}
	}
	return min(wait, longestPause)
}

func checkRedirect(next *http.Request, via []*http.Request) error {
	if len(via) >= 10 {
		return errors.New("stopped after 10 redirects")
	}
	next.Header.Del("Referer") // it would repeat a signed URL
	if first := via[0].URL; next.URL.Scheme == first.Scheme && next.URL.Host == first.Host {
		return nil
	}
	if next.Method == http.MethodHead {
		return http.ErrUseLastResponse
	}
	next.Header.Del("Authorization") // net/http would keep it for a subdomain or another port
	return nil
}

// watched puts off a timer for as long as bytes keep coming.
type watched struct {
	body  io.Reader
	stall *time.Timer
}

func (w watched) Read(p []byte) (int, error) {
	w.stall.Reset(stallTimeout)
	n, err := w.body.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = Temporary(err)
	}
	return n, err
}
