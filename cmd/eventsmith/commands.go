package main

import "github.com/spf13/cobra"

func commands() []*cobra.Command {
	return []*cobra.Command{
		runCommand(),
		submitCommand(),
		pullCommand(),
		logsCommand(),
		dashboardCommand(),
		reportCommand(),
		gcCommand(),
		extractCommand(),
		serveCommand(),
		shardCommand(),
		scoreCommand(),
		dataCommand(),
		demoCommand(),
		stepCommand(),
	}
}
