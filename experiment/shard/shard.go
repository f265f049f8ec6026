// Package shard describes the output of an Extraction, which is all that its pods and the operator share:
//
//	_plan.json                 the model and the shards
//	_input/part-N-HASH.jsonl   the texts of a shard that is not finished
//	part-N-HASH.jsonl          a finished shard; name order is input order
//	_SUCCESS                   written once every shard is finished
//
// HASH covers a shard's texts, the model's files and the settings. An object appears whole or not at
// all, so attempts that race write one part, and a part that exists is finished and not stale.
package shard

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/store"
)

// The names in an output. Spark, Hive and Athena pass over those that start with an underscore.
const (
	PlanFile    = "_plan.json"
	InputFolder = "_input"
	SuccessFile = "_SUCCESS"
)

// Format is the version of the plans that this build writes.
const Format = 1

// Plan says what each pod does.
type Plan struct {
	Format int `json:"format"`
	// Input and Model are locations. Model names one model, even where the spec asked for the best.
	Input string `json:"input"`
	Model string `json:"model"`
	// Result pins an experiment's model, as the experiment may be run again meanwhile.
	Result *plan.Result `json:"result,omitempty"`
	// ModelDigest and InputDigest cover the model's files and the documents.
	ModelDigest   string  `json:"modelDigest"`
	InputDigest   string  `json:"inputDigest"`
	Precision     string  `json:"precision,omitempty"`
	MinConfidence float32 `json:"minConfidence,omitempty"`
	// Cuts is how many shards were aimed at. Few or huge documents give fewer.
	Cuts   int     `json:"cuts"`
	Shards []Shard `json:"shards"`
}

// Shard is a run of consecutive documents.
type Shard struct {
	// Name is that of its part, and of its texts in InputFolder.
	Name      string `json:"name"`
	Documents int    `json:"documents"`
	// SHA256 is the checksum of its texts.
	SHA256 string `json:"sha256"`
}

// Add appends a shard, and names it after all that its part depends on.
func (p *Plan) Add(documents int, checksum string) Shard {
	hash := digest(p.Format, p.ModelDigest, p.Precision, p.MinConfidence, checksum)
	s := Shard{Name: fmt.Sprintf("part-%05d-%s.jsonl", len(p.Shards), hash), Documents: documents, SHA256: checksum}
	p.Shards = append(p.Shards, s)
	return s
}

// Digest tells plans with different parts apart.
func (p Plan) Digest() string { return digest(p.Shards) }

func digest(values ...any) string {
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%#v", values)))[:16]
}

var partName = regexp.MustCompile(`^part-\d{5}-[0-9a-f]{16}\.jsonl$`)

// IsPart reports whether an Extraction made an object of this name.
func IsPart(name string) bool { return partName.MatchString(name) }

// Locate turns a prefix in a store into a location. An s3:// URL is one already.
func Locate(s store.Store, prefix string) string {
	if strings.Contains(prefix, "://") {
		return prefix
	}
	return strings.TrimSuffix(s.String(), "/") + "/" + prefix
}

// CheckPrefixes validates an Extraction's input and output.
func CheckPrefixes(input, output string) error {
	input, output = strings.TrimSuffix(input, "/"), strings.TrimSuffix(output, "/")
	for _, p := range [][2]string{{"input", input}, {"output", output}} {
		if name := strings.TrimPrefix(p[1], "s3://"); name == "." || !fs.ValidPath(name) {
			return fmt.Errorf("%s is not a prefix in the store, such as texts/2026, or an s3://bucket/prefix", p[0])
		}
	}
	if strings.HasPrefix(output+"/", input+"/") || strings.HasPrefix(input+"/", output+"/") {
		return errors.New("one of input and output lies inside the other; give the output a prefix of its own")
	}
	return nil
}

// ReadPlan gives an output's plan, or fs.ErrNotExist.
func ReadPlan(ctx context.Context, output store.Store) (p Plan, err error) {
	text, err := store.ReadAll(ctx, output, PlanFile)
	if err != nil {
		return p, err
	}
	if err := json.Unmarshal(text, &p); err != nil {
		return p, fmt.Errorf("read %s/%s: %w", output, PlanFile, err)
	}
	if p.Format != Format {
		return p, fmt.Errorf("%s/%s has format %d, and this eventsmith reads %d; choose another output", output, PlanFile, p.Format, Format)
	}
	return p, nil
}

// Progress is how far an Extraction has come.
type Progress struct {
	// Digest and Model are the plan's.
	Digest, Model            string
	Shards, ShardsDone       int
	Documents, DocumentsDone int
}

// ReadProgress counts the finished shards below an output prefix of s. Before there is a plan, it
// gives fs.ErrNotExist.
func ReadProgress(ctx context.Context, s store.Store, prefix string) (Progress, error) {
	output, err := store.Open(Locate(s, prefix))
	if err != nil {
		return Progress{}, err
	}
	p, err := ReadPlan(ctx, output)
	if err != nil {
		return Progress{}, err
	}
	present, err := Names(ctx, output)
	return p.Progress(present), err
}

// Progress counts the shards whose parts are present.
func (p Plan) Progress(present map[string]bool) Progress {
	progress := Progress{Digest: p.Digest(), Model: p.Model, Shards: len(p.Shards)}
	for _, s := range p.Shards {
		progress.Documents += s.Documents
		if present[s.Name] {
			progress.ShardsDone++
			progress.DocumentsDone += s.Documents
		}
	}
	return progress
}

// Names lists what an output holds.
func Names(ctx context.Context, output store.Store) (map[string]bool, error) {
	objects, err := output.List(ctx, "")
	names := make(map[string]bool, len(objects))
	for _, object := range objects {
		names[object.Name] = true
	}
	return names, err
}
