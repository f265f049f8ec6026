package record

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"eventsmith.dev/eventsmith/experiment/store"
)

// logName holds the step, when its attempt started, the attempt's number and the part's.
var logName = regexp.MustCompile(`^` + Root + `/[^/]+/logs/([^/]+)/(\d{8}T[\d.]+Z-(\d+)-\d+)\.log$`)

// LogPart is a piece of one attempt's log, in whole lines. It grows until the next one starts.
type LogPart struct {
	Step    string
	Attempt int
	store.Object
	order string
}

// Logs gives the parts of the logs of all runs of a name, in the order in which their attempts started.
func Logs(ctx context.Context, s store.Store, name string) ([]LogPart, error) {
	return StepLogs(ctx, s, name, "")
}

// StepLogs is Logs for one step, or with "" for all. It lists nothing else, as a study has hundreds of steps.
func StepLogs(ctx context.Context, s store.Store, name, step string) ([]LogPart, error) {
	objects, err := s.List(ctx, Folder(name)+"/logs/"+step)
	if err != nil {
		return nil, err
	}
	var parts []LogPart
	for _, object := range objects {
		if part, ok := AsLog(object); ok {
			parts = append(parts, part)
		}
	}
	slices.SortStableFunc(parts, func(a, b LogPart) int { return strings.Compare(a.order, b.order) })
	return parts, nil
}

// AsLog gives the part of a log that an object is, and whether it is one.
func AsLog(object store.Object) (LogPart, bool) {
	match := logName.FindStringSubmatch(object.Name)
	if match == nil {
		return LogPart{}, false
	}
	attempt, err := strconv.Atoi(match[3])
	return LogPart{Step: match[1], Attempt: attempt, Object: object, order: match[2]}, err == nil
}

// CopyTo writes the part from an offset on, and gives the number of bytes. One that has been removed is empty.
func (p LogPart) CopyTo(ctx context.Context, s store.Store, w io.Writer, offset int64) (int64, error) {
	body, err := s.GetRange(ctx, p.Name, offset, p.Size-offset)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	}
	if err != nil {
		return 0, err
	}
	defer body.Close()
	return io.Copy(w, body)
}

// CopyParts writes parts of logs, one after another.
func CopyParts(ctx context.Context, s store.Store, w io.Writer, parts []LogPart) error {
	for _, part := range parts {
		if _, err := part.CopyTo(ctx, s, w, 0); err != nil {
			return err
		}
	}
	return nil
}
