package main

import "github.com/spf13/cobra"

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "eventsmith COMMAND",
		Short: "Turn annotated text into an event extractor",
		Long: `Eventsmith turns annotated text into an event extractor. Results go to standard output, and progress to
standard error. The exit code is 0 on success, 1 on failure, 2 for a wrong command line and 130 if interrupted.`,
		Example: `  eventsmith init export.json
  eventsmith run experiment.yaml --out out
  eventsmith extract --model out report.txt`,
		Version:       version,
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	group := func(title string, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title, Title: title + ":"})
		for _, cmd := range commands {
			cmd.GroupID = title
		}
		root.AddCommand(commands...)
	}
	group("Train", demoCommand(), initCommand(), dataCommand(), runCommand(), dashboardCommand(), reportCommand())
	group("Use a model", extractCommand(), serveCommand(), scoreCommand())
	group("Work with a cluster", submitCommand(), pullCommand(), logsCommand(), gcCommand())
	root.AddCommand(versionCommand(), stepCommand(), shardCommand())
	addCompletion(root)
	return root
}

// walk visits a command and all below it.
func walk(cmd *cobra.Command, visit func(*cobra.Command)) {
	visit(cmd)
	for _, child := range cmd.Commands() {
		walk(child, visit)
	}
}

// showHelp is the RunE of a command that only holds others. Cobra checks the arguments only of one that can run.
func showHelp(cmd *cobra.Command, _ []string) error { return cmd.Help() }
