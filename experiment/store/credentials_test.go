package store

import (
	"errors"
	"testing"

	"github.com/minio/minio-go/v7/pkg/credentials"
)

// expiring counts how often it is asked, and what it gives has always expired.
type expiring struct {
	credentials.Static
	asked int
}

func (p *expiring) RetrieveWithCredContext(*credentials.CredContext) (credentials.Value, error) {
	p.asked++
	return p.Value, nil
}

func (*expiring) IsExpired() bool { return true }

func TestMissingCredentialsAreSoughtOnceButExpiredOnesAgain(t *testing.T) {
	for key, want := range map[string]int{"": 1, "key": 3} {
		provider := &expiring{}
		provider.AccessKeyID = key
		found := firstCredentials(provider)
		for range 3 {
			if value, err := found.GetWithContext(nil); value.AccessKeyID != key || err != nil {
				t.Fatalf("got key %q, %v; want %q", value.AccessKeyID, err, key)
			}
		}
		if provider.asked != want {
			t.Errorf("with key %q the provider was asked %d times, want %d", key, provider.asked, want)
		}
	}
}

func TestCredentialsThatCannotBeRenewedAreAnOutage(t *testing.T) {
	provider := &expiring{}
	found := firstCredentials(provider)
	for _, key := range []string{"first", "", "renewed"} {
		provider.AccessKeyID = key
		if value, err := found.GetWithContext(nil); value.AccessKeyID != key || errors.Is(err, ErrUnavailable) != (key == "") {
			t.Errorf("got key %q, %v; want %q", value.AccessKeyID, err, key)
		}
	}
}
