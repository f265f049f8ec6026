package operator_test

import (
	"sync"
	"testing"

	"eventsmith.dev/eventsmith/internal/servertest"
)

// The scenarios share one cluster, which takes seconds to start, and each has a namespace of its own.
func TestOnARealAPIServer(t *testing.T) {
	c := newCluster(t)
	c.addNode(t)
	nats := servertest.NewNATS(t)
	nats.Start()
	c.busURL = nats.URL
	// They mostly wait, so all run at once, however few the cores, and none has more than one long wait.
	var running sync.WaitGroup
	defer running.Wait()
	for name, scenario := range map[string]func(*testing.T, *world){
		"an experiment completes, and under a new name needs only prepare": completesAndIsReused,
		"a grid's winner is chosen among the points that did not fail":     choosesInAGrid,
		"progress comes from NATS, and is written only every few seconds":  showsProgress,
		"a restarted operator starts nothing twice and forgets no crash":   survivesRestarts,
		"deletion and eviction use up no retry":                            interruptionsAreFree,
		"a pod on a lost node is given up, and uses up no retry":           aLostNodeIsFree,
		"suspending waits for checkpoints, and resuming goes on":           suspendsAndResumes,
		"an edit leaves unchanged trainers running":                        editsRunOnlyWhatChanged,
		"a store that is down loses nothing and blocks nothing else":       outlastsTheStore,
		"a TTL or a deletion removes the pods and keeps the results":       deletionKeepsResults,

		"stuck: no free GPU":                         waitsForAGPU,
		"stuck: quota on pods":                       waitsForQuotaOnPods,
		"stuck: quota on Jobs":                       waitsForQuotaOnJobs,
		"stuck: in a queue, before and after it ran": waitsInAQueue,
		"stuck: image pull, then a missing secret":   waitsForImageAndSecret,
		"stuck: out of memory, and the rest go on":   runsOutOfMemory,
		"stuck: bad data, with no corpus text shown": failsOnBadData,
		"stuck: a Job that Kubernetes refuses":       failsOnAnInvalidJob,
		"a spec reaches only what is allowed":        refusesWhatIsNotAllowed,

		"an extraction waits for its model":                             extractionWaitsForItsModel,
		"an extraction outlives a killed pod":                           extractsInShards,
		"an extraction fails at once on bad input":                      extractionFailsOnBadInput,
		"an extraction out of memory says so before trying every shard": extractionRunsOutOfMemory,

		"the CRD and a local run agree on what is valid":   crdAgreesWithValidate,
		"the CRD refuses what the operator could not read": crdRefusesTheUnreadable,
	} {
		running.Go(func() { t.Run(name, func(t *testing.T) { scenario(t, c.newWorld(t)) }) })
	}
}
