package dashboard

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"log/slog"
	"mime"
	"net/http"
	"path"
	"slices"

	"eventsmith.dev/eventsmith/experiment/redact"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/trainer/report"
)

// quotedDocuments is how many documents go in a report that is downloaded with examples.
const quotedDocuments = 50

// download streams a file. If that fails midway it breaks the connection, so that no browser keeps half
// a file as a whole one.
func download(w http.ResponseWriter, name, contentType string, write func() error) error {
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name}))
	if err := write(); err != nil {
		slog.Warn("a download broke off", "file", name, "error", redact.Credentials(err.Error()))
		panic(http.ErrAbortHandler)
	}
	return nil
}

func (d *dashboard) downloadReport(w http.ResponseWriter, r *http.Request, e Experiment) error {
	res, err := d.load(r.Context(), e)
	if err != nil {
		return err
	}
	quoted := 0
	if r.FormValue("quote") == "yes" {
		quoted = quotedDocuments
	}
	var file bytes.Buffer
	if err := res.writeReport(r.Context(), &file, e.Status, quoted); err != nil {
		return err
	}
	return download(w, e.Name+"-report.html", "text/html; charset=utf-8", func() error { _, err := file.WriteTo(w); return err })
}

func (d *dashboard) downloadModel(w http.ResponseWriter, r *http.Request, e Experiment) error {
	res, err := d.load(r.Context(), e)
	if err != nil {
		return err
	}
	name := r.PathValue("model")
	if !slices.ContainsFunc(res.trained(), func(m report.Model) bool { return m.Name == name && !m.External }) {
		return missing("The experiment has no trained model named " + name + ".")
	}
	pieces, err := d.source.model(r.Context(), e, name)
	if err != nil {
		return err
	}
	return download(w, e.Name+"-"+name+".zip", "application/zip", func() error { return writeZip(r.Context(), w, name, pieces) })
}

// writeZip does not compress, which would gain little on weights and cost the operator its CPU.
func writeZip(ctx context.Context, w io.Writer, folder string, pieces []piece) error {
	archive := zip.NewWriter(w)
	for _, p := range pieces {
		entry, err := archive.CreateHeader(&zip.FileHeader{Name: path.Join(folder, p.path), Method: zip.Store, Modified: p.Modified})
		if err != nil {
			return err
		}
		sum := sha256.New()
		if err := p.copyTo(ctx, io.MultiWriter(entry, sum), 0); err != nil {
			return err
		}
		if p.sha256 != "" && p.sha256 != hex.EncodeToString(sum.Sum(nil)) {
			return fmt.Errorf("%s: %w", p.Name, store.ErrDamaged)
		}
	}
	return archive.Close()
}
