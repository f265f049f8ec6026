package server

import (
	"bytes"
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"

	"eventsmith.dev/eventsmith"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
)

const (
	// maxDocuments bounds a request of tiny texts, each of which costs more than its bytes.
	maxDocuments    = 10_000
	confidenceField = "minConfidence"
	shapes          = `send {"text": "..."}, {"texts": ["...", ...]} or {"documents": [{"id": "d1", "text": "..."}, ...]}`
)

// request is the body of POST /v1/extract.
type request struct {
	docs          []eventsmith.Document
	many          bool
	minConfidence float32
}

func badRequest(format string, args ...any) error {
	return refuse(http.StatusBadRequest, format, args...)
}

func parseRequest(body []byte, minConfidence float32) (r request, err error) {
	body = bytes.TrimPrefix(body, []byte("\uFEFF"))
	var fields map[string]jsontext.Value
	if err := json.Unmarshal(body, &fields); err != nil {
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			return r, badRequest("the body is not valid JSON: %v at byte %d; %s", syntax.Err, syntax.ByteOffset, shapes)
		}
		return r, badRequest("the body is not a JSON object; %s", shapes)
	}
	r.minConfidence = minConfidence
	if value, ok := fields[confidenceField]; ok && value.Kind() != 'n' {
		if json.Unmarshal(value, &r.minConfidence) != nil || eventsmith.CheckConfidence(r.minConfidence) != nil {
			return r, badRequest("%s is %.40s, but must be a number from 0 to 1", confidenceField, value)
		}
	}
	delete(fields, confidenceField)

	for _, name := range []string{"texts", "documents"} {
		if list, ok := fields[name]; ok {
			if len(fields) > 1 {
				return r, badRequest("only %s may stand beside %q; %s", confidenceField, name, shapes)
			}
			r.many = true
			r.docs, err = parseList(name, list)
			return r, err
		}
	}
	doc, err := parseDocument(body, 0)
	if err != nil {
		return r, badRequest("the body %v; %s", err, shapes)
	}
	doc.Extra = slices.DeleteFunc(doc.Extra, func(f event.Field) bool { return f.Name == confidenceField })
	r.docs = []eventsmith.Document{doc}
	return r, nil
}

// parseList takes valid JSON.
func parseList(name string, list jsontext.Value) (docs []eventsmith.Document, err error) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(list))
	if opening, err := decoder.ReadToken(); err != nil || opening.Kind() != '[' {
		return nil, badRequest("%q is not a list; %s", name, shapes)
	}
	for decoder.PeekKind() != ']' {
		if len(docs) == maxDocuments {
			return nil, refuse(http.StatusRequestEntityTooLarge, "a request may hold %d texts; send fewer at once", maxDocuments)
		}
		value, err := decoder.ReadValue()
		if err != nil {
			return nil, err
		}
		doc, err := parseDocument(value, len(docs))
		if err != nil {
			return nil, badRequest("%s[%d] %v", name, len(docs), err)
		}
		docs = append(docs, doc)
	}
	return docs, nil
}

// parseDocument numbers a document without an id as a file's would be.
func parseDocument(value jsontext.Value, index int) (doc eventsmith.Document, err error) {
	switch value.Kind() {
	case '"':
		err = json.Unmarshal(value, &doc.Text)
	case '{':
		doc, err = corpus.ParseText(value)
	default:
		err = fmt.Errorf("is %.40s, which is neither a text nor an object", value)
	}
	doc.ID = cmp.Or(doc.ID, "#"+strconv.Itoa(index+1))
	return doc, err
}
