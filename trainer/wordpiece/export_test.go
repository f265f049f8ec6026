package wordpiece

// Token is the vocabulary's entry for an id.
func (t *Tokenizer) Token(id int64) string { return t.tokens[id] }
