// Package operator runs Experiments and Extractions on Kubernetes, one Job for each attempt at a step.
//
// Each controller observes Jobs, pods and the store, decides in a pure function, and acts. All that it
// must remember is in the status, which is written before any Job is made, so it can be killed at any
// moment. There are no finalizers: Jobs go with their owner, and results stay in the store.
package operator

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/operator/config"
	"eventsmith.dev/eventsmith/operator/jobs"
)

const (
	name = "eventsmith-operator"
	// Workers mostly wait, and so many that a store which hangs cannot occupy them all cost little.
	workers = 512
	// requestsPerSecond, for each kind of object, keeps that many from flooding the API server.
	requestsPerSecond = 200
)

// Options say what the operator serves, and how.
type Options struct {
	Config    *config.Config
	Store     store.Store
	Namespace string
	// BusURL may be empty, and then a status shows no epochs.
	BusURL string
	// MetricsAddress and ProbeAddress are listened on, unless they are "0".
	MetricsAddress, ProbeAddress string
	// Registry gets the operator's own metrics.
	Registry       prometheus.Registerer
	LeaderElection bool
}

// New gives a manager with both controllers, ready to be started.
func New(ctx context.Context, api *rest.Config, o Options) (manager.Manager, error) {
	scheme := runtime.NewScheme()
	cached, err := jobs.Cached()
	if err := errors.Join(err, corev1.AddToScheme(scheme), batchv1.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	api = rest.CopyConfig(api)
	api.QPS, api.Burst = requestsPerSecond, requestsPerSecond/4
	mgr, err := manager.New(api, manager.Options{
		Scheme:                 scheme,
		Cache:                  cache.Options{DefaultNamespaces: map[string]cache.Config{o.Namespace: {}}, DefaultTransform: trimOwner, ByObject: cached},
		Metrics:                server.Options{BindAddress: o.MetricsAddress},
		HealthProbeBindAddress: o.ProbeAddress,
		LeaderElection:         o.LeaderElection, LeaderElectionID: name, LeaderElectionNamespace: o.Namespace, LeaderElectionReleaseOnCancel: true,
	})
	if err != nil {
		return nil, err
	}
	synced := func(r *http.Request) error {
		if !mgr.GetCache().WaitForCacheSync(r.Context()) {
			return errors.New("the cache is still filling")
		}
		return nil
	}
	return mgr, errors.Join(mgr.AddHealthzCheck("alive", healthz.Ping), mgr.AddReadyzCheck("cache", synced), addControllers(ctx, mgr, o))
}

func addControllers(ctx context.Context, mgr manager.Manager, o Options) error {
	m, err := newMetrics(o.Registry, mgr.GetCache())
	if err := errors.Join(err, jobs.Index(ctx, mgr.GetFieldIndexer())); err != nil {
		return err
	}
	cluster, turns := jobs.NewCluster(mgr.GetClient()), &gate{store: o.Store, turns: make(chan struct{}, storeUsers), metrics: m}
	newBase := func() *base {
		return &base{gate: turns, client: mgr.GetClient(), cluster: cluster, config: o.Config, events: mgr.GetEventRecorder(name)}
	}
	watch := func(object client.Object, kind string) *builder.Builder {
		owners := cluster.Owners(kind)
		return builder.ControllerManagedBy(mgr).For(object).
			Watches(&batchv1.Job{}, owners).Watches(&corev1.Pod{}, owners).Watches(&corev1.Event{}, owners).
			WithOptions(controller.Options{
				MaxConcurrentReconciles: workers,
				// The default backs off for up to a quarter of an hour, long after an API server is back.
				RateLimiter: workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](100*time.Millisecond, 30*time.Second),
				// Names must be unique only for the sake of metrics, and tests start one manager after another.
				SkipNameValidation: new(true),
			})
	}
	progress := newProgress(o.BusURL)
	forExperiments := watch(&v1alpha1.Experiment{}, v1alpha1.Kind)
	if o.BusURL != "" {
		forExperiments = forExperiments.WatchesRawSource(progress)
	}
	return errors.Join(
		forExperiments.Complete(&experiments{base: newBase(), progress: progress}),
		watch(&v1alpha1.Extraction{}, v1alpha1.ExtractionKind).Complete(&extractions{newBase()}),
	)
}

// trimOwner drops the copies of a spec that kubectl and the API server keep. Only the status is ever
// written back.
func trimOwner(object any) (any, error) {
	if o, ok := object.(client.Object); ok {
		o.SetManagedFields(nil)
		delete(o.GetAnnotations(), corev1.LastAppliedConfigAnnotation)
	}
	return object, nil
}
