package main

import (
	"context"

	"github.com/spf13/cobra"

	"eventsmith.dev/eventsmith/experiment/cluster"
	"eventsmith.dev/eventsmith/experiment/store"
)

// storeFlags choose a release's store, or name one directly.
type storeFlags struct {
	cluster.Options
	location string
}

func (f *storeFlags) add(cmd *cobra.Command) {
	f.AddFlags(cmd.Flags())
	cmd.Flags().StringVar(&f.location, "store", "", "a folder or s3://bucket/prefix, in place of the cluster's store")
	for _, flag := range []string{"namespace", "context", "kubeconfig"} {
		cmd.MarkFlagsMutuallyExclusive("store", flag)
	}
}

// with calls use with the store, and with its release, which is nil for one that was named.
func (f *storeFlags) with(ctx context.Context, use func(store.Store, *cluster.Release) error) error {
	if f.location != "" {
		s, err := store.Open(f.location)
		if err != nil {
			return err
		}
		return use(s, nil)
	}
	release, s, err := openRelease(ctx, f.Options)
	if err != nil {
		return err
	}
	defer release.Close()
	return use(s, release)
}

// openRelease gives a release, which the caller must close, and its store.
func openRelease(ctx context.Context, o cluster.Options) (*cluster.Release, store.Store, error) {
	release, err := cluster.Open(ctx, o)
	if err != nil {
		return nil, nil, err
	}
	s, err := release.Store(ctx)
	if err != nil {
		release.Close()
		return nil, nil, err
	}
	return release, s, nil
}
