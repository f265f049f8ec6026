//go:build e2e

package e2e

import (
	"bufio"
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/cache"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
)

const (
	experimentLabel = "eventsmith.dev/experiment="
	extractionLabel = "eventsmith.dev/extraction="
	partLabel       = "app.kubernetes.io/component="
	stepLabel       = "eventsmith.dev/step"
)

func (r *release) pods(ctx context.Context, selector string) ([]corev1.Pod, error) {
	list, err := clientset.CoreV1().Pods(r.namespace).List(ctx, metav1.ListOptions{LabelSelector: selector})
	return list.Items, err
}

func live(pod *corev1.Pod) bool {
	return pod.Status.Phase != corev1.PodSucceeded && pod.Status.Phase != corev1.PodFailed
}

func (r *release) awaitNoLivePods(t *testing.T, selector string) {
	t.Helper()
	eventually(t, "the pods of "+selector+" to end", func() (bool, any) {
		pods, err := r.pods(t.Context(), selector)
		check(t, err)
		for _, pod := range pods {
			if live(&pod) {
				return false, pod.Name
			}
		}
		return true, nil
	})
}

// podThatLogs gives a pod at the moment that it logs the words, which a status would show seconds too late.
func (r *release) podThatLogs(ctx context.Context, selector, words string) (pod *corev1.Pod, err error) {
	err = wait.PollUntilContextTimeout(ctx, 300*time.Millisecond, patience, true, func(ctx context.Context) (bool, error) {
		pods, err := r.pods(ctx, selector)
		if len(pods) > 0 && pods[0].Status.Phase != corev1.PodPending {
			pod = &pods[0]
		}
		return pod != nil, err
	})
	if err != nil {
		return nil, fmt.Errorf("wait for a pod of %s: %w", selector, err)
	}
	log, err := clientset.CoreV1().Pods(r.namespace).GetLogs(pod.Name, &corev1.PodLogOptions{Follow: true}).Stream(ctx)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	for lines := bufio.NewScanner(log); lines.Scan(); {
		if strings.Contains(lines.Text(), words) {
			return pod, nil
		}
	}
	return nil, fmt.Errorf("%s ended without logging %q", pod.Name, words)
}

func deletePod(ctx context.Context, pod *corev1.Pod) error {
	return api.Delete(ctx, pod)
}

// kill sends SIGKILL with no warning, which only a node can do. On other clusters it deletes with no grace.
func kill(ctx context.Context, pod *corev1.Pod) error {
	if !*ownNode {
		return clientset.CoreV1().Pods(pod.Namespace).Delete(ctx, pod.Name, *metav1.NewDeleteOptions(0))
	}
	container := strings.TrimPrefix(pod.Status.ContainerStatuses[0].ContainerID, "containerd://")
	_, err := output(ctx, "", "ctr", "--namespace=k8s.io", "tasks", "kill", "--signal=KILL", container)
	return err
}

// A history has seen every state of some pods, those since deleted included.
type history struct {
	mu   sync.Mutex
	pods map[types.UID]*corev1.Pod
	// mostGPUs is the most that pods on nodes have held at once.
	mostGPUs int64
}

func (r *release) watchPods(t *testing.T, selector string) *history {
	t.Helper()
	h := &history{pods: map[types.UID]*corev1.Pod{}}
	_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: cache.NewFilteredListWatchFromClient(clientset.CoreV1().RESTClient(), "pods", r.namespace,
			func(o *metav1.ListOptions) { o.LabelSelector = selector }),
		ObjectType: &corev1.Pod{},
		Handler:    cache.ResourceEventHandlerFuncs{AddFunc: h.see, UpdateFunc: func(_, pod any) { h.see(pod) }},
	})
	go informer.RunWithContext(t.Context())
	eventually(t, "the watch to start", func() (bool, any) { return informer.HasSynced(), nil })
	return h
}

func (h *history) see(object any) {
	h.mu.Lock()
	defer h.mu.Unlock()
	changed := object.(*corev1.Pod)
	h.pods[changed.UID] = changed
	var held int64
	for _, pod := range h.pods {
		if pod.Spec.NodeName != "" && live(pod) {
			held += gpusOf(pod)
		}
	}
	h.mostGPUs = max(h.mostGPUs, held)
}

// byStep gives the pods that each step has had.
func (h *history) byStep() map[string][]*corev1.Pod {
	h.mu.Lock()
	defer h.mu.Unlock()
	steps := map[string][]*corev1.Pod{}
	for _, pod := range h.pods {
		steps[pod.Labels[stepLabel]] = append(steps[pod.Labels[stepLabel]], pod)
	}
	return steps
}

func (h *history) peakGPUs() int64 {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.mostGPUs
}

func gpusOf(pod *corev1.Pod) int64 {
	limit := pod.Spec.Containers[0].Resources.Limits[v1alpha1.GPU]
	return limit.Value()
}
