// Command eventsmith trains, fuses, scores and runs event extractors.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

func main() {
	if err := rootCommand().Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "eventsmith:", err)
		os.Exit(1)
	}
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "eventsmith",
		Short:         "Turn annotated text into an event extractor",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(runCommand(), extractCommand(), scoreCommand(), dataCommand(), demoCommand(), stepCommand())
	return root
}

// untilSignal ends at SIGINT or SIGTERM, for commands that have work to save. The others keep the
// default, which is to end at once.
func untilSignal(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
}
