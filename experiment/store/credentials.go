package store

import (
	"fmt"
	"time"

	"github.com/minio/minio-go/v7/pkg/credentials"
)

// anonymousFor is how long finding no credentials is remembered.
const anonymousFor = time.Minute

// firstCredentials takes those of the first provider that has any, and otherwise goes without.
func firstCredentials(providers ...credentials.Provider) *credentials.Credentials {
	return credentials.New(&chain{Providers: providers})
}

// chain remembers that it found nothing. minio-go's own searches again before every request, and
// outside a cloud each search waits for the instance metadata service to time out.
type chain struct {
	credentials.Chain
	anonymousUntil time.Time
	// found is whether there have ever been credentials.
	found bool
}

func (c *chain) RetrieveWithCredContext(cc *credentials.CredContext) (credentials.Value, error) {
	value, err := c.Chain.RetrieveWithCredContext(cc)
	switch c.anonymousUntil = (time.Time{}); {
	case !value.SignerType.IsAnonymous():
		c.found = true
	case c.found: // minio-go drops the provider's error, and going without would look like wrong credentials
		return value, fmt.Errorf("%w: its credentials have expired, and their provider gives no new ones", ErrUnavailable)
	default:
		c.anonymousUntil = time.Now().Add(anonymousFor)
	}
	return value, err
}

func (c *chain) IsExpired() bool { return time.Now().After(c.anonymousUntil) && c.Chain.IsExpired() }
