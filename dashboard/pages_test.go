package dashboard_test

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"eventsmith.dev/eventsmith/dashboard/pagetest"
	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/record"
)

// TestPages shares one browser, which is slow to start.
func TestPages(t *testing.T) {
	s, b := newSite(t, t.TempDir(), ""), pagetest.Open(t)
	anOpenListShowsNewExperimentsAndWhyTheyWait(s, b)
	s.set("study", outline(t, study)[1:]...)
	b.Go(s.url + "/experiments/study")
	b.Await(`all('.step').length === 29 && all('#edges path').length === 15`)
	gold, predicted := corpus(90)
	s.finish("first", gold, seeded{"weak", predicted}, seeded{"varied", predicted}, seeded{"varied", gold})
	s.finish("second", gold, seeded{"weak", gold})
	scoresSortAndCompare(s, b)
	errorsAreFilteredAndPagedByKeyboard(s, b)
	eventsStayOnTheirWordsAndApartAtAnyWidth(s, b)
}

func press(b pagetest.Browser, selector, keys string) {
	b.Value(fmt.Sprintf("one(%q).focus()", selector))
	b.Do(chromedp.KeyEvent(keys))
}

func anOpenListShowsNewExperimentsAndWhyTheyWait(s *site, b pagetest.Browser) {
	b.Go(s.url)
	b.Await(`one('.empty').innerText.includes('kubectl apply')`)
	stuck, classifier, tagger := training("odee"), training("bert-rcnn"), training("idcnn")
	stuck.State, stuck.Reason, stuck.Message = bus.Waiting, v1alpha1.ReasonNoFreeGPU, "no node has a <b>free</b> GPU"
	classifier.Dev, tagger.Dev, tagger.Node = new(99.0), new(61.5), "node-7"
	s.set("stuck", stuck, classifier, tagger)
	b.Await(`/a <b>free<.b> GPU.*Running.*61.5 idcnn so far/s.test(one('[data-key=stuck]').innerText)`)
	press(b, "[data-key=stuck] a", kb.Enter)
	b.Await(`one('[data-key=train-odee] .why').innerText.includes('<b>free') && one('[data-key=train-idcnn]').innerText.includes('node-7')`)

	press(b, "[data-key=train-idcnn] a", kb.Enter)
	b.Await(`one('#log').innerText.includes('Nothing')`)
	log := record.NewLogWriter(s.store, "stuck", "train-idcnn", 1)
	fmt.Fprintln(log, "<img src=x> logged")
	s.must(log.Close())
	b.Await(`one('#log').innerText.includes('<img src=x> logged')`)
}

func scoresSortAndCompare(s *site, b pagetest.Browser) {
	const shown = "#scores [data-split]:not([hidden]) "
	b.Go(s.url + "/experiments/first/results")
	// TC is 2·240/(240+270) = 94.1 for one seed and 100 for the other.
	b.Await(`one('` + shown + `tbody tr:last-child').cells[3].innerText === '97.1 ± 4.2'`)
	press(b, shown+"th:nth-child(4) button", kb.Enter)
	b.Await(`one('` + shown + `tbody th').innerText.startsWith('varied') && one('[aria-sort=descending]')`)
	press(b, "[name=scores]", kb.ArrowRight)
	b.Await(`one('` + shown + `').dataset.view === 'Precision' && one('#subsets').innerText.includes('nested (90 documents)')`)
	b.Await(`/<b>Tense.*weak\s+80.0/is.test(one('#attributes').innerText)`)

	b.Go(s.url + "/compare?a=first&b=second")
	b.Await(`one('#best tbody tr:nth-child(2) .up').innerText === '+2.9'`)
}

func errorsAreFilteredAndPagedByKeyboard(s *site, b pagetest.Browser) {
	b.Go(s.url + "/experiments/first/errors?model=weak")
	b.Await(`all('.kinds b').map(e => e.innerText).join() === '90,60,0,0,0,30,0' && one('#matching').innerText.startsWith('1–20 of 60 ')`)
	press(b, `.kinds a[data-kind="wrong role"]`, kb.Enter)
	b.Await(`one('#matching').innerText.startsWith('1–20 of 30 ') && /“甲公司”.*buyer.*seller/.test(one('.mistakes li').textContent)`)
	b.Await(`one('.lines')`)
	b.Do(chromedp.KeyEvent("n"))
	b.Await(`one('#matching').innerText.startsWith('21–30 of 30 ') && !one('[rel=next]') && one('.lines')`)
	b.Do(chromedp.KeyEvent("p"))
	b.Await(`one('#matching').innerText.startsWith('1–20 of 30 ') && one('.lines')`)
	b.Do(chromedp.KeyEvent("j" + kb.ArrowRight))
	b.Await(`one('figcaption').innerText.startsWith('G1: 收购 “收购” (right); buyer “甲公司” (wrong role)')`)
	b.Go(s.url + "/experiments/first/errors?model=weak&type=Sell&role=after")
	b.Await(`one('.kinds b').innerText === '30' && all('.mistakes li').every(e => e.textContent.includes('Sell › after'))`)
}

func eventsStayOnTheirWordsAndApartAtAnyWidth(s *site, b pagetest.Browser) {
	const onItsWord = `(words => {
		const range = new Range(), at = words.textContent.indexOf('sold');
		range.setStart(words.firstChild, at);
		range.setEnd(words.firstChild, at + 4);
		const word = range.getBoundingClientRect(), mark = words.parentElement.querySelector('.bracket.head.chosen').getBoundingClientRect();
		return Math.abs(word.left - mark.left) < 1 && Math.abs(word.right - mark.right) < 1;
	})(all('.words').find(e => e.textContent.includes('sold')))`
	const apart = `all('.label').map(e => e.getBoundingClientRect()).every((a, i, rects) =>
		rects.slice(0, i).every(b => a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top))`
	for _, width := range []int64{1280, 320} {
		b.Do(chromedp.EmulateViewport(width, 900))
		b.Go(s.url + "/experiments/first/errors?model=weak&kind=missed")
		b.Await(onItsWord + " && " + apart + ` && document.documentElement.scrollWidth <= innerWidth`)
		b.Await(`all('.label').some(e => e.textContent.includes('after→G1')) && all('.label').some(e => e.textContent.includes('<i>Invest</i>'))`)
		b.Await(`all('.label').some(e => e.textContent.includes('Sell [<b>Tense=past]'))`)
		b.Await(`!one('main script, main u') && all('.words').map(e => e.textContent).join('').includes('<script>alert(1)</script>')`)
	}
}
