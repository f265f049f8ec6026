//go:build cgo

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"k8s.io/client-go/tools/clientcmd"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/internal/servertest"
	"eventsmith.dev/eventsmith/internal/servertest/kubetest"
)

// release is the shipped chart in the namespace lab of a real API server, with a real MinIO for its pod.
type release struct {
	t       *testing.T
	minio   *servertest.MinIOServer
	kubelet *kubelet
	// admin and user are kubeconfigs. The user has the chart's Role alone, and in the context "stranger" none.
	admin, user string
}

const node = `
{apiVersion: v1, kind: Node, metadata: {name: node}, status: {addresses: [{type: InternalIP, address: 127.0.0.1}], daemonEndpoints: {kubeletEndpoint: {Port: %d}}}}
---
{apiVersion: v1, kind: Secret, metadata: {name: eventsmith-store}, stringData: {AWS_ACCESS_KEY_ID: %s, AWS_SECRET_ACCESS_KEY: %s}}
`

const minioPod = `
apiVersion: v1
kind: Pod
metadata: {name: %s, labels: {app.kubernetes.io/name: eventsmith, app.kubernetes.io/component: minio}}
spec: {nodeName: node, serviceAccountName: eventsmith-worker, containers: [{name: minio, image: minio, ports: [{name: s3, containerPort: %s}]}]}
`

func startRelease(t *testing.T) *release {
	t.Helper()
	r := &release{t: t, admin: kubetest.Start(t, "../../crds").Kubeconfig, minio: servertest.ServeMinIO(t), kubelet: &kubelet{}}
	server := httptest.NewTLSServer(r.kubelet)
	t.Cleanup(server.Close)
	chart, err := exec.Command("helm", "template", "eventsmith", "../../charts/eventsmith", "-n", "lab", "--set-json", `users=[{"kind":"User","name":"alice"}]`,
		"-s", "templates/release.yaml", "-s", "templates/rbac.yaml", "-s", "templates/minio.yaml").CombinedOutput()
	if err != nil {
		t.Fatalf("helm: %v\n%s", err, chart)
	}
	r.kubectl("---\n{apiVersion: v1, kind: Namespace, metadata: {name: lab}}\n"+string(chart)+"\n---"+
		fmt.Sprintf(node, server.Listener.Addr().(*net.TCPAddr).Port, r.minio.User, r.minio.Password), "create", "-f", "-")
	r.addPod("minio-1")

	config, err := clientcmd.LoadFromFile(r.admin)
	r.check(err)
	own := config.Contexts[config.CurrentContext]
	own.Namespace = "lab"
	config.Contexts["stranger"], config.AuthInfos["bob"] = own.DeepCopy(), config.AuthInfos[own.AuthInfo].DeepCopy()
	config.Contexts["stranger"].AuthInfo, config.AuthInfos["bob"].Impersonate, config.AuthInfos[own.AuthInfo].Impersonate = "bob", "bob", "alice"
	r.user = filepath.Join(t.TempDir(), "kubeconfig")
	r.check(clientcmd.WriteToFile(*config, r.user))
	return r
}

func (r *release) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *release) kubectl(input string, args ...string) []byte {
	r.t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command("kubectl", append([]string{"--kubeconfig", r.admin, "--cache-dir", filepath.Dir(r.admin), "-n", "lab"}, args...)...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &stderr
	out, err := cmd.Output()
	if err != nil {
		r.t.Fatalf("kubectl %v: %v\n%s", args, err, &stderr)
	}
	return out
}

func (r *release) addPod(name string) {
	_, port, _ := strings.Cut(r.minio.Address, ":")
	r.kubectl(fmt.Sprintf(minioPod, name, port), "create", "-f", "-")
	r.kubectl("", "patch", "pod", name, "--subresource=status", "-p", `{"status": {"conditions": [{"type": "Ready", "status": "True"}]}}`)
}

// operate NAME does once what the operator and a kubelet would: it waits for a new generation of an
// Experiment, runs each step's pod as a process, and writes the record and then the status.
func (r *release) operate(ts *testscript.TestScript, _ bool, args []string) {
	var e v1alpha1.Experiment
	for deadline := time.Now().Add(time.Minute); e.Generation == e.Status.ObservedGeneration; time.Sleep(100 * time.Millisecond) {
		if text := r.kubectl("", "get", "experiment", args[0], "--ignore-not-found", "-o", "json"); len(text) > 0 {
			ts.Check(json.Unmarshal(text, &e))
		}
		if time.Now().After(deadline) {
			ts.Fatalf("%s has no new generation", args[0])
		}
	}
	s, err := storeAt(r.minio, r.minio.Location)
	ts.Check(err)
	ctx := r.t.Context()
	run := record.Run{Name: e.Name, ID: string(e.UID), Revision: fmt.Sprint(e.Generation), Spec: e.Spec}
	for len(run.Status.Steps) < len(run.Steps()) { // which grow once prepare is done
		i := len(run.Status.Steps)
		run.Status.Steps = append(run.Status.Steps, r.runPod(ts, s, run, run.Steps()[i]))
		if i == 0 && run.Status.Steps[0].HasResult() {
			run.Prepared, err = record.ReadJSON[*plan.Prepared](ctx, s, run.Steps()[0].Key, plan.PreparedFile)
			ts.Check(err)
		}
	}
	run.Status.Summarize(e.Generation, false, time.Now())
	ts.Check(record.Save(ctx, s, run))
	patch, err := json.Marshal([]any{map[string]any{"op": "add", "path": "/status", "value": run.Status}})
	ts.Check(err)
	r.kubectl("", "patch", "experiment", e.Name, "--subresource=status", "--type=json", "-p", string(patch))
}

func (r *release) runPod(ts *testscript.TestScript, s store.Store, run record.Run, step plan.Step) v1alpha1.StepStatus {
	status := v1alpha1.StepStatus{Name: step.Name, Key: step.Key, State: bus.Cached}
	if _, found, _ := store.Lookup(r.t.Context(), s, step.Key); found {
		return status
	}
	object, err := record.SaveStep(r.t.Context(), s, run.Name, step)
	ts.Check(err)
	// Only pods have the store's address and keys.
	for _, variable := range r.minio.Environment() {
		name, value, _ := strings.Cut(variable, "=")
		ts.Setenv(name, value)
		defer ts.Setenv(name, "")
	}
	status.State, status.Attempts = bus.Done, 1
	if ts.Exec("eventsmith", "step", object, "--experiment", run.Name, "--store", s.String(), "--run", run.ID,
		"--scratch", ts.Getenv("TMPDIR"), "--message", ts.MkAbs("termination-log"), "--threads", "1") != nil {
		status.State, status.Message = bus.Failed, ts.ReadFile("termination-log")
	}
	return status
}
