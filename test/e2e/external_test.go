//go:build e2e

package e2e

import (
	"crypto/tls"
	"net"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"testing"

	"k8s.io/client-go/util/cert"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
)

// nodeAddress is where pods reach the tests, inside the network of hack/node.
const nodeAddress = "10.244.0.1"

// The external servers are the first release's, with TLS put in front of its MinIO.
func TestAReleaseRunsOnAnExternalStoreWithAPrivateCA(t *testing.T) {
	needOwnNode(t)
	t.Parallel()
	endpoint, ca := behindTLS(t, first.forward(t, "eventsmith-minio", "9000"))
	r := another(t, "external", "minio.enabled=false,store.location=s3://eventsmith/external,store.endpoint="+endpoint,
		"store.existingSecret=s3,privateCA.configMap=ca,nats.enabled=false,nats.existingSecret=bus")
	r.run(t, "kubectl", "create", "configmap", "ca", "--from-literal=ca.crt="+ca)
	r.run(t, "kubectl", "create", "secret", "generic", "s3",
		"--from-literal=AWS_ACCESS_KEY_ID="+first.secret(t, "eventsmith-store", "AWS_ACCESS_KEY_ID"),
		"--from-literal=AWS_SECRET_ACCESS_KEY="+first.secret(t, "eventsmith-store", "AWS_SECRET_ACCESS_KEY"))
	r.run(t, "kubectl", "create", "secret", "generic", "bus",
		"--from-literal=url=nats://"+first.secret(t, "eventsmith-nats", "token")+"@eventsmith-nats."+first.namespace+".svc:4222")
	check(t, r.install(t.Context()))

	dir := t.TempDir()
	r.run(t, "eventsmith", "submit", write(t, dir, "experiment.yaml", manifest(v1alpha1.Kind, "outside", tiny)), "--out", dir+"/out")
	mustContain(t, read(t, dir, "out", "report.md"), "odee")
	if objects, err := first.store(t).List(t.Context(), "external"); len(objects) == 0 {
		t.Errorf("nothing is below the prefix: %v", err)
	}
}

// behindTLS gives an https:// URL that leads to an address, and the certificates that vouch for it.
func behindTLS(t *testing.T, address string) (endpoint, ca string) {
	chain, key, err := cert.GenerateSelfSignedCertKey(nodeAddress, nil, nil)
	check(t, err)
	pair, err := tls.X509KeyPair(chain, key)
	check(t, err)
	server := httptest.NewUnstartedServer(httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address}))
	check(t, server.Listener.Close())
	server.Listener, err = net.Listen("tcp", nodeAddress+":0")
	check(t, err)
	server.TLS = &tls.Config{Certificates: []tls.Certificate{pair}}
	server.StartTLS()
	t.Cleanup(server.Close)
	return server.URL, string(chain)
}
