package worker

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"

	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
)

func writeFile(path string, write func(io.Writer) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	buffered := bufio.NewWriter(file)
	if err = write(buffered); err == nil {
		err = buffered.Flush()
	}
	return errors.Join(err, file.Close())
}

// writeJSON writes each value on a line of its own.
func writeJSON[T any](path string, values ...T) error {
	return writeFile(path, func(w io.Writer) error {
		encoder := json.NewEncoder(w)
		for _, value := range values {
			if err := encoder.Encode(value); err != nil {
				return err
			}
		}
		return nil
	})
}

func readJSON[T any](path string) (value T, err error) {
	text, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(text, &value)
	}
	return value, err
}

// WriteDocuments writes a file in the native format, making its folder if need be.
func WriteDocuments(path string, docs []event.Document) error {
	return writeFile(path, func(w io.Writer) error { return corpus.Write(w, docs) })
}
