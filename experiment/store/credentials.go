package store

import (
	"time"

	"github.com/minio/minio-go/v7/pkg/credentials"
)

// anonymousFor is how long finding no credentials is remembered.
const anonymousFor = time.Minute

// firstCredentials takes those of the first provider that has any, and otherwise goes without.
func firstCredentials(providers ...credentials.Provider) *credentials.Credentials {
	return credentials.New(&chain{Chain: credentials.Chain{Providers: providers}})
}

// chain remembers that it found nothing. minio-go's own searches again before every request, and
// outside a cloud each search waits for the instance metadata service to time out.
type chain struct {
	credentials.Chain
	anonymousUntil time.Time
}

func (c *chain) RetrieveWithCredContext(cc *credentials.CredContext) (credentials.Value, error) {
	value, err := c.Chain.RetrieveWithCredContext(cc)
	if c.anonymousUntil = (time.Time{}); value.SignerType.IsAnonymous() {
		c.anonymousUntil = time.Now().Add(anonymousFor)
	}
	return value, err
}

func (c *chain) IsExpired() bool { return time.Now().After(c.anonymousUntil) && c.Chain.IsExpired() }
