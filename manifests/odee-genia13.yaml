# Table 3 of ODEE's paper on Genia13, with the ablations of its table 4: 50 trainings.
# Put the corpus in data/genia13 beside this file.
apiVersion: eventsmith.dev/v1alpha1
kind: Experiment
metadata:
  name: odee-genia13
spec:
  data:
    # The paper's split is unpublished and the shared task's test labels are not public, so devel is the
    # test, and dev is cut from train by article.
    train: data/genia13/train
    test: data/genia13/devel
    groupBy: '^(PM(?:C|ID)-\d+)'
    unit: sentence
  encoder: dmis-lab/biobert-base-cased-v1.2
  seeds: [1, 2, 3, 4, 5] # the paper gives the median of five
  fuse: false
  models:
    - kind: odee
    # The flat baselines.
    - kind: bert-softmax
    - kind: bert-crf
    - kind: bert-crf-joint
    # The ablations: the paper's three, merged events, the paper's verbaliser, and the recipe as the paper prints it.
    - {kind: odee, name: odee-no-trigger-task, training: {without: trigger-task}}
    - {kind: odee, name: odee-no-argument-task, training: {without: argument-task}}
    - {kind: odee, name: odee-no-sampling, training: {without: sampling}}
    - {kind: odee, name: odee-no-links, training: {without: links}}
    - {kind: odee, name: odee-verbalised, training: {recipe: verbalised}}
    - {kind: odee, name: odee-printed, training: {recipe: printed}}
