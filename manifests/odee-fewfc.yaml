# Tables 2, 4 and 5 of ODEE's paper, on FewFC: 50 trainings.
# Put the corpus in data/fewfc beside this file.
apiVersion: eventsmith.dev/v1alpha1
kind: Experiment
metadata:
  name: odee-fewfc
spec:
  data:
    train: data/fewfc/train.json
    dev: data/fewfc/dev.json
    test: data/fewfc/test.json
  encoder: google-bert/bert-base-chinese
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
