package operator_test

import (
	"bytes"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
)

var crowd = flag.Int("experiments", 500, "how many experiments BenchmarkManyExperiments applies")

// next waits for a change to an object that matches.
func next[T client.Object](t testing.TB, changes watch.Interface, matches func(T) bool) T {
	for deadline := time.After(3 * patience); ; {
		select {
		case change, open := <-changes.ResultChan():
			if !open {
				t.Fatal("the watch has ended")
			}
			if object, ok := change.Object.(T); ok && matches(object) {
				return object
			}
		case <-deadline:
			t.Fatal("the change never came")
		}
	}
}

func reportTimes(b *testing.B, times []time.Duration) {
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2].Seconds(), "median-s")
	b.ReportMetric(times[len(times)-1].Seconds(), "worst-s")
}

func benchmarkWorld(b *testing.B) *world {
	c := newCluster(b)
	c.addNode(b)
	w := c.newWorld(b)
	w.start()
	return w
}

// BenchmarkNextStep times from a pod's end, in an experiment of all seven models, to the next step's Job.
func BenchmarkNextStep(b *testing.B) {
	w := benchmarkWorld(b)
	made := w.watch(&batchv1.JobList{})
	var times []time.Duration
	for b.Loop() {
		w.apply(fmt.Sprint("x", len(times)), fmt.Sprintf("seeds: [%d]", len(times)))
		pod := w.pod("prepare")
		w.commit(pod)
		began := time.Now()
		w.exit(pod, 0, "Completed", "")
		trainers := map[string]bool{}
		next(b, made, func(job *batchv1.Job) bool {
			if job.Labels[v1alpha1.LabelExperiment] == w.name && job.Labels[v1alpha1.LabelStep] != "prepare" {
				trainers[job.Name] = true
			}
			return len(trainers) == 7
		})
		times = append(times, time.Since(began))
	}
	reportTimes(b, times)
}

// BenchmarkUnchangedExperiment times from the end of prepare to Complete, where the store has all else.
func BenchmarkUnchangedExperiment(b *testing.B) {
	w := benchmarkWorld(b)
	w.apply("first", "")
	w.finish("prepare")
	for _, step := range w.experiment().Status.Steps[1:] {
		w.finish(step.Name)
	}
	w.awaitPhase(v1alpha1.Complete)
	changes := w.watch(&v1alpha1.ExperimentList{})
	var times []time.Duration
	for b.Loop() {
		w.apply(fmt.Sprint("again", len(times)), "")
		pod := w.pod("prepare")
		w.commit(pod)
		began := time.Now()
		w.exit(pod, 0, "Completed", "")
		next(b, changes, func(e *v1alpha1.Experiment) bool { return e.Name == w.name && e.Status.Phase == v1alpha1.Complete })
		times = append(times, time.Since(began))
	}
	var all batchv1.JobList
	must(b, w.client.List(b.Context(), &all, client.InNamespace(w.namespace)))
	b.ReportMetric(float64(len(all.Items)-len(w.experiment().Status.Steps)-len(times)), "further-jobs")
	reportTimes(b, times)
}

// BenchmarkManyExperiments applies experiments of seven models all at once, to the operator's own binary.
// It times until each has its first Job, and from the end of those until each has its seven trainers'.
// Memory is the process's peak once every Job has a pod. Run it with -benchtime 1x.
func BenchmarkManyExperiments(b *testing.B) {
	c := newCluster(b)
	c.StartControllers()
	w := c.newWorld(b)
	process := w.startBinary()
	made, pods := w.watch(&batchv1.JobList{}), w.watch(&corev1.PodList{})
	jobsMade, podsMade := tally(made), tally(pods)
	await := func(added <-chan client.Object, count int) (objects []client.Object) {
		for range count {
			select {
			case object := <-added:
				objects = append(objects, object)
			case <-time.After(patience):
				b.Fatalf("only %d of %d were made; the last experiment has %+v", len(objects), count, w.experiment().Status)
			}
		}
		return objects
	}

	began := time.Now()
	for i := range *crowd {
		w.apply(fmt.Sprint("x", i), fmt.Sprintf("seeds: [%d]", i))
	}
	await(jobsMade, *crowd)
	b.ReportMetric(time.Since(began).Seconds(), "s-to-first-jobs")

	preparing := await(podsMade, *crowd)
	for _, pod := range preparing {
		w.commit(pod.(*corev1.Pod))
	}
	began = time.Now()
	for _, pod := range preparing {
		w.exit(pod.(*corev1.Pod), 0, "Completed", "")
	}
	await(jobsMade, 7**crowd)
	b.ReportMetric(time.Since(began).Seconds(), "s-to-trainer-jobs")
	await(podsMade, 7**crowd)

	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.Pid))
	must(b, err)
	peak, err := strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(status)[1]), 64)
	must(b, err)
	b.ReportMetric(peak/1024, "peak-MiB")
	b.ReportMetric(0, "ns/op")
}

// tally passes on the objects that are added.
func tally(changes watch.Interface) <-chan client.Object {
	added := make(chan client.Object, 8**crowd)
	go func() {
		for change := range changes.ResultChan() {
			if change.Type == watch.Added {
				added <- change.Object.(client.Object)
			}
		}
	}()
	return added
}

// startBinary builds and starts the operator, and returns once it has acted.
func (w *world) startBinary() *os.Process {
	dir := w.t.TempDir()
	binary, file := filepath.Join(dir, "operator"), filepath.Join(dir, "config.yaml")
	if out, err := exec.Command("go", "build", "-o", binary, "../cmd/eventsmith-operator").CombinedOutput(); err != nil {
		w.t.Fatalf("%v: %s", err, out)
	}
	must(w.t, os.WriteFile(file, []byte(w.configText()), 0o666))
	var log bytes.Buffer
	program := exec.Command(binary, "--config", file, "--namespace", w.namespace, "--kubeconfig", w.Kubeconfig, "--metrics=0", "--probes=0", "--dashboard=0")
	program.Stderr = &log
	must(w.t, program.Start())
	w.t.Cleanup(func() {
		_ = program.Process.Kill()
		if _ = program.Wait(); w.t.Failed() {
			w.t.Log(&log)
		}
	})
	w.apply("refused", "pod: {serviceAccountName: none}")
	w.awaitPhase(v1alpha1.Failed)
	return program.Process
}
