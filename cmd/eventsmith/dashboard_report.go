package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"eventsmith.dev/eventsmith/dashboard"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/trainer/report"
)

func reportCommand() *cobra.Command {
	var quoted int
	cmd := &cobra.Command{
		Use:   "report DIR",
		Short: "Write a run's report.html, with examples of errors if asked",
		Long: `Report writes a finished run's results to standard output, as one HTML file. Like the report.html that the
run left, it has none of the corpus's text, unless --quote asks for dev documents on which the best model errs.`,
		Example:           "  eventsmith report out/first --quote 30 > with-examples.html",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: only(anyFolder),
		RunE: func(cmd *cobra.Command, args []string) error {
			if quoted < 0 {
				return usagef("--quote must not be negative")
			}
			run, err := loadRunFolder(args[0])
			if err != nil {
				return err
			}
			var r report.Report
			text, err := os.ReadFile(filepath.Join(args[0], record.ReportFile))
			if err == nil {
				err = json.Unmarshal(text, &r)
			}
			if err != nil {
				return fmt.Errorf("%s has no report to read; run the experiment to its end: %w", args[0], err)
			}
			return dashboard.WriteReport(cmd.Context(), cmd.OutOrStdout(), args[0], &r, run, quoted)
		},
	}
	cmd.Flags().IntVar(&quoted, "quote", 0, "how many dev documents to quote, with their errors drawn")
	return cmd
}
