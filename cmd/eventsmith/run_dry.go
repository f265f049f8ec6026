package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"eventsmith.dev/eventsmith/worker/local"
)

func dryRun(cmd *cobra.Command, o local.Options) error {
	o.Progress = cmd.ErrOrStderr()
	return interruptible(cmd.Context(), func(ctx context.Context) error {
		preview, err := local.Preview(ctx, o)
		if err != nil {
			return err
		}
		if preview.Store == "" {
			cmd.PrintErrln("Nothing counts as cached, since neither --out nor --store says where to look.")
		}
		var steps table
		steps.row("Step", "State", "Key")
		cached := 0
		for _, step := range preview.Steps {
			if step.Cached {
				cached++
				steps.row(step.Name, "cached", step.Key)
			} else {
				steps.row(step.Name, "to run", cmp.Or(step.Key, "-"))
			}
		}
		return printResult(cmd, preview, steps.String(), fmt.Sprintf("%d of %d steps would run.\n", len(preview.Steps)-cached, len(preview.Steps)))
	})
}
