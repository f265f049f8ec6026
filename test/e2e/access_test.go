//go:build e2e

package e2e

import (
	"bufio"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"eventsmith.dev/eventsmith/experiment/cluster"
	"eventsmith.dev/eventsmith/experiment/store"
)

// as gives the release as seen by someone with one role in its namespace, such as --clusterrole=admin, and no other.
func (r *release) as(t *testing.T, name, role string) *release {
	t.Helper()
	r.run(t, "kubectl", "create", "serviceaccount", name)
	r.run(t, "kubectl", "create", "rolebinding", name, role, "--serviceaccount="+r.namespace+":"+name)
	token := strings.TrimSpace(r.run(t, "kubectl", "create", "token", name))
	limited := *r
	limited.kubeconfig = filepath.Join(t.TempDir(), "kubeconfig")
	check(t, clientcmd.WriteToFile(clientcmdapi.Config{
		CurrentContext: name,
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {Token: token}},
		Clusters: map[string]*clientcmdapi.Cluster{name: {
			Server: config.Host, CertificateAuthority: config.CAFile, CertificateAuthorityData: config.CAData,
		}},
	}, limited.kubeconfig))
	return &limited
}

func (r *release) key(name string) client.ObjectKey {
	return client.ObjectKey{Namespace: r.namespace, Name: name}
}

func (r *release) secret(t *testing.T, name, key string) string {
	t.Helper()
	var secret corev1.Secret
	check(t, api.Get(t.Context(), r.key(name), &secret))
	return string(secret.Data[key])
}

var loopback = regexp.MustCompile(`127\.0\.0\.1:\d+`)

// forward gives a loopback address that leads to a port of a Service until the test ends.
func (r *release) forward(t *testing.T, service, port string) string {
	t.Helper()
	return r.listen(t, "kubectl", "port-forward", "service/"+service, ":"+port)
}

// listen runs a program until the test ends, and gives the loopback address on its first line.
func (r *release) listen(t *testing.T, program string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), program, append(args, r.flags()...)...)
	cmd.Stderr = t.Output()
	out, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // it ends by being killed
	line, err := bufio.NewReader(out).ReadString('\n')
	check(t, err)
	go func() { _, _ = io.Copy(io.Discard, out) }() // a full pipe would stop it
	return loopback.FindString(line)
}

func (r *release) store(t *testing.T) store.Store {
	t.Helper()
	reached, err := cluster.Open(t.Context(), cluster.Options{Kubeconfig: r.kubeconfig, Namespace: r.namespace})
	check(t, err)
	t.Cleanup(reached.Close)
	s, err := reached.Store(t.Context())
	check(t, err)
	return s
}
