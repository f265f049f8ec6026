package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"eventsmith.dev/eventsmith"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/internal/access"
	"eventsmith.dev/eventsmith/worker/server"
)

const (
	// serveTokenVariable keeps the token off the command line, which other users can read.
	serveTokenVariable = "EVENTSMITH_TOKEN"
	modelPollEvery     = 5 * time.Second
)

// serving is the command's flags.
type serving struct {
	model              modelFlags
	config             server.Config
	address, tokenFile string
	wait               bool
}

func serveCommand() *cobra.Command {
	s := serving{config: server.Defaults}
	cmd := &cobra.Command{
		Use:   "serve --model MODEL [--listen ADDRESS]",
		Short: "Answer requests for events over HTTP",
		Long: `Serve answers POST /v1/extract, and has a page at / to try a text and an OpenAPI document at /openapi.json.
On any address but loopback it needs a token, from ` + serveTokenVariable + ` or --token-file.
SIGINT or SIGTERM lets the requests in progress finish; a second one ends it at once.`,
		Example: `  eventsmith serve --model out/first/models/odee
  curl -d '{"text": "The resident visited Varstead Library on Monday."}' http://127.0.0.1:8080/v1/extract`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			logAsService(cmd)
			if err := s.complete(); err != nil {
				return err
			}
			return interruptible(cmd.Context(), func(ctx context.Context) error { return s.run(ctx, cmd.ErrOrStderr()) })
		},
	}
	flags := cmd.Flags()
	s.model.add(flags)
	flags.StringVar(&s.address, "listen", "127.0.0.1:8080", "address to listen on")
	flags.StringVar(&s.tokenFile, "token-file", "", "file that holds the token which clients must send (default $"+serveTokenVariable+")")
	flags.Int64Var(&s.config.MaxBody, "max-body", s.config.MaxBody, "bytes in a request, above which it gets 413")
	flags.IntVar(&s.config.MaxQueue, "max-queue", s.config.MaxQueue, "requests that may wait or run, above which they get 429")
	flags.DurationVar(&s.config.DrainTimeout, "drain-timeout", s.config.DrainTimeout, "how long a shutdown waits for requests")
	flags.BoolVar(&s.wait, "wait", false, "if the model is not there yet, or its store is down, stay unready and try again")
	return cmd
}

func (s *serving) complete() error {
	c := &s.config
	if c.MaxBody <= 0 || c.MaxQueue <= 0 || c.DrainTimeout <= 0 {
		return usagef("--max-body, --max-queue and --drain-timeout must be positive")
	}
	c.Token, c.MinConfidence = strings.TrimSpace(os.Getenv(serveTokenVariable)), s.model.minConfidence
	if s.tokenFile != "" {
		text, err := os.ReadFile(s.tokenFile)
		if err != nil {
			return err
		}
		if c.Token = strings.TrimSpace(strings.TrimPrefix(string(text), "\uFEFF")); c.Token == "" {
			return fmt.Errorf("%s is empty; put the token in it", s.tokenFile)
		}
	}
	return s.model.check()
}

// run listens first, so that probes find it alive while it fetches the model.
func (s serving) run(ctx context.Context, notes io.Writer) error {
	listener, err := access.Listen(s.address, s.config.Token)
	if errors.Is(err, access.ErrNeedsToken) {
		return fmt.Errorf("%w; set %s or give --token-file, or listen on 127.0.0.1", err, serveTokenVariable)
	} else if err != nil {
		return err
	}
	slog.Info("listening", "url", "http://"+listener.Addr().String())
	web := server.New(s.config)
	group, running := errgroup.WithContext(ctx)
	group.Go(func() error { return web.Serve(running, listener) })
	var model *eventsmith.Model
	group.Go(func() (err error) {
		if model, err = s.load(running, notes); err == nil {
			web.Ready(model)
			info := model.Info()
			slog.Info("ready", "model", info.Location, "device", info.Device, "precision", info.Precision)
		} else if ctx.Err() != nil {
			return nil //nolint:nilerr // it was told to stop
		}
		return err
	})
	if err = group.Wait(); model != nil {
		err = errors.Join(err, model.Close())
	}
	return err
}

func (s serving) load(ctx context.Context, notes io.Writer) (*eventsmith.Model, error) {
	for said := ""; ; {
		model, err := s.model.load(ctx, notes)
		if !s.wait || !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, store.ErrUnavailable) {
			return model, err
		}
		if err.Error() != said {
			said = err.Error()
			slog.Warn("waiting for the model", "reason", said)
		}
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(modelPollEvery):
		}
	}
}
