// Command eventsmith-operator runs the Experiments and Extractions of one namespace, and serves the dashboard.
package main

import (
	"context"
	"flag"
	"fmt"
	"log/slog"
	"os"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/klog/v2"
	kubeconfig "sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager/signals"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/redact"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/operator"
	"eventsmith.dev/eventsmith/operator/config"
)

func main() {
	logger := logr.FromSlogHandler(slog.NewJSONHandler(redact.Writer(os.Stderr), nil))
	log.SetLogger(logger)
	klog.SetLogger(logger)
	if err := command().ExecuteContext(signals.SetupSignalHandler()); err != nil {
		fmt.Fprintln(os.Stderr, "eventsmith-operator:", redact.Credentials(err.Error()))
		os.Exit(1)
	}
}

func command() *cobra.Command {
	o := operator.Options{BusURL: os.Getenv(bus.URLVariable), Registry: metrics.Registry}
	var file, dashboard string
	cmd := &cobra.Command{
		Use:   "eventsmith-operator --config FILE --namespace NAME",
		Short: "Run the Experiments and Extractions of one namespace",
		Long: "Run the Experiments and Extractions of one namespace.\n\n" +
			"The store's endpoint and credentials come from the AWS_* variables, and the URL of NATS from " + bus.URLVariable + ".",
		Example:       "  eventsmith-operator --config config.yaml --namespace nlp --leader-elect=false",
		Args:          cobra.NoArgs,
		SilenceUsage:  true,
		SilenceErrors: true,
		RunE:          func(cmd *cobra.Command, _ []string) error { return run(cmd.Context(), o, file, dashboard) },
	}
	flags := cmd.Flags()
	flags.StringVar(&file, "config", "", "configuration file, as the chart writes it")
	flags.StringVar(&o.Namespace, "namespace", "", "namespace to serve")
	flags.StringVar(&o.MetricsAddress, "metrics", ":8080", "address for /metrics, or 0 for none")
	flags.StringVar(&o.ProbeAddress, "probes", ":8081", "address for /healthz and /readyz, or 0 for none")
	flags.StringVar(&dashboard, "dashboard", ":8082", "address for the dashboard, or 0 for none")
	flags.BoolVar(&o.LeaderElection, "leader-elect", true, "act only while holding the namespace's lease")
	flags.AddGoFlag(flag.Lookup(kubeconfig.KubeconfigFlagName))
	cobra.CheckErr(cmd.MarkFlagRequired("config"))
	cobra.CheckErr(cmd.MarkFlagRequired("namespace"))
	return cmd
}

func run(ctx context.Context, o operator.Options, file, dashboard string) (err error) {
	if o.Config, err = config.Load(file); err != nil {
		return err
	}
	if o.Store, err = store.Open(o.Config.Store); err != nil {
		return err
	}
	api, err := kubeconfig.GetConfig()
	if err != nil {
		return err
	}
	mgr, err := operator.New(ctx, api, o)
	if err != nil {
		return err
	}
	if dashboard != "0" {
		if err := addDashboard(ctx, mgr, dashboard, o); err != nil {
			return err
		}
	}
	return mgr.Start(ctx)
}
