package main

import (
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/trainer/event"
)

func TestTheShippedRulesFindThePapersFiveTypesInBothLanguages(t *testing.T) {
	rules, err := loadRules("../../manifests/prelabel/epidemic.yaml")
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]string{
		"On 3 March, Tarnholt reported 12 new confirmed cases and 4 suspected cases, bringing the total to 1,208.": "Outbreak time=3 March city=Tarnholt new_cases=12 suspected_cases=4 cumulative_cases=1,208",
		"Ms. Orlen, aged 41, is a teacher who lives at 7 Quince Lane.":                                             "CaseInformation name=Orlen age=41 occupation=teacher address=7 Quince Lane",
		"She went to Arlowick Fish Market by bus with her son on March 1.":                                         "Activity place=Arlowick Fish Market type=bus group=her son time=March 1",
		"She was confirmed at St Odran's on 2021-03-04.":                                                           "Confirmed hospital=St Odran's time=2021-03-04",
		"The taxi KT-4821 was disinfected.":                                                                        "Affected type=taxi plate_number=KT-4821",

		"3月3日，岚溪市新增确诊病例12例。":     "Outbreak time=3月3日 city=岚溪市 new_cases=12",
		"张某，女，41岁，教师。":           "CaseInformation name=张某 gender=女 age=41 occupation=教师",
		"3月1日与丈夫前往岚溪市东门菜场。":      "Activity time=3月1日 group=丈夫 place=岚溪市东门菜场",
		"3月4日在青沅市中心医院确诊。":        "Confirmed time=3月4日 hospital=青沅市中心医院",
		"涉及的出租车浙Z00000已于3月5日消毒。": "Affected type=出租车 plate_number=浙Z00000 time=3月5日",
	} {
		var got []string
		for _, e := range rules.Propose(event.Document{Text: text}).Events {
			got = append(got, e.Type)
			for _, a := range e.Arguments {
				got = append(got, a.Role+"="+a.Text)
			}
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s\ngot  %s\nwant %s", text, strings.Join(got, " "), want)
		}
	}
}
