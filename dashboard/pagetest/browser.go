// Package pagetest drives the dashboard in Chromium, for the tests of a local run and of a cluster alike.
package pagetest

import (
	"context"
	"fmt"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"eventsmith.dev/eventsmith/internal/servertest"
)

// patience is long because the machine may be training models meanwhile.
const patience = 2 * time.Minute

// Browser is one tab. The test fails if a script throws or a page breaks its content security policy.
type Browser struct {
	t   testing.TB
	ctx context.Context
}

// Open starts a browser for the length of the test.
func Open(t testing.TB) Browser {
	t.Helper()
	b := Browser{t, servertest.Chromium(t)}
	listening, stop := context.WithCancel(b.ctx)
	messages := chromedp.Console(listening)
	var reader sync.WaitGroup
	reader.Go(func() {
		for m, err := range messages {
			if err == nil && (m.IsException() || m.Source == "security") {
				t.Errorf("in the browser: %s", m)
			}
		}
	})
	t.Cleanup(func() {
		stop()
		reader.Wait()
	})
	return b
}

// Do runs actions, or fails the test.
func (b Browser) Do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	if err := chromedp.Do(ctx, actions...); err != nil {
		b.t.Fatal(err)
	}
}

// Go loads a page.
func (b Browser) Go(url string) {
	b.t.Helper()
	b.Do(chromedp.Navigate(url))
}

// Value gives a JavaScript expression as text. In it, one(selector) and all(selector) find elements.
func (b Browser) Value(expression string) string {
	b.t.Helper()
	value, err := b.evaluate(expression)
	if err != nil {
		b.t.Fatalf("%s: %v", expression, err)
	}
	return value
}

func (b Browser) evaluate(expression string) (string, error) {
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	script := fmt.Sprintf("String(((one, all) => %s)(s => document.querySelector(s), s => [...document.querySelectorAll(s)]))", expression)
	return chromedp.Run(ctx, chromedp.Evaluate[string](script))
}

// Await waits until an expression as in Value is true, on whatever page the tab has come to by then.
func (b Browser) Await(condition string) {
	b.t.Helper()
	var err error
	for start := time.Now(); time.Since(start) < patience; time.Sleep(20 * time.Millisecond) {
		var value string
		if value, err = b.evaluate("Boolean(" + condition + ")"); value == "true" {
			return
		}
	}
	b.t.Fatalf("never true: %s (%v)\nthe page says: %.2000s", condition, err, b.Value("document.body.innerText"))
}
