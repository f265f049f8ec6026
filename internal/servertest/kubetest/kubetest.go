// Package kubetest starts the parts of a real control plane on loopback, and stops them when the test
// ends. It is apart from servertest, whose other users would pay for linking it.
package kubetest

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/envtest"

	"eventsmith.dev/eventsmith/internal/servertest"
)

const startTimeout = 2 * time.Minute

// Kubernetes is a real kube-apiserver and etcd. It has no node, so nothing runs a pod.
type Kubernetes struct {
	// Config and the file Kubeconfig are an administrator's.
	Config     *rest.Config
	Kubeconfig string

	t testing.TB
}

// Start starts the kube-apiserver and etcd on the PATH, and installs the CRDs in the given
// folders. Without the programs it skips the test, or in CI fails it.
func Start(t testing.TB, crds ...string) *Kubernetes {
	t.Helper()
	env := &envtest.Environment{
		CRDDirectoryPaths: crds, ErrorIfCRDPathMissing: true, UseExistingCluster: new(false),
		CRDInstallOptions: envtest.CRDInstallOptions{MaxTime: startTimeout}, ControlPlaneStartTimeout: startTimeout, ControlPlaneStopTimeout: startTimeout,
	}
	env.ControlPlane.KubectlPath = servertest.Program(t, "kubectl")
	env.ControlPlane.Etcd = &envtest.Etcd{Path: servertest.Program(t, "etcd")}
	api := env.ControlPlane.GetAPIServer()
	api.Path = servertest.Program(t, "kube-apiserver")
	// Left to itself, it looks for the machine's default route, and there may be none.
	api.Configure().Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none")
	t.Cleanup(func() {
		if err := env.Stop(); err != nil {
			t.Errorf("stop the API server: %v", err)
		}
	})
	config, err := env.Start()
	if err != nil {
		t.Fatalf("start the API server: %v", err)
	}
	k := &Kubernetes{Config: config, Kubeconfig: filepath.Join(t.TempDir(), "kubeconfig"), t: t}
	if err := os.WriteFile(k.Kubeconfig, env.KubeConfig, 0o600); err != nil {
		t.Fatal(err)
	}
	return k
}

// StartControllers adds the controllers of Jobs, quotas and owner references, so that Jobs get pods.
func (k *Kubernetes) StartControllers() {
	k.t.Helper()
	k.start("kube-controller-manager", "--controllers=job,garbagecollector,resourcequota", "--kube-api-qps=500")
}

// StartScheduler adds the scheduler, which places pods on whatever Node objects there are.
func (k *Kubernetes) StartScheduler() {
	k.t.Helper()
	k.start("kube-scheduler")
}

func (k *Kubernetes) start(name string, args ...string) {
	k.t.Helper()
	args = append(args, "--kubeconfig="+k.Kubeconfig, "--leader-elect=false", "--secure-port=0")
	var log bytes.Buffer
	program := exec.Command(servertest.Program(k.t, name), args...)
	program.Stdout, program.Stderr = &log, &log
	if err := program.Start(); err != nil {
		k.t.Fatal(err)
	}
	k.t.Cleanup(func() {
		_ = program.Process.Kill()
		if _ = program.Wait(); program.ProcessState.Exited() {
			k.t.Errorf("%s ended by itself:\n%s", name, &log)
		}
	})
}
