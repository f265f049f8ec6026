package dashboard

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"eventsmith.dev/eventsmith/trainer/analysis"
	"eventsmith.dev/eventsmith/trainer/event"
)

const (
	pageDocuments = 20
	// pageBytes ends a page of long documents early, and documentBytes is the most that is drawn at all.
	pageBytes     = 512 << 10
	documentBytes = 4 << 20
)

// query is what the Errors page is asked for.
type query struct {
	Model string
	analysis.Filter
	// From is the position in dev at which the page starts. With All, it has documents without errors too.
	From int
	All  bool
	// Limit and Budget bound the page, in documents and in bytes.
	Limit, Budget int
}

func parseQuery(r *http.Request) query {
	q := query{Model: r.FormValue("model"), All: r.FormValue("all") != "", Limit: pageDocuments, Budget: pageBytes}
	q.Type, q.Role = r.FormValue("type"), r.FormValue("role")
	q.From, _ = strconv.Atoi(r.FormValue("from")) // what is not a number starts at the top
	for _, kind := range analysis.Mistakes {
		if kind.String() == r.FormValue("kind") {
			q.Kind = kind
		}
	}
	return q
}

// String gives the query as the end of a link.
func (q query) String() string {
	values := url.Values{"model": {q.Model}}
	set := func(name, value string, wanted bool) {
		if wanted {
			values.Set(name, value)
		}
	}
	set("type", q.Type, q.Type != "")
	set("role", q.Role, q.Role != "")
	set("kind", q.Kind.String(), q.Kind != analysis.Right)
	set("from", strconv.Itoa(q.From), q.From > 0)
	set("all", "yes", q.All)
	return "?" + values.Encode()
}

// findings is a page of a model's errors.
type findings struct {
	Query     query
	Models    []analysis.Model
	Model     analysis.Model
	Documents []document
	// Matching counts the documents that pass the filter, of Total, and Before those ahead of this page.
	Matching, Total, Before int
	Previous, Next          string
	tallies                 map[analysis.Tally]int
}

func (d *dashboard) errorsPage(w http.ResponseWriter, r *http.Request, e Experiment) error {
	res, err := d.load(r.Context(), e)
	if err != nil {
		return err
	}
	found, err := res.search(r.Context(), parseQuery(r))
	if err != nil {
		return err
	}
	return page{Title: "Errors", Experiment: &e, Tab: "errors", Body: found}.send(w, r, "errors")
}

// search streams a model's index, and reads only the documents of one page.
func (r *results) search(ctx context.Context, q query) (*findings, error) {
	models := r.summary.Models
	if len(models) == 0 {
		return nil, missing("No model was trained, so there are no errors to show.")
	}
	q.Model = cmp.Or(q.Model, r.Best, models[0].Name)
	at := slices.IndexFunc(models, func(m analysis.Model) bool { return m.Name == q.Model })
	if at < 0 {
		return nil, missing("The experiment has no trained model named " + q.Model + ".")
	}
	index, err := r.files.open(ctx, path.Join(analysis.Dir, analysis.IndexFile(q.Model)), 0, -1)
	if err != nil {
		return nil, err
	}
	defer index.Close()
	p := pager{findings: &findings{Query: q, Models: models, Model: models[at]}}
	if p.tallies, err = analysis.Search(index, r.summary.Labels, q.Filter, p.visit); err != nil {
		return nil, err
	}
	if len(p.earlier) > 0 {
		q.From = p.earlier[0]
		p.Previous = q.String()
	}
	p.Documents = make([]document, len(p.hits))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(8)
	for i, hit := range p.hits {
		group.Go(func() (err error) { p.Documents[i], err = r.document(ctx, p.findings, hit); return err })
	}
	return p.findings, group.Wait()
}

// pager picks a page out of the documents that go by.
type pager struct {
	*findings
	hits []analysis.Hit
	size int64
	// earlier and their sizes are those of the page before.
	earlier      []int
	earlierSizes []int64
	earlierSize  int64
}

func (p *pager) visit(hit analysis.Hit, chosen bool) {
	q, size := p.Query, hit.Gold.Size+hit.Predicted.Size
	p.Total++
	if !chosen && !q.All {
		return
	}
	p.Matching++
	switch {
	case hit.Position < q.From:
		p.Before++
		p.earlier, p.earlierSizes, p.earlierSize = append(p.earlier, hit.Position), append(p.earlierSizes, size), p.earlierSize+size
		for len(p.earlier) > q.Limit || p.earlierSize-size >= int64(q.Budget) {
			p.earlier, p.earlierSizes, p.earlierSize = p.earlier[1:], p.earlierSizes[1:], p.earlierSize-p.earlierSizes[0]
		}
	case len(p.hits) < q.Limit && p.size < int64(q.Budget):
		p.hits, p.size = append(p.hits, hit), p.size+size
	case p.Next == "":
		q.From = hit.Position
		p.Next = q.String()
	}
}

func (r *results) document(ctx context.Context, f *findings, hit analysis.Hit) (document, error) {
	if hit.Gold.Size+hit.Predicted.Size > documentBytes {
		return document{Number: hit.Position + 1}, nil
	}
	var gold event.Document
	var predicted []event.Event
	err := errors.Join(
		r.files.decode(ctx, path.Join(analysis.Dir, analysis.GoldFile), hit.Gold.Offset, hit.Gold.Size, &gold),
		r.files.decode(ctx, path.Join(analysis.Dir, analysis.PredictedFile(f.Model.Name)), hit.Predicted.Offset, hit.Predicted.Size, &predicted))
	if err != nil {
		return document{}, err
	}
	gold.Events = f.Model.Judged(gold.Events)
	return newDocument(hit.Position+1, gold, f.Model.Judged(predicted), f.Query.Filter), nil
}
