package dashboard

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"strings"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/redact"
)

// logTail is how much of a log a page shows; the rest is a download.
const logTail = 128 << 10

func (d *dashboard) logOf(r *http.Request, e Experiment) (*v1alpha1.StepStatus, []piece, error) {
	step := e.Status.Step(r.PathValue("step"))
	if step == nil {
		return nil, nil, missing("The experiment has no step named " + r.PathValue("step") + ".")
	}
	pieces, err := d.source.log(r.Context(), e, step.Name)
	return step, pieces, err
}

func (d *dashboard) step(w http.ResponseWriter, r *http.Request, e Experiment) error {
	step, pieces, err := d.logOf(r, e)
	if err != nil {
		return err
	}
	skip := int64(-logTail)
	for _, p := range pieces {
		skip += p.Size
	}
	cut := skip > 0
	var tail bytes.Buffer
	for _, p := range pieces {
		if skip < p.Size {
			if err := p.copyTo(r.Context(), &tail, max(0, skip)); err != nil {
				return err
			}
		}
		skip -= p.Size
	}
	text := tail.String()
	if cut {
		text = text[strings.IndexByte(strings.TrimSuffix(text, "\n"), '\n')+1:]
	}
	body := map[string]any{"Step": *step, "Log": redact.Credentials(strings.ToValidUTF8(text, "\uFFFD")), "Cut": cut}
	return page{Title: step.Name, Experiment: &e, Tab: "steps", Live: true, Body: body}.send(w, r, "step")
}

func (d *dashboard) downloadLog(w http.ResponseWriter, r *http.Request, e Experiment) error {
	step, pieces, err := d.logOf(r, e)
	if err != nil {
		return err
	}
	return download(w, e.Name+"-"+step.Name+".log", "text/plain; charset=utf-8", func() error {
		for _, p := range pieces {
			if err := copyRedacted(r.Context(), w, p); err != nil {
				return err
			}
		}
		return nil
	})
}

// copyRedacted goes by lines, as a log also holds what libraries and crashes printed unchecked.
func copyRedacted(ctx context.Context, w io.Writer, p piece) error {
	body, err := p.store.GetRange(ctx, p.Name, 0, p.Size)
	if err != nil {
		return err
	}
	defer body.Close()
	for lines := bufio.NewReaderSize(body, logTail); ; {
		line, readErr := lines.ReadSlice('\n')
		if _, err := redact.Writer(w).Write(line); err != nil || errors.Is(readErr, io.EOF) {
			return err
		}
		if readErr != nil && !errors.Is(readErr, bufio.ErrBufferFull) {
			return readErr
		}
	}
}
