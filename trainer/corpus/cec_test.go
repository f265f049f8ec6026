package corpus_test

import (
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/trainer/corpus"
)

const cecFile = `<?xml version="1.0" encoding="UTF-8"?>
<Body>
	<Title>仓库起火</Title>
	<Content>
		<Paragraph>
			<Sentence>
				<Event eid="e1" polarity="negative">
					<Location lid="l1" type="place">😷 A&amp;B仓库</Location> 未
					<Denoter type="emergency">起火</Denoter> <Means> </Means>
				</Event> ，
				<Event eid="e2"><participant>Ivo</participant>
					<Denoter type="statement">says</Denoter>
					<Object>有人<Event><Denoter type="movement">离开</Denoter></Event></Object><Title>今天</Title>
				</Event>
			</Sentence>
		</Paragraph>
		<Paragraph><Time>明天</Time><Event><Denoter type="action"/></Event></Paragraph>
	</Content>
	<eRelation relType="Causal" cause_eid="e1" effect_eid="e2"/>
</Body>`

func TestCECLosesItsIndentationAndCountsItsOddities(t *testing.T) {
	for _, content := range []string{cecFile, "\uFEFF" + strings.ReplaceAll(cecFile, "\n", "\r\n\r\n")} {
		files{"c/火 1.xml": content, "c/pom.xml": "<project/>"}.enter(t)
		docs, source := load(t, "c", corpus.Options{})
		equal(t, []string{docs[0].ID, docs[0].Text}, []string{"火 1", "仓库起火\n😷 A&B仓库未起火，Ivo says有人离开今天\n明天"})
		equal(t, outline(docs[0]), "emergency[起火] Location=😷 A&B仓库; statement[says] Participant=Ivo Object=有人离开; movement[离开]; action")
		equal(t, docs[0].Events[0].Attributes, map[string]string{"polarity": "negative"})
		equal(t, noteCounts(source), map[string]int{
			"attributes left out: not of an event": 1,
			"arguments left out: empty":            1, "tags inside an event left out: not a role": 1, "entities left out: in no event": 1,
			"events read without a trigger, since theirs is empty": 1, "relations left out": 1, "files left out: not of a corpus format": 1,
		})
		wantSoundSpans(t, "c")
	}
}

func TestFaultsInCECGiveTheirLine(t *testing.T) {
	files{"a.xml": strings.Replace(cecFile, "&amp;", "&", 1), "b.xml": strings.Replace(cecFile, ` type="action"`, "", 1)}.enter(t)
	_, err := corpus.Read(".", corpus.Options{})
	wantError(t, err, "a.xml:8: is not valid XML", "b.xml:17: an Event has no type")
	equal(t, texts(t, "b.xml"), map[string]string{"b": "仓库起火\n😷 A&B仓库未起火，Ivo says有人离开今天\n明天"})
}

func FuzzCECIsRefusedOrSound(f *testing.F) {
	f.Add(cecFile)
	f.Fuzz(func(t *testing.T, content string) { wantSoundSpans(t, files{"x.xml": content}.write(t)) })
}
