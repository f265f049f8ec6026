# Table 7 of MFHEE's paper on CEC, with the ablations of its table 6: 18 trainings.
# Put the corpus in data/cec beside this file.
apiVersion: eventsmith.dev/v1alpha1
kind: Experiment
metadata:
  name: mfhee-cec
spec:
  data:
    # CEC has no split, so dev and test are cut from it.
    train: data/cec
  encoder: google-bert/bert-base-chinese
  seeds: [1, 2, 3]
  ablations: [mfee, hee]
  models:
    - kind: rnn-attention
    - kind: bert-rcnn
    - kind: ernie-dpcnn
      encoder: nghuyong/ernie-3.0-base-zh
    - kind: bert-bilstm-crf
    - kind: idcnn
    - kind: bert-globalpointer
