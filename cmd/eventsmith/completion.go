package main

import (
	"context"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"eventsmith.dev/eventsmith/experiment/cluster"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/settings"
)

// completionTimeout is how long a press of Tab waits for a cluster.
const completionTimeout = 3 * time.Second

var (
	anyFile   = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	anyFolder = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs)
	yamlFile  = fileEnding("yaml", "yml")
)

// flagValues completes the flags that mean the same on every command. A command may register its own
// first, and any other flag has no completion.
var flagValues = map[string]cobra.CompletionFunc{
	"out": anyFolder, "dir": anyFolder, "store": anyFolder, "model": anyFolder,
	"gold": anyFile, "pred": anyFile, "kubeconfig": anyFile, "token-file": anyFile,
	"rules": yamlFile, "config": fileEnding("xml"),
	"device":    oneOf(settings.Auto, settings.CPU, settings.CUDA),
	"precision": oneOf(settings.Auto, settings.FP32, settings.BF16, settings.Int8),
	"format":    oneOf(corpus.Formats...),
	"encoding":  oneOf("utf-8", "utf-16le", "utf-16be", "gbk", "gb18030", "big5", "windows-1252"),
	// A shell falls back on files if no word fits.
	"encoder": cobra.FixedCompletions([]string{settings.Scratch}, cobra.ShellCompDirectiveDefault),
	"context": func(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
		kubeconfig, _ := cmd.Flags().GetString("kubeconfig")
		return cluster.Options{Kubeconfig: kubeconfig}.Contexts(), cobra.ShellCompDirectiveNoFileComp
	},
}

func oneOf(words ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)
}

func fileEnding(extensions ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(extensions, cobra.ShellCompDirectiveFilterFileExt)
}

// only completes the first argument, and no more.
func only(first cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return first(cmd, args, typed)
	}
}

func completeFlag(cmd *cobra.Command, name string, values cobra.CompletionFunc) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, values))
}

// addCompletion adds the command that writes the shells' scripts, and completes all that the others left open.
func addCompletion(root *cobra.Command) {
	root.InitDefaultCompletionCmd()
	completion, _, err := root.Find([]string{"completion"})
	cobra.CheckErr(err)
	completion.RunE, completion.Example = showHelp, "  eventsmith completion bash > ~/.local/share/bash-completion/completions/eventsmith"
	for _, shell := range completion.Commands() {
		shell.Example = "  " + shell.CommandPath() + " > eventsmith." + shell.Name()
	}
	walk(root, func(cmd *cobra.Command) {
		if cmd.ValidArgsFunction == nil {
			cmd.ValidArgsFunction = cobra.NoFileCompletions
		}
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if _, own := cmd.GetFlagCompletionFunc(flag.Name); own {
				return
			}
			values, known := flagValues[flag.Name]
			if !known {
				values = cobra.NoFileCompletions
			}
			completeFlag(cmd, flag.Name, values)
		})
	})
}

// textFormats are the values of --format where texts need no labels.
func textFormats() cobra.CompletionFunc {
	return oneOf(slices.Concat([]string{corpus.CSV, corpus.Lines, corpus.Plain}, corpus.Formats)...)
}

// runNames completes the name of a run in the store.
func (f *storeFlags) runNames(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	return f.offer(cmd, recordedNames)
}

// runAndStepNames completes the name of a run, and then that of one of its steps.
func (f *storeFlags) runAndStepNames(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	if len(args) != 1 {
		return only(f.runNames)(cmd, args, typed)
	}
	return f.offer(cmd, func(ctx context.Context, s store.Store) []string {
		run, _ := record.Load(ctx, s, args[0]) // then it has no steps
		return stepNames(run.Status)
	})
}

// offer gives no words if the store cannot be reached; the command itself will say why.
func (f *storeFlags) offer(cmd *cobra.Command, find func(context.Context, store.Store) []string) (words []string, _ cobra.ShellCompDirective) {
	ctx, cancel := context.WithTimeout(cmd.Context(), completionTimeout)
	defer cancel()
	_ = f.with(ctx, func(s store.Store, _ *cluster.Release) error {
		words = find(ctx, s)
		return nil
	})
	return words, cobra.ShellCompDirectiveNoFileComp
}
