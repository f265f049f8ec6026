package analysis

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// Tally is a verdict without its place in the text. Where a side is missing, it has the other's label.
type Tally struct {
	Kind            Kind
	Gold, Predicted Label
}

func (v Verdict) tally() Tally {
	return Tally{v.Kind, v.Item().Label, cmp.Or(v.Predicted.Label, v.Gold.Label)}
}

// Filter chooses mistakes. Its zero fields choose all, and a label may be on either side of a verdict.
type Filter struct {
	Kind       Kind
	Type, Role string
}

// Chooses reports whether the verdict is a mistake that passes the filter.
func (f Filter) Chooses(v Verdict) bool { return f.Counts(v.tally()) }

// Counts is Chooses for a tally.
func (f Filter) Counts(t Tally) bool {
	return t.Kind != Right && (f.Kind == Right || f.Kind == t.Kind) && f.Covers(t)
}

// Covers reports whether the tally has the filter's type and role, whatever its kind.
func (f Filter) Covers(t Tally) bool {
	has := func(l Label) bool { return (f.Type == "" || f.Type == l.Type) && (f.Role == "" || f.Role == l.Role) }
	return has(t.Gold) || has(t.Predicted)
}

// Extent is a range of bytes in a file.
type Extent struct{ Offset, Size int64 }

// Hit locates a document in GoldFile, and a model's events for it in its PredictedFile.
type Hit struct {
	// Position counts the dev documents from 0.
	Position        int
	Gold, Predicted Extent
}

// Search reads a model's IndexFile, and calls visit for every dev document with whether it has a
// mistake that the filter chooses. It counts the verdicts of all documents, whatever the filter, and
// needs no memory for those that it has passed.
func Search(index io.Reader, labels []Label, f Filter, visit func(hit Hit, chosen bool)) (map[Tally]int, error) {
	type seen struct {
		tally  Tally
		count  int
		chosen bool
	}
	r := varints{Reader: bufio.NewReaderSize(index, 64<<10)}
	tallies := map[[3]uint32]*seen{}
	var hit Hit
	for ; r.more(); hit.Position++ {
		hit.Gold = Extent{hit.Gold.Offset + hit.Gold.Size, int64(r.next(maxLine))}
		hit.Predicted = Extent{hit.Predicted.Offset + hit.Predicted.Size, int64(r.next(maxLine))}
		chosen := false
		for range r.next(maxLine) {
			key := [3]uint32{r.next(len(Mistakes) + 1), r.next(len(labels)), r.next(len(labels))}
			if r.err != nil {
				break
			}
			s := tallies[key]
			if s == nil {
				t := Tally{Kind(key[0]), labels[key[1]], labels[key[2]]}
				s = &seen{tally: t, chosen: f.Counts(t)}
				tallies[key] = s
			}
			s.count++
			chosen = chosen || s.chosen
		}
		if r.err == nil {
			visit(hit, chosen)
		}
	}
	if r.err != nil {
		return nil, fmt.Errorf("the index of errors cannot be read at document %d: %w", hit.Position, r.err)
	}
	counts := make(map[Tally]int, len(tallies))
	for _, s := range tallies {
		counts[s.tally] = s.count
	}
	return counts, nil
}

// maxLine is past the size of any document that a corpus may hold.
const maxLine = 1 << 30

// varints reads numbers until the first error.
type varints struct {
	*bufio.Reader
	err error
}

func (r *varints) more() bool {
	_, err := r.Peek(1)
	if r.err == nil && !errors.Is(err, io.EOF) {
		r.err = err
	}
	return err == nil && r.err == nil
}

func (r *varints) next(limit int) uint32 {
	if r.err != nil {
		return 0
	}
	n, err := binary.ReadUvarint(r.Reader)
	if r.err = err; err == nil && n >= uint64(limit) {
		r.err = errors.New("it is damaged")
	}
	if r.err != nil {
		return 0
	}
	return uint32(n)
}
