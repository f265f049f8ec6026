package server

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"

	"eventsmith.dev/eventsmith"
	"eventsmith.dev/eventsmith/trainer/corpus"
)

func (s *Server) extract(w http.ResponseWriter, r *http.Request) error {
	tooLarge := refuse(http.StatusRequestEntityTooLarge,
		"the body is over the limit of %d bytes; send fewer texts at once, or start the server with a higher --max-body", s.config.MaxBody)
	if r.ContentLength > s.config.MaxBody {
		return tooLarge
	}
	place, err := s.queue.enter()
	if err != nil {
		return err
	}
	defer place.leave()
	body, err := io.ReadAll(place.holding(io.LimitReader(r.Body, s.config.MaxBody+1)))
	switch {
	case int64(len(body)) > s.config.MaxBody:
		return tooLarge
	case errors.Is(err, errFull):
		return err
	case err != nil:
		return refuse(http.StatusBadRequest, "the body did not arrive whole: %v", err)
	}
	asked, err := parseRequest(body, s.config.MinConfidence)
	if err != nil {
		return err
	}
	model, err := s.await(r.Context())
	if err != nil {
		return err
	}
	found, err := model.ExtractAll(r.Context(), asked.docs, eventsmith.MinConfidence(asked.minConfidence))
	if err != nil {
		return err
	}
	if body, err = encode(found, asked.many); err == nil {
		s.metrics.count(found)
		send(w, http.StatusOK, jsonType, append(body, '\n'))
	}
	return err
}

func encode(docs []eventsmith.Document, many bool) (body []byte, err error) {
	if !many {
		return corpus.AppendDocument(nil, docs[0])
	}
	body = []byte(`{"documents":[`)
	for i, doc := range docs {
		if i > 0 {
			body = append(body, ',')
		}
		if body, err = corpus.AppendDocument(body, doc); err != nil {
			return nil, err
		}
	}
	return append(body, "]}"...), nil
}

func (s *Server) schema(w http.ResponseWriter, r *http.Request) error {
	model, err := s.await(r.Context())
	if err != nil {
		return err
	}
	body, err := json.Marshal(struct {
		Model eventsmith.Info `json:"model"`
		eventsmith.Schema
	}{model.Info(), model.Schema()})
	if err == nil {
		send(w, http.StatusOK, jsonType, append(body, '\n'))
	}
	return err
}
