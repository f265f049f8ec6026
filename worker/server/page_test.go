package server

import (
	"context"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"eventsmith.dev/eventsmith/internal/servertest"
)

func TestThePageAsksForTheTokenAndDrawsMarkupAsText(t *testing.T) {
	const token, text = "0123456789abcdef", `😀 <img src=x> visited`
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(servertest.Program(t, "chromium")), chromedp.NoSandbox, chromedp.WSURLReadTimeout(2*time.Minute))
	s := start(t, func(c *Config) { c.Token = token })
	ctx, cancel := context.WithTimeout(t.Context(), 4*time.Minute)
	defer cancel()
	ctx, closeBrowser := chromedp.NewExecAllocator(ctx, options...)
	defer closeBrowser()
	ctx, closeTab := chromedp.NewContext(ctx)
	defer closeTab()

	err := chromedp.Do(ctx, chromedp.Navigate(s.url), chromedp.WaitVisible("#token"),
		chromedp.SetValue("#token", token), chromedp.SetValue("#text", text), chromedp.Click("#form button"),
		chromedp.WaitVisible("#result .drawing"), chromedp.WaitVisible("#schema"))
	if err != nil {
		t.Fatal(err)
	}
	for _, holds := range []string{
		`['` + text + `', 'Visit', 'place'].every(part => document.querySelector('#result').textContent.includes(part))`,
		`document.querySelector('#status').textContent === '1 event'`,
		`document.images.length === 0`,
		`document.styleSheets.length === 1`,
	} {
		if ok, err := chromedp.Run(ctx, chromedp.Evaluate[bool](holds)); !ok || err != nil {
			t.Errorf("%s: %v, %v", holds, ok, err)
		}
	}
}
