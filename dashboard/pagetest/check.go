package pagetest

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// Check goes through every page of an experiment that has its report, in a browser of its own. With a
// token, it first checks that nothing is shown without it.
func Check(t *testing.T, base, token, name string) {
	t.Helper()
	Open(t).Check(base, token, name)
}

// Check is the package's Check in a browser that is open already.
func (b Browser) Check(base, token, name string) {
	b.t.Helper()
	base = strings.TrimSuffix(base, "/")
	experiment := base + "/experiments/" + name
	b.Go(base + "/")
	if token != "" {
		checkRefusals(b.t, base, name)
		b.Do(chromedp.SendKeys(chromedp.CSS("[name=token]"), token+kb.Enter))
	}
	b.Await(fmt.Sprintf(`/Complete|Partial/.test(one('tr[data-key=%q]').innerText)`, name))

	b.Go(experiment)
	b.Await(`one('#edges path') && one('#charts').dataset.points > 0 && all('#charts canvas').length === 2`)
	b.Go(b.Value(`one('.step[data-state=done] a').href`))
	b.Await(`one('#log').textContent.includes('INFO')`)

	b.Go(experiment + "/data")
	b.Await(`one('#corpus').innerText.includes('Documents') && one('#labels tbody tr')`)
	b.Go(experiment + "/results")
	b.Await(`all('#scores [data-split]:not([hidden])').length === 1 && one('#types td.heat')`)
	checkModel(b.t, b.Value(`one('#models a').href`), token)
	if status, body := Get(b.t, experiment+"/report.html", token); status != http.StatusOK || !bytes.Contains(body, []byte("Models by event type")) {
		b.t.Errorf("the report came as %d with %d bytes", status, len(body))
	}

	b.Go(experiment + "/errors?all=yes")
	b.Await(`one('.drawing .band.above .label')`)
	b.checkFilter()
}

// checkFilter chooses the commonest kind of error, if the model makes any.
func (b Browser) checkFilter() {
	b.t.Helper()
	kind := b.Value(`one('.common .sort')?.dataset.kind ?? ''`)
	if kind == "" {
		return
	}
	b.Go(b.Value(`one('.common a').href`))
	b.Await(fmt.Sprintf(`one('.kinds [aria-current]').dataset.kind === %q && one('.drawing .label.chosen') &&
		all('.document').every(d => d.querySelector('.mistakes li')) &&
		all('.mistakes .sort, .label.chosen').every(e => e.dataset.kind === %[1]q)`, kind))
}

func checkRefusals(t testing.TB, base, name string) {
	t.Helper()
	paths := []string{"/", "/compare"}
	for _, page := range []string{"", "/curves", "/results", "/data", "/errors", "/report.html", "/steps/prepare", "/steps/prepare/log", "/models/odee"} {
		paths = append(paths, "/experiments/"+name+page)
	}
	for _, path := range paths {
		for _, token := range []string{"", "not-the-token-at-all"} {
			if status, body := Get(t, base+path, token); status != http.StatusUnauthorized || bytes.Contains(body, []byte(name)) {
				t.Errorf("%s with the token %q gave %d: %.200s", path, token, status, body)
			}
		}
	}
}

func checkModel(t testing.TB, url, token string) {
	t.Helper()
	_, body := Get(t, url, token)
	archive, err := zip.NewReader(bytes.NewReader(body), int64(len(body)))
	if err == nil {
		_, err = archive.Open(url[strings.LastIndex(url, "/")+1:] + "/model.json")
	}
	if err != nil {
		t.Errorf("the model at %s: %v", url, err)
	}
}

// Get asks for a page without a browser, with a bearer token unless that is empty.
func Get(t testing.TB, url, token string) (status int, body []byte) {
	t.Helper()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	if err != nil {
		t.Fatal(err)
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if body, err = io.ReadAll(response.Body); err != nil {
		t.Fatal(err)
	}
	return response.StatusCode, body
}
