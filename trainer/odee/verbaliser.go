package odee

import (
	"slices"

	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/model"
	"eventsmith.dev/eventsmith/trainer/settings"
	"eventsmith.dev/eventsmith/trainer/tensor"
	"eventsmith.dev/eventsmith/trainer/window"
)

// The verbaliser may not crowd out the text, so how types reach the encoder depends on their size as
// well as on the recipe.
type mode int

const (
	// spoken types stand before the text as their words (eq. 1).
	spoken mode = iota
	// condensed types stand there as one vector each: their words' mean plus a learned offset.
	condensed
	// apart, those vectors skip the encoder.
	apart
)

// longestPrefix is the most tokens that types may take, or a quarter of the encoder's if that is less.
const longestPrefix = 128

// verbaliser encodes the text and the event types: together (eq. 1-2), unless its mode is apart.
type verbaliser struct {
	model.Reader
	mode mode
	// words are the tokens of all types' words, and wordOwners gives the type of each.
	words, wordOwners []int
	// owners and nameOwners give the type of each of a reading's types and names.
	owners, nameOwners []int

	offsets *layers.Param
	project layers.Linear
}

func newVerbaliser(s model.Spec) *verbaliser {
	v := &verbaliser{Reader: model.NewReader(s)}
	for typ, t := range s.Schema.Types {
		ids, _ := s.Tokenizer.Encode(t.Words)
		if len(ids) == 0 {
			ids = []int64{s.Tokenizer.UNK}
		}
		for _, id := range ids {
			v.words, v.wordOwners = append(v.words, int(id)), append(v.wordOwners, typ)
		}
		v.owners = append(v.owners, typ)
	}
	v.nameOwners = v.owners

	room, separator := min(longestPrefix, s.Encoder.Longest()/4), int(s.Tokenizer.SEP)
	switch {
	// A prefix can be longer than a sentence, and models score no better for it.
	case s.Recipe == settings.DefaultRecipe || len(v.owners) > room:
		v.mode = apart
		v.project = layers.NewLinear(s.Params.Sub("types"), s.Encoder.Width, s.Encoder.Width)
	case len(v.words) > room:
		v.mode = condensed
		v.Prefix = slices.Repeat([]int{separator}, len(v.owners)+1) // read replaces all but the last
	default:
		v.Prefix, v.nameOwners = append(slices.Clone(v.words), separator), v.wordOwners
	}
	if v.mode != spoken {
		v.offsets = s.Params.Sub("types").New("offsets", layers.Normal(0.02), len(v.owners), s.Encoder.Width)
		v.offsets.Exact = true
	}
	return v
}

// reading is an encoded batch.
type reading struct {
	packed *layers.Packed
	// text lays out each window's tokens and its closing [SEP], the column that marks an event
	// with neither trigger nor arguments.
	text   *layers.Padded
	hidden tensor.Tensor // [N, H]
	words  tensor.Tensor // [B, L, H]
	names  tensor.Tensor // [B, M, H], a row for each of the types' words if they are spoken, else as types
	types  tensor.Tensor // [B, T, H]
}

func (v *verbaliser) read(p *layers.Pass, batch []window.Window) reading {
	packed, texts := v.Pack(p, batch)
	var prefixes []int
	for i := range texts {
		texts[i].End++
		for j := range v.nameOwners {
			prefixes = append(prefixes, packed.Sequences[i].Start+1+j)
		}
	}
	embedded, vectors := v.embed(p, packed, prefixes)
	r := reading{packed: packed, text: layers.Pad(p, texts), hidden: v.Contextualise(p, batch, packed, embedded)}
	r.words = r.text.From(r.hidden)
	if v.mode == apart {
		r.names = v.project.Forward(p, vectors.To(p.Compute)).Unsqueeze(0).Expand(len(batch), -1, -1)
	} else {
		r.names = r.hidden.Take(prefixes).Reshape(len(batch), len(v.nameOwners), -1)
	}
	r.types = r.names
	if v.mode == spoken {
		r.types = v.means(p).To(p.Compute).MatMul(r.names)
	}
	return r
}

// embed gives the encoder's input and, unless types are spoken, their vectors.
func (v *verbaliser) embed(p *layers.Pass, packed *layers.Packed, prefixes []int) (embedded, vectors tensor.Tensor) {
	if v.mode == spoken {
		return v.Embed(p, packed.IDs), vectors
	}
	rows := len(packed.IDs)
	both := v.Embed(p, slices.Concat(packed.IDs, v.words)).Split(0, rows, len(v.words))
	embedded, vectors = both[0], v.means(p).MatMul(both[1]).Add(p.Read(v.offsets))
	if v.mode == condensed {
		sources := make([]int, rows)
		for i := range sources {
			sources[i] = i
		}
		for i, at := range prefixes {
			sources[at] = rows + i%len(v.owners)
		}
		embedded = tensor.Cat(0, embedded, vectors).Take(sources)
	}
	return embedded, vectors
}

// means is the matrix that averages each type's words, [T, M].
func (v *verbaliser) means(p *layers.Pass) tensor.Tensor {
	counts := make([]float32, len(v.owners))
	for _, typ := range v.wordOwners {
		counts[typ]++
	}
	weights := make([]float32, len(v.owners)*len(v.words))
	for i, typ := range v.wordOwners {
		weights[typ*len(v.words)+i] = 1 / counts[typ]
	}
	return p.Floats(weights, len(v.owners), len(v.words))
}

// sources holds the vector of every possible row: all tokens, then all types. [B·L + B·T, H]
func (r reading) sources() tensor.Tensor {
	width := r.words.Size(-1)
	return tensor.Cat(0, r.words.Reshape(-1, width), r.types.Reshape(-1, width))
}
