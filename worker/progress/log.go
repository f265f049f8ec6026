package progress

import (
	"io"
	"log"

	"eventsmith.dev/eventsmith/experiment/redact"
)

// LogTo sends the process's log to w, such as a Display, without credentials, until restore is called.
func LogTo(w io.Writer) (restore func()) {
	before := log.Writer()
	log.SetOutput(redact.Writer(w))
	return func() { log.SetOutput(before) }
}
