//go:build e2e

// Package e2e installs the chart on a real cluster and uses it as people would. `make e2e` runs it.
//
// Most tests share one release and one run of the demo. Those that break things install their own.
package e2e

import (
	"context"
	"flag"
	"fmt"
	"os"
	"testing"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
)

var (
	ownNode  = flag.Bool("own-node", false, "the tests run beside hack/node, and may advertise GPUs and kill containers")
	keep     = flag.Bool("keep", false, "leave the namespaces for a look afterwards")
	registry = flag.String("registry", "", "the chart's image.registry")
	tag      = flag.String("tag", "", "the chart's image.tag")
)

var (
	config *rest.Config
	api    client.Client
	// clientset does what api cannot: logs and watches.
	clientset *kubernetes.Clientset
	// first is the release that installs the CRDs.
	first = &release{namespace: "eventsmith-e2e"}
)

func TestMain(m *testing.M) {
	flag.Parse()
	ctx := context.Background()
	if err := setUp(ctx); err != nil {
		fmt.Fprintln(os.Stderr, err, "\n"+first.describe())
		os.Exit(1)
	}
	code := m.Run()
	if err := first.remove(ctx); err != nil {
		fmt.Fprintln(os.Stderr, err)
		code = 1
	}
	os.Exit(code)
}

func setUp(ctx context.Context) (err error) {
	loaded := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(clientcmd.NewDefaultClientConfigLoadingRules(), nil)
	if config, err = loaded.ClientConfig(); err != nil {
		return err
	}
	config.QPS = -1
	scheme := runtime.NewScheme()
	builder := runtime.NewSchemeBuilder(clientgoscheme.AddToScheme, v1alpha1.AddToScheme)
	if err := builder.AddToScheme(scheme); err != nil {
		return err
	}
	if api, err = client.New(config, client.Options{Scheme: scheme}); err != nil {
		return err
	}
	if clientset, err = kubernetes.NewForConfig(config); err != nil {
		return err
	}
	// The CRDs of someone's own release are used as they are.
	owner, err := output(ctx, "", "kubectl", "get", "crd", "experiments.eventsmith.dev", "--ignore-not-found",
		`--output=jsonpath={.metadata.annotations.meta\.helm\.sh/release-namespace}`)
	if err != nil {
		return err
	}
	first.values = []string{fmt.Sprint("crds.install=", owner == "" || owner == first.namespace)}
	if err := first.freshNamespace(ctx); err != nil {
		return err
	}
	return first.install(ctx)
}
