package main

import (
	"encoding/json"
	"io"
	"log/slog"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"eventsmith.dev/eventsmith/experiment/redact"
)

// addJSONFlag adds --json, which prints what is named.
func addJSONFlag(cmd *cobra.Command, what string) {
	cmd.Flags().Bool("json", false, "print "+what+" as JSON")
}

func wantsJSON(cmd *cobra.Command) bool {
	wanted, _ := cmd.Flags().GetBool("json") // false without the flag
	return wanted
}

// printResult prints a result as JSON if the command was asked to, and otherwise its tables.
func printResult(cmd *cobra.Command, result any, tables ...string) error {
	if !wantsJSON(cmd) {
		return printTables(cmd.OutOrStdout(), tables...)
	}
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(result)
}

// printTables aligns the tab-separated columns of each table, with a blank line between tables.
func printTables(w io.Writer, tables ...string) error {
	aligned := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if _, err := io.WriteString(aligned, strings.Join(tables, "\n")); err != nil {
		return err
	}
	return aligned.Flush()
}

// table is tab-separated text for printTables. Labels go in its last column, because columns cannot
// be aligned after wide characters.
type table struct{ strings.Builder }

func (t *table) row(cells ...string) { t.WriteString(strings.Join(cells, "\t") + "\n") }

// headed gives one table, or none if there are no rows.
func headed(header, rows string) []string {
	if rows == "" {
		return nil
	}
	return []string{header + rows}
}

// logAsService sends the log to standard error as key=value pairs, without credentials.
func logAsService(cmd *cobra.Command) {
	slog.SetDefault(slog.New(slog.NewTextHandler(redact.Writer(cmd.ErrOrStderr()), nil)))
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
