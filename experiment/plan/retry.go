package plan

// The exit codes by which a worker says why it stopped. Any other code but 0, or death by a signal,
// is a crash.
const (
	// ExitBadInput means that the same step would fail the same way.
	ExitBadInput = 65
	// ExitUnavailable means that the store failed, which may pass.
	ExitUnavailable = 69
	// ExitInterrupted means that the worker was asked to stop, and saved its work.
	ExitInterrupted = 75
)

// retries is how many crashes of one step are forgiven.
const retries = 2

// Retry reports whether a step gets another attempt, which goes on from its last checkpoint. Exits
// holds the exit codes of its attempts so far, none of them 0. Interruptions use up no retry.
func Retry(exits []int) bool {
	crashes := 0
	for _, code := range exits {
		switch code {
		case ExitBadInput:
			return false
		case ExitInterrupted:
		default:
			crashes++
		}
	}
	return crashes <= retries
}
