# All seven models and their fusion, on a built-in synthetic corpus of epidemic case reports.
# It needs no upload, download or GPU: `kubectl apply -f` it, or `eventsmith run` it.
apiVersion: eventsmith.dev/v1alpha1
kind: Experiment
metadata:
  name: demo
spec:
  data:
    train: synthetic://train
    dev: synthetic://dev
    test: synthetic://test
  encoder: scratch
