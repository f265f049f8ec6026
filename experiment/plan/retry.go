package plan

import (
	"time"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
)

// The exit codes by which a worker says why it stopped. Any other code but 0, or death by a signal,
// is a crash.
const (
	// ExitBadInput means that the same step would fail the same way.
	ExitBadInput = 65
	// ExitUnavailable means that the store failed, which may pass.
	ExitUnavailable = 69
	// ExitInterrupted means that the worker was asked to stop, and saved its work.
	ExitInterrupted = 75
	// ExitBlocked means that someone must mend the surroundings first: wrong credentials, a missing
	// bucket, a full disk or bucket.
	ExitBlocked = 77
)

const (
	// retries is how many crashes of one step are forgiven.
	retries = 2
	// outages is how many attempts at one step may find the store down. The pauses between them add
	// up to a quarter of an hour, however soon each gives up.
	outages      = 20
	longestPause = time.Minute
)

// Retry reports whether a step gets another attempt, which goes on from its last checkpoint. Exits
// holds the exit codes of its attempts so far, none of them 0. Neither an interruption nor a store
// that is down uses up a retry.
func Retry(exits []int) bool {
	crashes := len(exits) - count(exits, ExitInterrupted) - count(exits, ExitUnavailable)
	return count(exits, ExitBadInput)+count(exits, ExitBlocked) == 0 && crashes <= retries && count(exits, ExitUnavailable) <= outages
}

// Pause is how long the next attempt waits. Only a store that is down is worth waiting for.
func Pause(exits []int) time.Duration {
	if len(exits) == 0 || exits[len(exits)-1] != ExitUnavailable {
		return 0
	}
	return min(time.Second<<min(count(exits, ExitUnavailable)-1, outages), longestPause)
}

// Reason is the word in a status for an exit code other than 0.
func Reason(exit int) string {
	switch exit {
	case ExitBadInput:
		return v1alpha1.ReasonBadInput
	case ExitUnavailable:
		return v1alpha1.ReasonStoreUnavailable
	case ExitBlocked:
		return v1alpha1.ReasonStorage
	case ExitInterrupted:
		return v1alpha1.ReasonInterrupted
	default:
		return v1alpha1.ReasonCrashed
	}
}

func count(exits []int, code int) (n int) {
	for _, exit := range exits {
		if exit == code {
			n++
		}
	}
	return n
}
