package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

// version is the chart's appVersion too.
const version = "0.1.0"

// build describes this program.
type build struct {
	Version string `json:"version"`
	// Commit is empty unless it was built in a git checkout.
	Commit   string `json:"commit,omitempty"`
	Modified bool   `json:"modified,omitempty"`
	Go       string `json:"go"`
	Platform string `json:"platform"`
	engine
}

// engine is what computes, as it would on this machine. It is empty in a build without cgo.
type engine struct {
	Libtorch string `json:"libtorch"`
	// CUDA says that this libtorch could use a GPU.
	CUDA      bool   `json:"cuda"`
	GPUs      int    `json:"gpus"`
	Device    string `json:"device"`
	Precision string `json:"precision"`
}

func versionCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "version",
		Short:   "Show the version, libtorch, and the device and precision that auto picks here",
		Example: "  eventsmith version\n  eventsmith version --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			b, err := thisBuild()
			if err != nil {
				return err
			}
			return printResult(cmd, b, b.table())
		},
	}
	addJSONFlag(cmd, "the same")
	return cmd
}

func thisBuild() (b build, err error) {
	b = build{Version: version, Go: runtime.Version(), Platform: runtime.GOOS + "/" + runtime.GOARCH}
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, setting := range info.Settings {
			switch setting.Key {
			case "vcs.revision":
				b.Commit = setting.Value
			case "vcs.modified":
				b.Modified = setting.Value == "true"
			}
		}
	}
	b.engine, err = thisEngine()
	return b, err
}

func (b build) table() string {
	var t table
	t.row("eventsmith", b.Version)
	if b.Modified {
		t.row("commit", b.Commit+", with changes")
	} else if b.Commit != "" {
		t.row("commit", b.Commit)
	}
	t.row("built with", b.Go+" for "+b.Platform)
	switch {
	case b.Libtorch == "":
		t.row("libtorch", "none: this build neither trains nor extracts")
	case b.CUDA:
		t.row("libtorch", fmt.Sprintf("%s, with CUDA; GPUs found: %d", b.Libtorch, b.GPUs))
	default:
		t.row("libtorch", b.Libtorch+", without CUDA")
	}
	t.row("device", cmp.Or(b.Device, "none"))
	t.row("precision", cmp.Or(b.Precision, "none"))
	return t.String()
}
