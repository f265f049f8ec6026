# Table 7 of MFHEE's paper on DuEE 1.0, with the ablations of its table 6: 18 trainings.
# Put the corpus in data/duee beside this file.
apiVersion: eventsmith.dev/v1alpha1
kind: Experiment
metadata:
  name: mfhee-duee
spec:
  data:
    # The test labels are not public, so the published dev is the test, and dev is cut from train.
    train: data/duee/duee_train.json
    test: data/duee/duee_dev.json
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
