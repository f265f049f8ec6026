package main

import (
	"fmt"
	"slices"

	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/report"
)

// notesUnder gives one table, or none if there are no notes.
func notesUnder(heading string, notes []corpus.Note) []string {
	var rows table
	for _, note := range notes {
		rows.row(fmt.Sprint(note.Count), report.Plain(fmt.Sprintf("%s (first: %s)", note.What, note.First)))
	}
	return headed("Count\t"+heading+"\n", rows.String())
}

// leftOut gives the tables of what did not make it from the input to the output.
func leftOut(read []corpus.Note, written corpus.Writer) []string {
	return slices.Concat(notesUnder("Left out or changed in reading", read), notesUnder("Left out or changed in writing", written.Notes()))
}
