// Command eventsmith trains, fuses, scores and runs event extractors.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"
)

func main() {
	if err := rootCommand().Execute(); err != nil {
		if !readerLeft(err) {
			fmt.Fprintln(os.Stderr, "eventsmith:", err)
		}
		os.Exit(1)
	}
}

// readerLeft reports whether standard output was closed from the other end, which needs no message.
func readerLeft(err error) bool {
	failure, ok := errors.AsType[*os.PathError](err)
	return ok && failure.Path == os.Stdout.Name() && errors.Is(failure, syscall.EPIPE)
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "eventsmith",
		Short:         "Turn annotated text into an event extractor",
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.AddCommand(commands()...)
	return root
}

// untilSignal ends at SIGINT or SIGTERM, for commands that have work to save. The others keep the
// default, which is to end at once.
func untilSignal(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
}
