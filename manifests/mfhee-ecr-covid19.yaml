# Tables 6 and 7 of MFHEE's paper, with ECR-COVID-19 in place of its unpublished CCR: 18 trainings.
# Put the corpus in data/ecr-covid19 beside this file.
apiVersion: eventsmith.dev/v1alpha1
kind: Experiment
metadata:
  name: mfhee-ecr-covid19
spec:
  data:
    train: data/ecr-covid19/train.txt
    dev: data/ecr-covid19/valid.txt
    test: data/ecr-covid19/test.txt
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
