package download

import (
	"net/http"
	"testing"
	"time"
)

func TestARateLimitIsWaitedOutButNotWithoutEnd(t *testing.T) {
	for want, header := range map[time.Duration]http.Header{
		55 * time.Second: {"Ratelimit": {`"resolvers";r=0;t=55`}},
		7 * time.Second:  {"Retry-After": {"7"}},
		longestPause:     {"Retry-After": {"86400"}},
		time.Second:      {},
	} {
		if got := pause(time.Second, time.Minute, 0, &http.Response{StatusCode: http.StatusTooManyRequests, Header: header}); got != want {
			t.Errorf("%v gives a pause of %v, want %v", header, got, want)
		}
	}
}
