package main

import (
	"io"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"eventsmith": main})
}

type scriptCommands = map[string]func(*testscript.TestScript, bool, []string)

// TestScripts runs each file of testdata/script against the real binary.
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{Dir: "testdata/script", RequireExplicitExec: true, Cmds: scriptCommands{"complete": complete}})
}

// inProcess runs a command line without starting a process, in which libtorch would take longer to
// load than most commands take to run. It gives the exit code.
func inProcess(args []string, out, notes io.Writer) int {
	root := rootCommand()
	root.SetArgs(args)
	root.SetOut(out)
	root.SetErr(notes)
	return execute(root)
}

// complete WORD... prints what a shell is told at a press of Tab. Paths must be absolute.
func complete(ts *testscript.TestScript, _ bool, args []string) {
	if code := inProcess(append([]string{"__complete"}, args...), ts.Stdout(), ts.Stderr()); code != 0 {
		ts.Fatalf("exit code %d", code)
	}
}
