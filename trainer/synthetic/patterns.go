package synthetic

const (
	outbreak = "Outbreak:reported time city new_cases=count suspected_cases=count2 recovered_cases=count3 cumulative_cases=total"
	// twoCities are two events with one type and trigger.
	twoCities = "Outbreak:reported time city new_cases=count; Outbreak:reported time city=city2 new_cases=count2"
)

var outbreaks = choices[pattern]{
	novelty: newPatterns,
	shared: []pattern{
		{"On {time}, {city} {reported} {count} new cases< and {count2} suspected cases><, bringing the total to {total}>.", outbreak},
		{"{city} {reported} {count} new cases< on {time}><, with {total} cases in all>< and {count3} patients recovered>.", outbreak},
		{"{official} in {city} {reported} {count2} suspected cases< and {count3} recoveries>< on {time}>.", outbreak},
		{"A total of {total} cases were {reported} in {city}< by {time}><, of which {count} are new>< and {count3} have recovered>.", outbreak},
		{"The total in {city} {rose} to {total}< on {time}>, with {count} new cases< and {count2} suspected cases>.",
			"Outbreak:rose time city new_cases=count suspected_cases=count2 cumulative_cases=total"},
		{"On {time}, {official} {reported} {count} new cases in {city} and {count2} new cases in {city2}.", twoCities},
	},
	dev: []pattern{
		{"With {count3} patients recovered, {city} {reported} a further {count} new cases< on {time}>.", outbreak},
		{"There were {count} new cases in {city} and {count2} in {city2}, {official} {reported} on {time}.", twoCities},
	},
	test: []pattern{
		{"As of {time}, {city} has {reported} {total} cases in all<, including {count} new cases>.", outbreak},
		{"The bulletin of {time} {reported} {count} new cases for {city} and {count2} for {city2}.", twoCities},
	},
}

const person = "CaseInformation name age gender gender=sex occupation place=city origo=city2 address case=name2 relation"

var cases = choices[pattern]{
	novelty: newPatterns,
	shared: []pattern{
		{"{name}, aged {age}, is a {gender}< who works as a {occupation}> in {city}.", person},
		{"The new case is {name}, {sex}, {age}<, a native of {city2}><, who lives at {address}>.", person},
		{"{name} is a {occupation}< from {city2}>< living at {address}>, and a {relation} of the earlier case {name2}.", person},
		{"The patient in {city} is {name}, a {gender} aged {age}<, born in {city2}>.", person},
		{"{name}, a {sex} {occupation} aged {age}, lives at {address}< and is a {relation} of {name2}>.", person},
	},
	dev: []pattern{
		{"A {gender} aged {age}, {name}, is the latest case in {city}< and lives at {address}>.", person},
		{"{name}, a {relation} of {name2}, is a {occupation}< born in {city2}>.", person},
	},
	test: []pattern{
		{"Born in {city2}, {name} is a {occupation} aged {age}< who lives at {address}>.", person},
		{"The case is a {sex} {occupation}, {name}, {age}<, a {relation} of {name2}>.", person},
	},
}

const (
	visit     = "Activity:visited time place group"
	journey   = "Activity:went time place type=vehicle group"
	twoVisits = "Activity:visited time place group; Activity:visited time=time2 place=place2 group"
	// infectiousRide is two types on one trigger.
	infectiousRide = "Activity:rode time place type=vehicle; Affected:rode time place type=vehicle plate_number=plate"
)

var activities = choices[pattern]{
	novelty: newPatterns,
	shared: []pattern{
		{"On {time}, {patient} {visited} {place}< with {group}>.", visit},
		{"{patient} {went} to {place}< by {vehicle}>< with {group}>< on {time}>.", journey},
		{"Together with {group}, {patient} {went} by {vehicle} to {place}< on {time}>.", journey},
		{"Before falling ill, {patient} {rode} a {vehicle} to {place}< on {time}>.", "Activity:rode time place type=vehicle"},
		{"{patient} {visited} {place} on {time} and {place2} on {time2}<, both times with {group}>.", twoVisits},
		{"On {time}, {patient} {visited} {place} and then {went} to {place2}< by {vehicle}>.",
			"Activity:visited time place; Activity:went time place=place2 type=vehicle"},
		{"While infectious, {patient} {rode} a {vehicle}< with plate {plate}> to {place}< on {time}>.", infectiousRide},
	},
	dev: []pattern{
		{"It was on {time} that {patient} and {group} {visited} {place}.", visit},
		{"{patient} {rode} a {vehicle}< with plate {plate}> to {place} on {time} while infectious.", infectiousRide},
	},
	test: []pattern{
		{"Records show that on {time} {patient} {went} with {group} to {place}< by {vehicle}>.", journey},
		{"With {group}, {patient} {visited} {place} on {time}, then {place2} on {time2}.", twoVisits},
	},
}

const (
	exposure = "Affected:infected time place type=vehicle plate_number=plate"
	// exposureOnTrip is an event inside another.
	exposureOnTrip = "Activity:trip place group; Affected:infected time place source=trip"
)

var infections = choices[pattern]{
	novelty: newPatterns,
	shared: []pattern{
		{"{patient} was {infected} on a {vehicle}< with plate {plate}>< near {place}>< on {time}>.", exposure},
		{"On {time}, several passengers were {infected} in a {vehicle}<, plate number {plate},> at {place}.", exposure},
		{"The virus {spread} at {place}< on {time}>< and on a {vehicle} with plate {plate}>.",
			"Affected:spread time place type=vehicle plate_number=plate"},
		{"{patient} was {infected}< on {time}> during a {trip} to {place}< with {group}>.", exposureOnTrip},
		{"A {trip} to {place}< by {vehicle}> on {time} led to the {infection}.",
			"Activity:trip time place type=vehicle; Affected:infection time place source=trip"},
	},
	dev: []pattern{
		{"During a {trip} to {place}< with {group}>, {patient} was {infected}< on {time}>.", exposureOnTrip},
		{"A {vehicle} with plate {plate} is where {patient} was {infected}< on {time}>.", exposure},
	},
	test: []pattern{
		{"{official} believe {patient} was {infected} on a {trip} with {group} to {place}.", exposureOnTrip},
		{"At {place}, riders of a {vehicle}< with plate {plate}> were {infected} on {time}.", exposure},
	},
}

const (
	confirmation = "Confirmed:diagnosed time hospital"
	positiveTest = "Confirmed:positive time hospital"
)

var confirmations = choices[pattern]{
	novelty: newPatterns,
	shared: []pattern{
		{"{patient} was {diagnosed} at {hospital}< on {time}>.", confirmation},
		{"On {time}, {patient} was {diagnosed}< and admitted to {hospital}>.", confirmation},
		{"{patient} {positive}< at {hospital}> on {time}< and is in a stable condition>.", positiveTest},
		{"{hospital} made the {diagnosis}< on {time}>.", "Confirmed:diagnosis time hospital"},
		{"{patient} {went} to {hospital}< by {vehicle}> on {time} and was {diagnosed} there.",
			"Activity:went time place=hospital type=vehicle; " + confirmation},
		{"{patient} {positive}< on {time}> after {infection} during a {trip} to {place}.",
			"Activity:trip place; Affected:infection place source=trip; Confirmed:positive time source=infection"},
	},
	dev: []pattern{
		{"At {hospital}, {patient} {positive}< on {time}>.", positiveTest},
		{"Samples taken by {hospital} meant {patient} was {diagnosed} on {time}.", confirmation},
	},
	test: []pattern{
		{"Now in {hospital}, {patient} was {diagnosed}< on {time}>.", confirmation},
		{"It was {time} when {patient} {positive} at {hospital}.", positiveTest},
	},
}

// distractors have the names, places, times and even the trigger words of events, but state none.
var distractors = choices[pattern]{
	novelty: newPatterns,
	shared: []pattern{
		{text: "{official} in {city} asked residents to wash their hands< and to avoid {place}>."},
		{text: "{place} will stay closed< until {time}> for cleaning."},
		{text: "The mayor, {name}, thanked the staff of {hospital}< on {time}>."},
		{text: "{official} {reported} that masks are needed on every {vehicle}< in {city}>."},
		{text: "{hospital} has {count} free beds< and {total} test kits>."},
		{text: "Anyone planning a {trip} to {city} should check the latest advice."},
		{text: "The date of the {city} festival will be confirmed< on {time}>."},
	},
	dev: []pattern{
		{text: "Schools in {city} will reopen on {time}, said the spokesperson, {name}."},
		{text: "The price of a {vehicle} ticket to {place} {rose} again."},
	},
	test: []pattern{
		{text: "A helpline run by {hospital} answered {total} calls on {time}."},
		{text: "Rumours that {place} would close {spread} quickly online."},
	},
}
