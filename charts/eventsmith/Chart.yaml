apiVersion: v2
name: eventsmith
description: Trains, compares and serves event extractors, each step in a pod of its own.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: ">=1.30.0-0"
