# ECR-COVID-19: Chinese case reports, in which a patient's details are an event without a trigger.
# Put the corpus in data/ecr-covid19 beside this file.
apiVersion: eventsmith.dev/v1alpha1
kind: Experiment
metadata:
  name: ecr-covid19
spec:
  data:
    train: data/ecr-covid19/train.txt
    dev: data/ecr-covid19/valid.txt
    test: data/ecr-covid19/test.txt
  encoder: google-bert/bert-base-chinese # or scratch, which suits a CPU and needs no download
