// Command eventsmith trains, fuses, scores and runs event extractors.
package main

import (
	"errors"
	"os"
	"syscall"

	"github.com/spf13/cobra"
)

func main() { os.Exit(execute(rootCommand())) }

// execute runs the command line, says what went wrong, and gives the exit code.
func execute(root *cobra.Command) int {
	// Cobra's errors have no types, but all that come before a command starts are about its usage.
	started := false
	walk(root, func(cmd *cobra.Command) {
		if run := cmd.RunE; run != nil {
			cmd.RunE = func(cmd *cobra.Command, args []string) error {
				started = true
				return run(cmd, args)
			}
		}
	})
	cmd, err := root.ExecuteC()
	if err == nil {
		return 0
	}
	if !started {
		err = usage(err)
	}
	if !readerLeft(err) {
		root.PrintErrln("eventsmith:", err)
	}
	code := exitCode(err)
	if code == exitUsage {
		root.PrintErrf("Usage: %s\nFor an example: %s --help\n", cmd.UseLine(), cmd.CommandPath())
	}
	return code
}

// readerLeft reports whether standard output was closed from the other end, which needs no message.
func readerLeft(err error) bool {
	failure, ok := errors.AsType[*os.PathError](err)
	return ok && failure.Path == os.Stdout.Name() && errors.Is(failure, syscall.EPIPE)
}
