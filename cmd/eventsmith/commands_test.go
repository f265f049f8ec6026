package main

import (
	"bytes"
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// withoutJSON says why a command has no --json. Any other command must have it.
var withoutJSON = map[string]string{
	"eventsmith extract":       "writes JSON Lines",
	"eventsmith data convert":  "writes JSON Lines",
	"eventsmith data prelabel": "writes JSON",
	"eventsmith report":        "writes a page, whose data is report.json",
	"eventsmith logs":          "copies text",
	"eventsmith serve":         "has no result",
	"eventsmith dashboard":     "has no result",
}

// eachCommand runs a test for every command that users see.
func eachCommand(t *testing.T, test func(*testing.T, *cobra.Command)) {
	walk(rootCommand(), func(cmd *cobra.Command) {
		if !cmd.Hidden && (!cmd.HasParent() || !cmd.Parent().Hidden) {
			t.Run(cmd.CommandPath(), func(t *testing.T) { test(t, cmd) })
		}
	})
}

func isCompletion(cmd *cobra.Command) bool { return strings.Contains(cmd.CommandPath(), " completion") }

func TestEveryCommandsHelpHasExamplesThatItAccepts(t *testing.T) {
	eachCommand(t, func(t *testing.T, cmd *cobra.Command) {
		var help bytes.Buffer
		code := inProcess(append(strings.Fields(cmd.CommandPath())[1:], "--help"), &help, t.Output())
		if code != 0 || cmd.Short == "" || !strings.Contains(help.String(), "Examples:\n  "+cmd.CommandPath()) {
			t.Errorf("the help lacks a summary or an example:\n%s", &help)
		}
		for _, example := range regexp.MustCompile(`(?m)^  eventsmith ([^>\n]*)`).FindAllStringSubmatch(cmd.Example, -1) {
			found, args, err := rootCommand().Find(strings.Fields(example[1]))
			if err == nil {
				err = errors.Join(found.ParseFlags(args), found.ValidateArgs(found.Flags().Args()), found.ValidateRequiredFlags(), found.ValidateFlagGroups())
			}
			if err != nil {
				t.Errorf("%s: %v", example[0], err)
			}
		}
	})
}

func TestEveryCommandWithAResultCanPrintJSON(t *testing.T) {
	eachCommand(t, func(t *testing.T, cmd *cobra.Command) {
		_, excused := withoutJSON[cmd.CommandPath()]
		if has := cmd.Flags().Lookup("json") != nil; has == (excused || cmd.HasSubCommands() || isCompletion(cmd)) {
			t.Errorf("has --json: %t; add it, or say in withoutJSON why not", has)
		}
	})
}

func TestEveryPathAndChoiceIsCompleted(t *testing.T) {
	// Words in a usage that promise something to complete.
	completable := regexp.MustCompile(`\b(FILE|DIR|PATH|DATA|TRAIN|NAME)\b|^(a |the )?(\w+ )?(file|folder)\b|one of|auto, `)
	offers := func(cmd *cobra.Command, complete cobra.CompletionFunc) bool {
		cmd.SetContext(t.Context())
		words, directive := complete(cmd, nil, "")
		return len(words) > 0 || directive != cobra.ShellCompDirectiveNoFileComp
	}
	eachCommand(t, func(t *testing.T, cmd *cobra.Command) {
		// The names of runs come from a store, and completion.txtar has one.
		if _, arguments, _ := strings.Cut(cmd.Use, " "); completable.MatchString(arguments) && cmd.ValidateArgs([]string{"x"}) == nil &&
			!strings.HasPrefix(arguments, "NAME") && !offers(cmd, cmd.ValidArgsFunction) {
			t.Error("its arguments are not completed")
		}
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			complete, found := cmd.GetFlagCompletionFunc(flag.Name)
			if !found || flag.Value.Type() == "string" && completable.MatchString(flag.Usage) && !offers(cmd, complete) {
				t.Errorf("--%s is not completed", flag.Name)
			}
		})
	})
}

func TestEveryCommandIsInTheManual(t *testing.T) {
	page, err := os.ReadFile("../../docs/cli.md")
	if err != nil {
		t.Fatal(err)
	}
	eachCommand(t, func(t *testing.T, cmd *cobra.Command) {
		name := strings.TrimPrefix(cmd.CommandPath(), "eventsmith ")
		if !cmd.HasSubCommands() && !isCompletion(cmd) && !bytes.Contains(page, []byte("| [`"+name)) && !bytes.Contains(page, []byte("| `"+name)) {
			t.Error("docs/cli.md has no row for it")
		}
	})
}

func TestTheExitCodeTellsAWrongCommandLineFromAFailure(t *testing.T) {
	t.Chdir(t.TempDir())
	for code, lines := range map[int][]string{
		0: {"", "data"},
		1: {"run absent.yaml --out out", "data inspect absent.json", "init absent.json"},
		2: {
			"rnu", "data inspekt", "completion tcsh", "run", "run a.yaml", "run a.yaml --outt x", "run a.yaml --parallel x",
			"score --gold a", "extract a.txt", "extract --model m --min-confidence 2 a.txt", "pull a --store s --namespace n", "init -",
			"init a.json --out - --json",
		},
	} {
		for _, line := range lines {
			var out, notes strings.Builder
			got := inProcess(strings.Fields(line), &out, &notes)
			if got != code || (code == 2) != strings.Contains(notes.String(), " --help\n") || (code == 0) != (out.Len() > 0) {
				t.Errorf("eventsmith %s: want exit code %d, got %d\n%s%s", line, code, got, &out, &notes)
			}
		}
	}
}

func TestTheChartHasTheProgramsVersion(t *testing.T) {
	chart, err := os.ReadFile("../../charts/eventsmith/Chart.yaml")
	if err != nil || !slices.Contains(strings.Split(string(chart), "\n"), "appVersion: "+version) {
		t.Errorf("Chart.yaml lacks appVersion: %s (%v)", version, err)
	}
}
