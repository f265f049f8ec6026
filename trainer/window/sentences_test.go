package window_test

import (
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/trainer/window"
)

func TestSentencesEndWhereTheBarsAre(t *testing.T) {
	for _, marked := range []string{
		"It rose.| It fell!| Did it?| Yes",
		"Dr. J. A. Smith paid 8.50 at www.example.org on Jan. 5.| He left.",
		"See Fig. 2 (e.g. IL-2 vs. IL-4) and Li et al. (2020) on E. coli.| Then stop.",
		"The U.S. Army came at 5 p.m. on Monday.| It left the U.S.| The end.",
		"It binds NF-kappa B.| This needs IL-2.| p53 does not.| mRNA fell.| c-Jun rose.",
		`He said "Go."| She said "Why?" and left (at once.)| 'Odd.'| Well... so be it.`,
		"1. Wash hands.| 2. Dry them.",
		"A title|\nA line that was\nwrapped, in London,\r\nEngland|\r\n\r\nand a paragraph.",
		"患者发热。|体温38.5℃！|入院了吗？！|是的",
		"他说：“已出院。”|医生说：\"好。\"|众人散去。|\"走吧。\"",
		"股价涨8.50%,为什么?|无人知道.|公司Yahoo!的公告",
		"他问“好吗？”，又读了《谁来了？》一书。|\n病例2：男|\u2028病例3：女，\n已出院",
		"😀 Fine.| 😀 Good.",
	} {
		text := strings.ReplaceAll(marked, "|", "")
		var got, want []string
		for _, s := range window.Sentences(text) {
			got = append(got, string([]rune(text)[s.Start:s.End]))
		}
		for sentence := range strings.SplitSeq(marked, "|") {
			want = append(want, strings.TrimSpace(sentence))
		}
		if strings.Join(got, "|") != strings.Join(want, "|") {
			t.Errorf("\n got %q\nwant %q", got, want)
		}
	}
}

func TestSentencesLeaveOutBlanksAndAByteOrderMark(t *testing.T) {
	if got := window.Sentences(" \r\n\u3000"); len(got) != 0 {
		t.Errorf("a blank text has the sentences %v", got)
	}
	if got := window.Sentences("\uFEFF\n Go. \n"); len(got) != 1 || got[0] != span(3, 6) {
		t.Errorf("got %v", got)
	}
}
