package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/spf13/cobra"

	"eventsmith.dev/eventsmith/dashboard"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/worker/local"
)

// lastLook is long enough for an open page to learn how the run ended.
const lastLook = 2 * time.Second

// runDashboard is the --dashboard of a command that runs an experiment.
type runDashboard struct{ address string }

func (d *runDashboard) addFlag(cmd *cobra.Command) {
	cmd.Flags().StringVar(&d.address, "dashboard", "", "serve the dashboard on this address during the run, such as 127.0.0.1:8080")
}

// around serves the dashboard while run runs with o. On a terminal it then goes on until Ctrl-C, as
// the results are what one has been waiting for; a script gets its exit.
func (d *runDashboard) around(cmd *cobra.Command, o *local.Options, run func() error) error {
	if d.address == "" {
		return run()
	}
	site, err := listenDashboard(d.address)
	if err != nil {
		return fmt.Errorf("--dashboard: %w", err)
	}
	defer site.listener.Close()
	site.announce(cmd.ErrOrStderr())
	interrupted, stop := untilSignal(cmd.Context())
	defer stop()
	context.AfterFunc(interrupted, stop) // so that a second signal still ends the run at once
	serving, cancel := context.WithCancel(cmd.Context())
	defer cancel()
	started := false
	o.Started = func(s store.Store, busURL string) {
		handler, err := dashboard.New(serving, dashboard.Folders{Dirs: []string{o.Out}, Store: s}, busURL)
		if err != nil {
			fmt.Fprintln(cmd.ErrOrStderr(), "going on without the dashboard:", err)
			return
		}
		started = true
		go func() { _ = site.serve(serving, handler) }() // the run matters more than its dashboard
	}
	if err = run(); !started || interrupted.Err() != nil {
		return err
	}
	end := time.After(lastLook)
	if isTerminal(os.Stdin) && isTerminal(os.Stderr) {
		end = nil
		fmt.Fprintf(cmd.ErrOrStderr(), "The run has ended. Its dashboard stays at http://%s/ until Ctrl-C.\n", site.listener.Addr())
	}
	select {
	case <-interrupted.Done():
	case <-end:
	}
	return err
}
