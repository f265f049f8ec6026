package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"eventsmith.dev/eventsmith/dashboard"
	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/internal/access"
	"eventsmith.dev/eventsmith/operator"
)

const openVariable = "EVENTSMITH_DASHBOARD_OPEN"

// addDashboard serves the dashboard from the manager's cache, whether or not this replica leads.
func addDashboard(ctx context.Context, mgr manager.Manager, address string, o operator.Options) error {
	list := func(ctx context.Context) ([]v1alpha1.Experiment, error) {
		var all v1alpha1.ExperimentList
		// The dashboard only reads, and would otherwise copy every Experiment for every page.
		err := mgr.GetCache().List(ctx, &all, client.InNamespace(o.Namespace), client.UnsafeDisableDeepCopy)
		return all.Items, err
	}
	handler, err := dashboard.New(ctx, dashboard.Cluster{List: list, Store: o.Store}, o.BusURL)
	if err != nil {
		return err
	}
	var listener net.Listener
	if token := strings.TrimSpace(os.Getenv(access.DashboardVariable)); token == "" && os.Getenv(openVariable) == "true" {
		listener, err = net.Listen("tcp", address)
	} else {
		listener, err = access.Listen(address, token)
		handler = dashboard.Guard(handler, token)
	}
	if errors.Is(err, access.ErrNeedsToken) {
		err = fmt.Errorf("%w; set %s, or %s=true to admit everyone", err, access.DashboardVariable, openVariable)
	}
	if err != nil {
		return fmt.Errorf("dashboard: %w", err)
	}
	return mgr.Add(&manager.Server{Name: "dashboard", Server: dashboard.Server(handler), Listener: listener, ShutdownTimeout: new(2 * time.Second)})
}
