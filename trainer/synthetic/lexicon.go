package synthetic

import (
	"strconv"
	"strings"
)

// How often dev and test use wording of their own. A model can tell a new name from its context, but
// hardly a new trigger, so those are rarer.
const (
	newNames    = 0.3
	newWords    = 0.12
	newTriggers = 0.05
	newPatterns = 0.15
)

// lexicon gives the phrases for each slot. Names of people and places are put together from
// syllables.
var lexicon = map[string]choices[string]{
	"givenStart": words("Mar|Tal|Ren|Sol|Dov|Ish|Kor|Lun|Nev|Pel|Yar|Zan|Bel|Hal|Jor|Ves", "Quil|Fen|Oth", "Wyn|Gal|Ebr", newNames),
	"givenEnd":   always("ela|ith|oro|una|eth|iko|avi|usa"),
	"familyStart": words("Tov|Ask|Brum|Cald|Dray|Fisk|Grel|Hov|Jask|Lorn|Mott|Nask|Prew|Rusk|Stav|Velt",
		"Orm|Kesk|Thal", "Yeld|Zorn|Ulv", newNames),
	"familyEnd": always("wick|ander|ovar|esen|ulo|imer|ast|eny"),
	"name":      always("{givenStart}{givenEnd} {familyStart}{familyEnd}"),
	"townStart": words("Bren|Kel|Dun|Var|Orl|Sel|Thorv|Mirk|Esk|Gorm|Halv|Irn|Nol|Pell|Rav|Tarn",
		"Wend|Cael|Lusk", "Ryd|Fenn|Azk", newNames),
	"townEnd": always("ford|mouth|holm|stead|bury|wick|mere|garth"),
	"city":    always("{townStart}{townEnd}"),
	"venue": words("Market|Library|Station|Arena|Mall|Cinema|Gym|Harbour|Night Market|Sports Centre|Town Hall|Food Court",
		"Museum|Ice Rink", "Theatre|Flower Fair", newWords),
	"place": always("{city} {venue}"),
	"ward": words("General Hospital|Central Hospital|Fever Clinic|Medical Centre|County Hospital",
		"Infirmary", "Health Unit", newWords),
	"hospital": always("{city} {ward}"),
	"street":   words("Road|Street|Lane|Avenue", "Crescent", "Terrace", newWords),
	"address":  always("{house} {city} {street}"),

	"house":   numbers(1, 99),
	"day":     numbers(1, 28),
	"age":     numbers(19, 84),
	"count":   numbers(2, 60),
	"total":   numbers(100, 400),
	"serial":  numbers(1000, 9999),
	"letters": words("KD|AX|BR|TM|LV|HN", "QE", "ZU", newNames),
	"plate":   always("{letters}-{serial}"),
	"month":   words("January|February|March|April|May|June", "July|August", "October|November", newWords),
	"weekday": always("Monday|Tuesday|Wednesday|Thursday|Friday|Saturday|Sunday"),
	"time": words("{day} {month}|{day} {month}|{month} {day}|{weekday}|{weekday} morning|{weekday} evening",
		"{weekday} night", "{weekday} afternoon", newWords),

	"patient": words("the patient|the resident|the case|the individual", "the traveller", "this person", newWords),
	"gender":  always("man|woman"),
	"sex":     always("male|female"),
	"occupation": words("baker|teacher|nurse|driver|farmer|cashier|student|welder|shop assistant|software engineer",
		"tailor|bank clerk", "plumber|tour guide", newWords),
	"relation": words("neighbour|colleague|cousin|friend|partner|classmate|tenant", "flatmate", "relative", newWords),
	"group": words("two colleagues|a friend|three classmates|a neighbour|the family|a tour group",
		"a cousin|four guests", "a flatmate|two relatives", newWords),
	"vehicle":  words("bus|taxi|train|coach|ferry|tram|minibus|car", "van", "shuttle", newWords),
	"official": words("officials|health workers|the authorities|doctors|inspectors", "councillors", "volunteers", newWords),

	"reported":  words("reported|recorded|announced|registered", "logged", "counted", newTriggers),
	"rose":      words("rose|climbed|grew", "jumped", "increased", newTriggers),
	"visited":   words("visited|entered|toured|attended", "explored", "frequented", newTriggers),
	"went":      words("went|travelled|returned|commuted", "headed", "journeyed", newTriggers),
	"rode":      words("rode|took|boarded", "used", "hired", newTriggers),
	"trip":      words("trip|visit|journey", "stopover", "detour", newTriggers),
	"diagnosed": words("diagnosed|confirmed", "verified", "identified", newTriggers),
	"positive":  always("tested positive"),
	"diagnosis": words("diagnosis|confirmation", "verification", "detection", newTriggers),
	"infected":  words("infected|exposed", "contaminated", "affected", newTriggers),
	"infection": words("infection|exposure", "contagion", "contamination", newTriggers),
	"spread":    words("spread|circulated", "travelled on", "passed round", newTriggers),
}

func words(shared, dev, test string, novelty float64) choices[string] {
	return choices[string]{
		shared: strings.Split(shared, "|"), dev: strings.Split(dev, "|"), test: strings.Split(test, "|"), novelty: novelty,
	}
}

func always(shared string) choices[string] {
	return choices[string]{shared: strings.Split(shared, "|")}
}

func numbers(from, to int) (c choices[string]) {
	for n := from; n <= to; n++ {
		c.shared = append(c.shared, strconv.Itoa(n))
	}
	return c
}
