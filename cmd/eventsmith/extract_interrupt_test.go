//go:build cgo

package main

import (
	"archive/zip"
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestCtrlCFinishesTheOutputAndLeavesNoCopyOfTheCorpus(t *testing.T) {
	t.Parallel()
	var packed bytes.Buffer
	archive, file := zip.NewWriter(&packed), filepath.Join(t.TempDir(), "texts.zip")
	entry := got(archive.Create("texts.jsonl"))(t)
	for i := range 50_000 {
		fmt.Fprintf(entry, `{"text": "Text %d"}`+"\n", i)
	}
	succeeds(t, archive.Close())
	succeeds(t, os.WriteFile(file, packed.Bytes(), 0o600))

	for _, input := range []string{"-", file} {
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
		defer cancel()
		var log strings.Builder
		temporary := t.TempDir()
		cmd := exec.CommandContext(ctx, "eventsmith", append([]string{"extract", "--model", served(t, "out/models/odee"), "--keep-going", "--to", "html", input}, exactly...)...)
		cmd.Env, cmd.Stderr = append(os.Environ(), "TMPDIR="+temporary), &log
		in, out := got(cmd.StdinPipe())(t), bufio.NewReader(got(cmd.StdoutPipe())(t))
		succeeds(t, cmd.Start())
		fmt.Fprintln(in, `{"text": "The pipe stays open."}`)
		got(out.ReadByte())(t)
		succeeds(t, cmd.Process.Signal(os.Interrupt))
		page := got(io.ReadAll(out))(t)
		if exit, ok := errors.AsType[*exec.ExitError](cmd.Wait()); !ok || exit.ExitCode() != 130 || !strings.Contains(log.String(), "interrupted") {
			t.Errorf("%s: ended with %v, saying %q", input, exit, &log)
		}
		if left := got(os.ReadDir(temporary))(t); len(left) > 0 || !bytes.HasSuffix(page, []byte("</html>\n")) {
			t.Errorf("%s: left %v, and a page that ends in %q", input, left, page[max(0, len(page)-80):])
		}
	}
}
