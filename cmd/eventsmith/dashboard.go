package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"eventsmith.dev/eventsmith/dashboard"
	"eventsmith.dev/eventsmith/experiment/cluster"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/redact"
	"eventsmith.dev/eventsmith/internal/access"
)

func dashboardCommand() *cobra.Command {
	var o cluster.Options
	var address string
	cmd := &cobra.Command{
		Use:   "dashboard [DIR...]",
		Short: "Watch experiments and browse their results and errors",
		Long: `Dashboard serves the web UI over the folders of runs or, with no folder, opens that of the cluster
through the kubeconfig. An address that other machines can reach needs a token in ` + access.DashboardVariable + `.`,
		Example:           "  eventsmith dashboard out/first out/second\n  eventsmith dashboard --namespace team",
		ValidArgsFunction: anyFolder,
		RunE: func(cmd *cobra.Command, dirs []string) error {
			ctx, stop := untilSignal(cmd.Context())
			defer stop()
			handler, err := dashboardOver(ctx, dirs, o)
			if err != nil {
				return err
			}
			site, err := listenDashboard(address)
			if err != nil {
				return err
			}
			site.announce(cmd.OutOrStdout())
			return site.serve(ctx, handler)
		},
	}
	cmd.Flags().StringVar(&address, "listen", "127.0.0.1:0", "address to serve on; port 0 takes a free one")
	o.AddFlags(cmd.Flags())
	return cmd
}

func dashboardOver(ctx context.Context, dirs []string, o cluster.Options) (http.Handler, error) {
	if len(dirs) == 0 {
		return clusterDashboard(ctx, o)
	}
	for _, dir := range dirs {
		if _, err := loadRunFolder(dir); err != nil {
			return nil, err
		}
	}
	return dashboard.New(ctx, dashboard.Folders{Dirs: dirs}, "")
}

func loadRunFolder(dir string) (record.Run, error) {
	run, err := record.LoadFolder(dir)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%s has no %s; name the folder that `eventsmith run` or `eventsmith pull` wrote", dir, record.File)
	}
	return run, err
}

// clusterDashboard forwards to the operator's dashboard, and adds its token on the way.
func clusterDashboard(ctx context.Context, o cluster.Options) (http.Handler, error) {
	release, err := cluster.Open(ctx, o)
	if err != nil {
		return nil, fmt.Errorf("%w; for a local run, name its folder", err)
	}
	context.AfterFunc(ctx, release.Close)
	var secret map[string][]byte
	if name := release.Config["dashboardSecret"]; name != "" {
		if secret, err = release.Secret(ctx, name); err != nil {
			return nil, fmt.Errorf("read the dashboard's token: %w", err)
		}
	}
	service := release.Config["dashboardService"]
	port, err := strconv.Atoi(release.Config["dashboardPort"])
	if err != nil {
		return nil, fmt.Errorf("the ConfigMap %s names no dashboard; upgrade the chart", cluster.ConfigMap)
	}
	return &httputil.ReverseProxy{
		Transport: &http.Transport{DialContext: release.Dialer(service, port), MaxIdleConnsPerHost: 8},
		Rewrite: func(r *httputil.ProxyRequest) {
			r.SetURL(&url.URL{Scheme: "http", Host: service})
			r.Out.Header.Del("Cookie") // those of other sites on localhost
			r.Out.Header.Set("Authorization", "Bearer "+strings.TrimSpace(string(secret["token"])))
		},
		ErrorHandler: func(w http.ResponseWriter, _ *http.Request, err error) {
			http.Error(w, "the cluster's dashboard cannot be reached: "+redact.Credentials(err.Error()), http.StatusBadGateway)
		},
	}, nil
}

// site is an open port for a dashboard.
type site struct {
	listener net.Listener
	token    string
}

// listenDashboard takes an address with no host for loopback, as nobody means to publish a corpus by it.
func listenDashboard(address string) (site, error) {
	if strings.HasPrefix(address, ":") {
		address = "127.0.0.1" + address
	}
	token := strings.TrimSpace(os.Getenv(access.DashboardVariable))
	listener, err := access.Listen(address, token)
	if errors.Is(err, access.ErrNeedsToken) {
		err = fmt.Errorf("%w; set %s, or listen on 127.0.0.1", err, access.DashboardVariable)
	}
	return site{listener, token}, err
}

// serve answers until ctx ends.
func (s site) serve(ctx context.Context, handler http.Handler) error {
	server := dashboard.Server(dashboard.Guard(handler, s.token))
	context.AfterFunc(ctx, func() { _ = server.Close() })
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func (s site) announce(out io.Writer) {
	fmt.Fprintf(out, "The dashboard is at http://%s/\n", s.listener.Addr())
}
