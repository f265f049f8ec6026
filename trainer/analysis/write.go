package analysis

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"eventsmith.dev/eventsmith/trainer/event"
)

// Writer fills the folder of an analysis, a model at a time.
type Writer struct {
	dir       string
	dev, test split
	// goldSizes are the lengths of GoldFile's lines.
	goldSizes []int
	summary   Summary
	labels    map[Label]int
}

// NewWriter starts an analysis against the gold documents.
func NewWriter(dir string, dev, test []event.Document) (*Writer, error) {
	w := &Writer{dir: dir, dev: newSplit(dev), test: newSplit(test), labels: map[Label]int{}}
	var err error
	w.goldSizes, err = w.writeLines(GoldFile, func(i int) any { return dev[i] })
	return w, err
}

// Add enters a model's predictions, which are in the order of the gold. A classifier has typesOnly set.
func (w *Writer) Add(name string, typesOnly bool, dev, test []event.Document) error {
	if len(dev) != len(w.dev.docs) || len(test) != len(w.test.docs) {
		return fmt.Errorf("%s predicted on %d dev and %d test documents, but the gold has %d and %d",
			name, len(dev), len(test), len(w.dev.docs), len(w.test.docs))
	}
	model := Model{Name: name, TypesOnly: typesOnly, Dev: w.dev.breakDown(dev), Test: w.test.breakDown(test)}
	w.summary.Models = append(w.summary.Models, model)
	sizes, err := w.writeLines(PredictedFile(name), func(i int) any { return dev[i].Events })
	if err != nil {
		return err
	}
	var index []byte
	for i, doc := range w.dev.docs {
		index = w.appendEntry(index, w.goldSizes[i], sizes[i], Compare(model.Judged(doc.Events), model.Judged(dev[i].Events)))
	}
	return w.write(IndexFile(name), index)
}

// Judged gives as much of the events as the model is judged on.
func (m Model) Judged(events []event.Event) []event.Event {
	if m.TypesOnly {
		return TypesOnly(events)
	}
	return events
}

// appendEntry encodes a document as varints: the sizes of its two lines and the number of its verdicts,
// then for each its kind and the positions in Summary.Labels of its gold and predicted labels.
func (w *Writer) appendEntry(index []byte, goldSize, predictedSize int, verdicts []Verdict) []byte {
	numbers := []int{goldSize, predictedSize, len(verdicts)}
	for _, v := range verdicts {
		t := v.tally()
		numbers = append(numbers, int(t.Kind), w.position(t.Gold), w.position(t.Predicted))
	}
	for _, n := range numbers {
		index = binary.AppendUvarint(index, uint64(n))
	}
	return index
}

func (w *Writer) position(label Label) int {
	if _, known := w.labels[label]; !known {
		w.labels[label] = len(w.summary.Labels)
		w.summary.Labels = append(w.summary.Labels, label)
	}
	return w.labels[label]
}

// Close writes the summary.
func (w *Writer) Close() error {
	data, err := json.Marshal(w.summary)
	return errors.Join(err, w.write(SummaryFile, data))
}

// writeLines writes a line for each dev document, and gives their sizes.
func (w *Writer) writeLines(name string, line func(i int) any) ([]int, error) {
	var text bytes.Buffer
	encoder, sizes := json.NewEncoder(&text), make([]int, len(w.dev.docs))
	for i := range sizes {
		before := text.Len()
		if err := encoder.Encode(line(i)); err != nil {
			return nil, err
		}
		sizes[i] = text.Len() - before
	}
	return sizes, w.write(name, text.Bytes())
}

func (w *Writer) write(name string, data []byte) error {
	file := filepath.Join(w.dir, filepath.FromSlash(name))
	if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
		return err
	}
	return os.WriteFile(file, data, 0o666)
}
