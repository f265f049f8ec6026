# FewFC: Chinese financial news with overlapping events, one sentence a document.
# Put the corpus in data/fewfc beside this file.
apiVersion: eventsmith.dev/v1alpha1
kind: Experiment
metadata:
  name: fewfc
spec:
  data:
    train: data/fewfc/train.json
    dev: data/fewfc/dev.json
    test: data/fewfc/test.json
  encoder: google-bert/bert-base-chinese # or scratch, which suits a CPU and needs no download
  models:
    - kind: odee
    - kind: rnn-attention
    - kind: bert-rcnn
    - kind: ernie-dpcnn
      encoder: nghuyong/ernie-3.0-base-zh
    - kind: bert-bilstm-crf
    - kind: idcnn
    - kind: bert-globalpointer
