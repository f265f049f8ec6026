# Genia11: English biomedical abstracts and papers with nested events, for ODEE alone.
# Put the corpus in data/genia11 beside this file.
apiVersion: eventsmith.dev/v1alpha1
kind: Experiment
metadata:
  name: genia11
spec:
  data:
    # The shared task's test labels are not public, so devel is the test and dev is cut from train.
    train: data/genia11/train
    test: data/genia11/devel
    unit: sentence
  encoder: dmis-lab/biobert-base-cased-v1.2 # or scratch, which suits a CPU and needs no download
  models:
    - kind: odee
