package hub

import (
	"cmp"
	"context"
	"crypto/sha1" // git names a file by its SHA-1, and so the hub does
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"eventsmith.dev/eventsmith/experiment/redact"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/worker/download"
)

var (
	sha1Hex   = regexp.MustCompile(`^[0-9a-f]{40}$`)
	sha256Hex = regexp.MustCompile(`^[0-9a-f]{64}$`)
)

// repository is one model on a hub. Its cache folder holds a folder for each commit, and a file for each
// revision that says which commit it last meant.
type repository struct{ endpoint, token, id, dir string }

func fromHub(ctx context.Context, id, revision string, progress download.Progress) (Encoder, error) {
	dir, err := cacheDir("hub", strings.ReplaceAll(id, "/", "--"))
	if err != nil {
		return Encoder{}, err
	}
	r := repository{
		endpoint: strings.TrimRight(cmp.Or(os.Getenv("HF_ENDPOINT"), "https://huggingface.co"), "/"),
		token:    strings.TrimSpace(os.Getenv("HF_TOKEN")),
		id:       id, dir: dir,
	}
	revision = cmp.Or(revision, "main")
	ref := filepath.Join(dir, "ref-"+url.PathEscape(revision))
	last, _ := os.ReadFile(ref) // without it, the hub has to answer
	known := string(last)
	if sha1Hex.MatchString(revision) {
		known = revision
	}
	standby, haveStandby := Encoder{}, false
	if sha1Hex.MatchString(known) {
		standby, haveStandby = intact(filepath.Join(dir, known))
	}
	// A commit never changes. Any other revision may have moved, so only the user can vouch for the cache.
	if haveStandby && (known == revision || offline()) {
		return standby, nil
	}
	if offline() {
		return Encoder{}, errors.New("it is not in the cache, and HF_HUB_OFFLINE is set; unset that, or name a local folder")
	}
	commit, err := r.commitOf(ctx, revision)
	if err != nil {
		return Encoder{}, r.explain(err, revision, haveStandby)
	}
	encoder, err := cached(ctx, filepath.Join(dir, commit), func(staging string) ([]store.File, error) {
		return r.download(ctx, commit, staging, progress)
	})
	if err != nil || commit == known {
		return encoder, err
	}
	// A torn write reads as no commit, and a read-only cache only loses the standby.
	_ = os.WriteFile(ref, []byte(commit), 0o666)
	return encoder, nil
}

// offline reads HF_HUB_OFFLINE as the hub's own client does.
func offline() bool {
	return slices.Contains([]string{"1", "ON", "YES", "TRUE"}, strings.ToUpper(os.Getenv("HF_HUB_OFFLINE")))
}

func (r repository) url(revision, file string) string {
	return fmt.Sprintf("%s/%s/resolve/%s/%s", r.endpoint, r.id, url.PathEscape(revision), file)
}

// commitOf pins a revision, so that a push during the download cannot mix two versions.
func (r repository) commitOf(ctx context.Context, revision string) (string, error) {
	header, err := download.Head(ctx, r.url(revision, "config.json"), r.token)
	if err != nil {
		return "", err
	}
	commit := header.Get("X-Repo-Commit")
	if !sha1Hex.MatchString(commit) {
		return "", fmt.Errorf("%s does not answer like a model hub", redact.URL(r.endpoint))
	}
	return commit, nil
}

// explain adds advice to a failure to find the model.
func (r repository) explain(err error, revision string, inCache bool) error {
	status, answered := errors.AsType[*download.StatusError](err)
	var advice string
	switch down := !answered || errors.Is(err, download.ErrTemporary); {
	case down && inCache:
		advice = "the cached copy may be out of date; check the network and HF_ENDPOINT, or set HF_HUB_OFFLINE=1 to use it anyway"
	case down:
		advice = "the model is not in the cache either; check the network and HF_ENDPOINT, or name a local folder"
	case status.Header.Get("X-Error-Code") == "RevisionNotFound":
		advice = fmt.Sprintf("the model has no revision %q", revision)
	case status.Header.Get("X-Error-Code") == "EntryNotFound":
		advice = needs[0].missing
	case status.Code == http.StatusForbidden || status.Header.Get("X-Error-Code") == "GatedRepo":
		advice = "access is refused; accept the model's terms on the hub, and set HF_TOKEN to a token that may read it"
	case status.Code == http.StatusUnauthorized && r.token != "":
		advice = "HF_TOKEN is not accepted for it; check the token and the name's spelling"
	default: // without a token, the hub answers 401 for a model that does not exist
		advice = "there is no such folder here and no such public model; check the spelling, or set HF_TOKEN for a private one"
	}
	return fmt.Errorf("%w: %s", err, advice)
}

func (r repository) download(ctx context.Context, commit, staging string, progress download.Progress) ([]store.File, error) {
	etags := map[string]string{}
	names, err := choose(func(name string) error {
		header, err := download.Head(ctx, r.url(commit, name), r.token)
		if status, ok := errors.AsType[*download.StatusError](err); ok && status.Code == http.StatusNotFound {
			return fs.ErrNotExist
		}
		// Large files redirect to other storage, and the redirect carries their checksum.
		etags[name] = strings.Trim(strings.TrimPrefix(cmp.Or(header.Get("X-Linked-Etag"), header.Get("Etag")), "W/"), `"`)
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		if err := download.Get(ctx, r.url(commit, name), r.token, filepath.Join(staging, name), progress); err != nil {
			return nil, err
		}
	}
	files, err := describe(staging, names)
	for _, f := range files {
		err = cmp.Or(err, verify(staging, f, etags[f.Name]))
	}
	return files, err
}

// verify checks a file against its ETag: the SHA-256 of a large file, or git's id of a small one. Any
// other ETag is no checksum.
func verify(dir string, f store.File, etag string) error {
	sum := etag
	switch {
	case sha256Hex.MatchString(etag):
		sum = f.SHA256
	case sha1Hex.MatchString(etag):
		file, err := os.Open(filepath.Join(dir, f.Name))
		if err != nil {
			return err
		}
		defer file.Close()
		id := sha1.New()
		if _, err := io.Copy(id, io.MultiReader(strings.NewReader(fmt.Sprintf("blob %d\x00", f.Size)), file)); err != nil {
			return err
		}
		sum = hex.EncodeToString(id.Sum(nil))
	}
	if sum != etag {
		return download.Temporary(fmt.Errorf("%s arrived with checksum %s but the hub gives %s; try again, and suspect any proxy between", f.Name, sum, etag))
	}
	return nil
}
