package cluster

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"time"

	corev1 "k8s.io/api/core/v1"

	"eventsmith.dev/eventsmith/experiment/store"
)

// outageLimit is how long a command waits for a store that has gone away.
const outageLimit = 10 * time.Minute

// serviceHost matches the names that only the cluster's own DNS knows: SERVICE.NAMESPACE.svc[.DOMAIN].
var serviceHost = regexp.MustCompile(`^([a-z0-9-]+)\.([a-z0-9-]+)\.svc(\.[a-z0-9.-]*local\.?)?$`)

// Store opens the release's store, with its credentials, or with the user's own where the workers go by
// their identity. One inside the cluster is reached by port-forwarding. It has answered once when Store
// returns, and from then on it waits out lost connections.
func (r *Release) Store(ctx context.Context) (store.Store, error) {
	s3, err := r.s3(ctx)
	if err != nil {
		return nil, fmt.Errorf("find the store: %w", err)
	}
	s, err := store.OpenS3(r.Config["store"], s3)
	if err != nil {
		return nil, err
	}
	if s3.Dial != nil {
		// The S3 client would try for seconds, and then hide a lack of rights as a lost connection.
		conn, err := s3.Dial(ctx, "", "")
		if err != nil {
			return nil, fmt.Errorf("reach the store: %w", err)
		}
		conn.Close()
	}
	if _, _, err := store.Lookup(ctx, s, "probe"); err != nil {
		return nil, fmt.Errorf("reach the store: %w", err)
	}
	return store.Patience{Limit: outageLimit}.With(s), nil
}

func (r *Release) s3(ctx context.Context) (store.S3, error) {
	s3 := store.S3{Endpoint: r.Config["endpoint"], Region: r.Config["region"]}
	if name := r.Config["storeSecret"]; name != "" {
		secret, err := r.Secret(ctx, name)
		if err != nil {
			return s3, err
		}
		s3.AccessKey, s3.SecretKey = string(secret["AWS_ACCESS_KEY_ID"]), string(secret["AWS_SECRET_ACCESS_KEY"])
		s3.SessionToken = string(secret["AWS_SESSION_TOKEN"])
	}
	if name := r.Config["caConfigMap"]; name != "" {
		ca, err := get[corev1.ConfigMap](ctx, r.core("configmaps", r.Namespace), name)
		if err != nil {
			return s3, err
		}
		s3.CA = []byte(ca.Data[r.Config["caKey"]])
	}
	endpoint, err := url.Parse(s3.Endpoint)
	if err != nil {
		return s3, err
	}
	if host := serviceHost.FindStringSubmatch(endpoint.Hostname()); host != nil {
		port, err := strconv.Atoi(cmp.Or(endpoint.Port(), map[string]string{"http": "80", "https": "443"}[endpoint.Scheme]))
		s3.Dial = r.dialer(service{namespace: host[2], name: host[1], port: port})
		return s3, err
	}
	return s3, nil
}
