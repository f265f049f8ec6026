---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: experiments.eventsmith.dev
spec:
  group: eventsmith.dev
  names:
    categories:
    - eventsmith
    kind: Experiment
    listKind: ExperimentList
    plural: experiments
    shortNames:
    - exp
    singular: experiment
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.progress
      name: Steps
      type: string
    - jsonPath: .status.bestModel
      name: Best
      type: string
    - jsonPath: .status.bestScore
      name: Score
      type: number
    - jsonPath: .status.reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Experiment trains event extractors on one corpus, fuses them and reports their scores.
        properties:
          apiVersion:
            description: APIVersion defines the versioned schema of this representation of an object. Servers should convert recognized schemas to the latest internal value, and may reject unrecognized values.
            type: string
          kind:
            description: Kind is a string value representing the REST resource this object represents. Servers may infer this from the endpoint the client submits requests to. Cannot be updated. In CamelCase.
            type: string
          metadata:
            type: object
          spec:
            description: Spec says what to train, and on what.
            properties:
              ablations:
                description: 'Ablations adds halves of MFHEE to the results, made from the same trained models: mfee has no level of event types, and hee no fusion.'
                items:
                  enum:
                  - mfee
                  - hee
                  type: string
                maxItems: 2
                type: array
                x-kubernetes-list-type: set
              data:
                description: Data locates the annotated corpus.
                properties:
                  dev:
                    description: Dev picks epochs and thresholds and fits the fusion. Without it, a tenth of train is cut off.
                    type: string
                  encoding:
                    description: Encoding is the files' character encoding, such as gbk or windows-1252. The default is UTF-8.
                    type: string
                  format:
                    description: Format names the corpus format. The default is to recognise it from the content.
                    type: string
                  groupBy:
                    description: GroupBy keeps the documents of one patient or article together when a split is cut.
                    type: string
                  sha256:
                    description: SHA256 pins the content of the splits.
                    properties:
                      dev:
                        description: Dev is the digest of data.dev.
                        type: string
                        x-kubernetes-validations:
                        - message: must be 64 hexadecimal digits, as sha256sum prints them
                          rule: self.matches('^([0-9a-fA-F]{64})?$')
                      test:
                        description: Test is the digest of data.test.
                        type: string
                        x-kubernetes-validations:
                        - message: must be 64 hexadecimal digits, as sha256sum prints them
                          rule: self.matches('^([0-9a-fA-F]{64})?$')
                      train:
                        description: Train is the digest of data.train.
                        type: string
                        x-kubernetes-validations:
                        - message: must be 64 hexadecimal digits, as sha256sum prints them
                          rule: self.matches('^([0-9a-fA-F]{64})?$')
                    type: object
                  skipFaulty:
                    description: SkipFaulty leaves out and counts the documents that have faults, instead of refusing the corpus.
                    type: boolean
                  test:
                    description: Test is only scored, never used to choose anything. Without it, a tenth of train is cut off.
                    type: string
                  textField:
                    description: TextField names the field of JSON records that holds the text, if it is not the format's own. For Label Studio it is a field of each task's data.
                    type: string
                  train:
                    description: Train is what the models learn from.
                    minLength: 1
                    type: string
                  unit:
                    description: Unit is "document", the default, or "sentence" to make each sentence a document.
                    enum:
                    - document
                    - sentence
                    type: string
                required:
                - train
                type: object
                x-kubernetes-validations:
                - fieldPath: .sha256.dev
                  message: there is no data.dev to check; name one, or remove this field
                  rule: '!has(self.sha256) || !has(self.sha256.dev) || size(self.sha256.dev) == 0 || (has(self.dev) && size(self.dev) > 0)'
                - fieldPath: .sha256.test
                  message: there is no data.test to check; name one, or remove this field
                  rule: '!has(self.sha256) || !has(self.sha256.test) || size(self.sha256.test) == 0 || (has(self.test) && size(self.test) > 0)'
              encoder:
                description: Encoder is a hub id, a folder, an s3:// prefix, or "scratch" for a small encoder that needs no download. Models that use an encoder and name none take this one.
                type: string
              external:
                description: External lists other systems, whose predictions are scored and compared beside the models'.
                items:
                  description: External is another system, of which there are only predictions.
                  properties:
                    dev:
                      description: Dev locates a native file with a prediction for every document of dev, under the same id and text.
                      minLength: 1
                      type: string
                    fuse:
                      description: Fuse says whether the system joins the fusion named combined. The default is true.
                      type: boolean
                    name:
                      description: Name labels the system in the report. It follows the rules for a model's name.
                      maxLength: 63
                      type: string
                      x-kubernetes-validations:
                      - message: 'names a folder: use up to 63 lower-case letters, digits, ''-'', ''_'' and ''.'', starting and ending with a letter or digit'
                        rule: self.matches('^[a-z0-9]([a-z0-9._-]*[a-z0-9])?$')
                      - message: is the name of a fused model; choose another
                        rule: '!(self in [''mfhee'', ''ensemble'', ''mfee'', ''hee'', ''combined''])'
                    test:
                      description: Test locates the same for test.
                      minLength: 1
                      type: string
                  required:
                  - dev
                  - name
                  - test
                  type: object
                maxItems: 16
                type: array
                x-kubernetes-list-map-keys:
                - name
                x-kubernetes-list-type: map
              fuse:
                description: Fuse says whether any fused model is made. The default is true.
                type: boolean
              maxParallel:
                description: MaxParallel is the most steps that have a pod at once. The default is no limit.
                minimum: 1
                type: integer
              metric:
                description: Metric is the dev score that picks epochs, thresholds, seeds and the best model.
                enum:
                - best
                - TI
                - TC
                - AI
                - AC
                - AI+
                - AC+
                - Event
                - ETI
                type: string
              models:
                description: Models lists what to train. The default is ODEE and the six baselines of MFHEE.
                items:
                  description: Model is one extractor to train.
                  properties:
                    encoder:
                      description: Encoder replaces the experiment's encoder.
                      type: string
                    fuse:
                      description: Fuse says whether the model joins the fusions. By default the first model of each kind does, and later ones, its variants, do not.
                      type: boolean
                    grid:
                      description: Grid lists values to try in place of encoder and training. The combination with the highest mean dev score over the seeds becomes the model.
                      properties:
                        batchSize:
                          description: BatchSize lists values of training.batchSize.
                          items:
                            minimum: 1
                            type: integer
                          maxItems: 16
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: set
                        clipNorm:
                          description: ClipNorm lists values of training.clipNorm.
                          items:
                            minimum: 0
                            type: number
                          maxItems: 16
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: set
                        dropout:
                          description: Dropout lists values of training.dropout.
                          items:
                            exclusiveMaximum: true
                            maximum: 1
                            minimum: 0
                            type: number
                          maxItems: 16
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: set
                        encoder:
                          description: Encoder lists encoders to try.
                          items:
                            minLength: 1
                            type: string
                          maxItems: 16
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: set
                        encoderRate:
                          description: EncoderRate lists values of training.encoderRate.
                          items:
                            maximum: 1
                            minimum: 0
                            type: number
                          maxItems: 16
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: set
                        epochs:
                          description: Epochs lists values of training.epochs.
                          items:
                            minimum: 0
                            type: integer
                          maxItems: 16
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: set
                        headRate:
                          description: HeadRate lists values of training.headRate.
                          items:
                            exclusiveMinimum: true
                            maximum: 1
                            minimum: 0
                            type: number
                          maxItems: 16
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: set
                        warmup:
                          description: Warmup lists values of training.warmup.
                          items:
                            maximum: 1
                            minimum: 0
                            type: number
                          maxItems: 16
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: set
                        weightDecay:
                          description: WeightDecay lists values of training.weightDecay.
                          items:
                            maximum: 1
                            minimum: 0
                            type: number
                          maxItems: 16
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: set
                        windowTokens:
                          description: WindowTokens lists values of training.windowTokens.
                          items:
                            minimum: 16
                            type: integer
                          maxItems: 16
                          minItems: 1
                          type: array
                          x-kubernetes-list-type: set
                      type: object
                    kind:
                      description: 'Kind is the architecture: odee, rnn-attention, bert-rcnn, ernie-dpcnn, bert-bilstm-crf, idcnn, bert-globalpointer, bert-softmax, bert-crf or bert-crf-joint.'
                      enum:
                      - odee
                      - rnn-attention
                      - bert-rcnn
                      - ernie-dpcnn
                      - bert-bilstm-crf
                      - idcnn
                      - bert-globalpointer
                      - bert-softmax
                      - bert-crf
                      - bert-crf-joint
                      type: string
                    name:
                      description: Name labels the model in the report and names its folders. The default is its kind.
                      maxLength: 63
                      type: string
                      x-kubernetes-validations:
                      - message: 'names a folder: use up to 63 lower-case letters, digits, ''-'', ''_'' and ''.'', starting and ending with a letter or digit'
                        rule: self.matches('^([a-z0-9]([a-z0-9._-]*[a-z0-9])?)?$')
                      - message: is the name of a fused model; choose another
                        rule: '!(self in [''mfhee'', ''ensemble'', ''mfee'', ''hee'', ''combined''])'
                    resources:
                      description: Resources overrides the experiment's resources, name by name.
                      properties:
                        limits:
                          additionalProperties:
                            anyOf:
                            - type: integer
                            - type: string
                            minimum: 0
                            pattern: ^\+?([0-9]{1,20}(\.[0-9]{0,20})?|\.[0-9]{1,20})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                            x-kubernetes-int-or-string: true
                          description: Limits is the most that a step may use.
                          type: object
                          x-kubernetes-validations:
                          - message: 'nvidia.com/gpu must be 0 or 1: each model runs on one GPU, and further GPUs run other pods at the same time'
                            rule: '!(''nvidia.com/gpu'' in self) || self[''nvidia.com/gpu''] in [0, 1] || self[''nvidia.com/gpu''] in [''0'', ''1'']'
                        requests:
                          additionalProperties:
                            anyOf:
                            - type: integer
                            - type: string
                            minimum: 0
                            pattern: ^\+?([0-9]{1,20}(\.[0-9]{0,20})?|\.[0-9]{1,20})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                            x-kubernetes-int-or-string: true
                          description: Requests is what a step is guaranteed.
                          type: object
                          x-kubernetes-validations:
                          - message: 'nvidia.com/gpu must be 0 or 1: each model runs on one GPU, and further GPUs run other pods at the same time'
                            rule: '!(''nvidia.com/gpu'' in self) || self[''nvidia.com/gpu''] in [0, 1] || self[''nvidia.com/gpu''] in [''0'', ''1'']'
                      type: object
                    training:
                      description: Training overrides the experiment's settings, field by field.
                      properties:
                        batchSize:
                          description: BatchSize is the number of windows in one optimiser step.
                          minimum: 1
                          type: integer
                        checkpointEvery:
                          description: CheckpointEvery is the time between checkpoints, such as 90s or 10m. The default is 5m.
                          type: string
                          x-kubernetes-validations:
                          - message: must be a time above 0 with its unit, such as 90s or 10m
                            rule: duration(self) > duration('0s')
                        clipNorm:
                          description: ClipNorm caps the norm of all gradients together; 0 turns clipping off.
                          minimum: 0
                          type: number
                        device:
                          description: Device is auto, cpu or cuda. Auto means cuda where resources ask for a GPU, and otherwise takes a GPU if there is one.
                          enum:
                          - auto
                          - cpu
                          - cuda
                          type: string
                        dropout:
                          description: Dropout is the share of activations dropped in training, from 0 to below 1.
                          exclusiveMaximum: true
                          maximum: 1
                          minimum: 0
                          type: number
                        encoderRate:
                          description: EncoderRate is the learning rate of pretrained weights.
                          maximum: 1
                          minimum: 0
                          type: number
                        epochs:
                          description: Epochs is the most passes over the training data; 0 picks it from the data's size.
                          minimum: 0
                          type: integer
                        headRate:
                          description: HeadRate is the learning rate of all other weights.
                          exclusiveMinimum: true
                          maximum: 1
                          minimum: 0
                          type: number
                        metric:
                          description: Metric is the dev score that picks the best epoch and the thresholds, in place of the experiment's. Classifiers always use ETI.
                          enum:
                          - best
                          - TI
                          - TC
                          - AI
                          - AC
                          - AI+
                          - AC+
                          - Event
                          - ETI
                          type: string
                        patience:
                          description: Patience is how many epochs without a better dev score end training; 0 never stops early.
                          minimum: 0
                          type: integer
                        precision:
                          description: Precision is auto, fp32 or bf16.
                          enum:
                          - auto
                          - fp32
                          - bf16
                          type: string
                        recipe:
                          description: Recipe is default, verbalised to put the types' words before every text as ODEE's paper does, or printed for ODEE exactly as the paper gives it. Only odee has recipes.
                          enum:
                          - default
                          - verbalised
                          - printed
                          type: string
                        warmup:
                          description: Warmup is the share of all steps over which the rates rise, from 0 to 1.
                          maximum: 1
                          minimum: 0
                          type: number
                        weightDecay:
                          description: WeightDecay is AdamW's decoupled weight decay.
                          maximum: 1
                          minimum: 0
                          type: number
                        windowTokens:
                          description: WindowTokens is the most tokens of text that a model sees at once, context included.
                          minimum: 16
                          type: integer
                        without:
                          description: 'Without leaves one part of ODEE out, to show what it adds: trigger-task, argument-task, sampling or links. The default is nothing. Only odee has ablations.'
                          enum:
                          - nothing
                          - trigger-task
                          - argument-task
                          - sampling
                          - links
                          type: string
                      type: object
                  required:
                  - kind
                  type: object
                  x-kubernetes-validations:
                  - fieldPath: .encoder
                    message: this kind learns its own embeddings and takes no encoder; remove this field
                    rule: '!has(self.encoder) || size(self.encoder) == 0 || !(self.kind in [''rnn-attention'', ''idcnn''])'
                  - fieldPath: .grid.encoder
                    message: this kind learns its own embeddings and takes no encoder; remove this field
                    rule: '!has(self.grid) || !has(self.grid.encoder) || !(self.kind in [''rnn-attention'', ''idcnn''])'
                  - fieldPath: .training.recipe
                    message: only odee has recipes; remove this field
                    rule: '!has(self.training) || !has(self.training.recipe) || self.kind == ''odee'''
                  - fieldPath: .training.without
                    message: only odee has ablations; remove this field
                    rule: '!has(self.training) || !has(self.training.without) || self.kind == ''odee'''
                  - fieldPath: .training.metric
                    message: this kind finds event types only, so its metric is always ETI
                    rule: '!has(self.training) || !has(self.training.metric) || self.training.metric == ''ETI'' || !(self.kind in [''rnn-attention'', ''bert-rcnn'', ''ernie-dpcnn''])'
                maxItems: 64
                type: array
                x-kubernetes-validations:
                - message: two models have the same name, which by default is their kind; give each its own
                  rule: 'self.all(a, self.exists_one(b, (has(a.name) && size(a.name) > 0 ? a.name : a.kind) == (has(b.name) && size(b.name) > 0 ? b.name : b.kind)))'
              pod:
                description: Pod holds the settings of every step's pod. A local run ignores them.
                properties:
                  affinity:
                    description: Affinity holds scheduling rules, as in a pod.
                    properties:
                      nodeAffinity:
                        description: nodeAffinity describes node affinity scheduling rules for the pod.
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            description: preferredDuringSchedulingIgnoredDuringExecution specifies that the scheduler will prefer to schedule pods to nodes that satisfy the affinity expressions specified by this field, but it may...
                            items:
                              description: An empty preferred scheduling term matches all objects with implicit weight 0 (i.e. it's a no-op). A null preferred scheduling term matches no objects (i.e. is also a no-op).
                              properties:
                                preference:
                                  description: preference is a node selector term, associated with the corresponding weight.
                                  properties:
                                    matchExpressions:
                                      description: matchExpressions is a list of node selector requirements by node's labels.
                                      items:
                                        description: A node selector requirement is a selector that contains values, a key, and an operator that relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that the selector applies to.
                                            type: string
                                          operator:
                                            description: operator represents a key's relationship to a set of values. Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                            type: string
                                          values:
                                            description: values is an array of string values. If the operator is In or NotIn, the values array must be non-empty. If the operator is Exists or DoesNotExist, the values array must be empty.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchFields:
                                      description: matchFields is a list of node selector requirements by node's fields.
                                      items:
                                        description: A node selector requirement is a selector that contains values, a key, and an operator that relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that the selector applies to.
                                            type: string
                                          operator:
                                            description: operator represents a key's relationship to a set of values. Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                            type: string
                                          values:
                                            description: values is an array of string values. If the operator is In or NotIn, the values array must be non-empty. If the operator is Exists or DoesNotExist, the values array must be empty.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                  x-kubernetes-map-type: atomic
                                weight:
                                  description: weight is the weight associated with matching the corresponding nodeSelectorTerm, in the range 1-100.
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  type: integer
                              required:
                              - preference
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            description: requiredDuringSchedulingIgnoredDuringExecution specifies that if the affinity requirements specified by this field are not met at scheduling time, the pod will not be scheduled onto the...
                            properties:
                              nodeSelectorTerms:
                                description: nodeSelectorTerms is a list of node selector terms. The terms are ORed. Required. A list of node selector terms. The terms are ORed.
                                items:
                                  description: A null or empty node selector term matches no objects. The requirements of them are ANDed. The TopologySelectorTerm type implements a subset of the NodeSelectorTerm.
                                  properties:
                                    matchExpressions:
                                      description: matchExpressions is a list of node selector requirements by node's labels.
                                      items:
                                        description: A node selector requirement is a selector that contains values, a key, and an operator that relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that the selector applies to.
                                            type: string
                                          operator:
                                            description: operator represents a key's relationship to a set of values. Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                            type: string
                                          values:
                                            description: values is an array of string values. If the operator is In or NotIn, the values array must be non-empty. If the operator is Exists or DoesNotExist, the values array must be empty.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchFields:
                                      description: matchFields is a list of node selector requirements by node's fields.
                                      items:
                                        description: A node selector requirement is a selector that contains values, a key, and an operator that relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that the selector applies to.
                                            type: string
                                          operator:
                                            description: operator represents a key's relationship to a set of values. Valid operators are In, NotIn, Exists, DoesNotExist. Gt, and Lt.
                                            type: string
                                          values:
                                            description: values is an array of string values. If the operator is In or NotIn, the values array must be non-empty. If the operator is Exists or DoesNotExist, the values array must be empty.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                  type: object
                                  x-kubernetes-map-type: atomic
                                type: array
                                x-kubernetes-list-type: atomic
                            required:
                            - nodeSelectorTerms
                            type: object
                            x-kubernetes-map-type: atomic
                        type: object
                      podAffinity:
                        description: podAffinity describes pod affinity scheduling rules (e.g. co-locate this pod in the same node, zone, etc. as some other pod(s)).
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            description: preferredDuringSchedulingIgnoredDuringExecution specifies that the scheduler will prefer to schedule pods to nodes that satisfy the affinity expressions specified by this field, but it may...
                            items:
                              description: The weights of all of the matched WeightedPodAffinityTerm fields are added per-node to find the most preferred node(s)
                              properties:
                                podAffinityTerm:
                                  description: podAffinityTerm is a pod affinity term, associated with the corresponding weight. required.
                                  properties:
                                    labelSelector:
                                      description: labelSelector is a label query over a set of resources, in this case pods. If it's null, this PodAffinityTerm matches with no Pods.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list of label selector requirements. The requirements are ANDed.
                                          items:
                                            description: A label selector requirement is a selector that contains values, a key, and an operator that relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key that the selector applies to.
                                                type: string
                                              operator:
                                                description: operator represents a key's relationship to a set of values. Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: values is an array of string values. If the operator is In or NotIn, the values array must be non-empty. If the operator is Exists or DoesNotExist, the values array must be empty.
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          description: matchLabels is a map of {key,value} pairs.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      description: matchLabelKeys is a set of pod label keys to select which pods will be taken into consideration.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      description: mismatchLabelKeys is a set of pod label keys to select which pods will be taken into consideration.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      description: namespaceSelector is a label query over the set of namespaces that the term applies to.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list of label selector requirements. The requirements are ANDed.
                                          items:
                                            description: A label selector requirement is a selector that contains values, a key, and an operator that relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key that the selector applies to.
                                                type: string
                                              operator:
                                                description: operator represents a key's relationship to a set of values. Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: values is an array of string values. If the operator is In or NotIn, the values array must be non-empty. If the operator is Exists or DoesNotExist, the values array must be empty.
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          description: matchLabels is a map of {key,value} pairs.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      description: namespaces specifies a static list of namespace names that the term applies to.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      description: topologyKey is the key of the node label that the system uses to denote such a topology domain.
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                weight:
                                  description: weight associated with matching the corresponding podAffinityTerm, in the range 1-100.
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  type: integer
                              required:
                              - podAffinityTerm
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            description: requiredDuringSchedulingIgnoredDuringExecution specifies that if the affinity requirements specified by this field are not met at scheduling time, the pod will not be scheduled onto the...
                            items:
                              description: Defines a set of pods (namely those matching the labelSelector relative to the given namespace(s)) that this pod should be co-located (affinity) or not co-located (anti-affinity) with,...
                              properties:
                                labelSelector:
                                  description: labelSelector is a label query over a set of resources, in this case pods. If it's null, this PodAffinityTerm matches with no Pods.
                                  properties:
                                    matchExpressions:
                                      description: matchExpressions is a list of label selector requirements. The requirements are ANDed.
                                      items:
                                        description: A label selector requirement is a selector that contains values, a key, and an operator that relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that the selector applies to.
                                            type: string
                                          operator:
                                            description: operator represents a key's relationship to a set of values. Valid operators are In, NotIn, Exists and DoesNotExist.
                                            type: string
                                          values:
                                            description: values is an array of string values. If the operator is In or NotIn, the values array must be non-empty. If the operator is Exists or DoesNotExist, the values array must be empty.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      description: matchLabels is a map of {key,value} pairs.
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                matchLabelKeys:
                                  description: matchLabelKeys is a set of pod label keys to select which pods will be taken into consideration.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                mismatchLabelKeys:
                                  description: mismatchLabelKeys is a set of pod label keys to select which pods will be taken into consideration.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                namespaceSelector:
                                  description: namespaceSelector is a label query over the set of namespaces that the term applies to.
                                  properties:
                                    matchExpressions:
                                      description: matchExpressions is a list of label selector requirements. The requirements are ANDed.
                                      items:
                                        description: A label selector requirement is a selector that contains values, a key, and an operator that relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that the selector applies to.
                                            type: string
                                          operator:
                                            description: operator represents a key's relationship to a set of values. Valid operators are In, NotIn, Exists and DoesNotExist.
                                            type: string
                                          values:
                                            description: values is an array of string values. If the operator is In or NotIn, the values array must be non-empty. If the operator is Exists or DoesNotExist, the values array must be empty.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      description: matchLabels is a map of {key,value} pairs.
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                namespaces:
                                  description: namespaces specifies a static list of namespace names that the term applies to.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                topologyKey:
                                  description: topologyKey is the key of the node label that the system uses to denote such a topology domain.
                                  type: string
                              required:
                              - topologyKey
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                      podAntiAffinity:
                        description: podAntiAffinity describes pod anti-affinity scheduling rules (e.g. avoid putting this pod in the same node, zone, etc. as some other pod(s)).
                        properties:
                          preferredDuringSchedulingIgnoredDuringExecution:
                            description: preferredDuringSchedulingIgnoredDuringExecution specifies that the scheduler will prefer to schedule pods to nodes that satisfy the anti-affinity expressions specified by this field, but it...
                            items:
                              description: The weights of all of the matched WeightedPodAffinityTerm fields are added per-node to find the most preferred node(s)
                              properties:
                                podAffinityTerm:
                                  description: podAffinityTerm is a pod affinity term, associated with the corresponding weight. required.
                                  properties:
                                    labelSelector:
                                      description: labelSelector is a label query over a set of resources, in this case pods. If it's null, this PodAffinityTerm matches with no Pods.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list of label selector requirements. The requirements are ANDed.
                                          items:
                                            description: A label selector requirement is a selector that contains values, a key, and an operator that relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key that the selector applies to.
                                                type: string
                                              operator:
                                                description: operator represents a key's relationship to a set of values. Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: values is an array of string values. If the operator is In or NotIn, the values array must be non-empty. If the operator is Exists or DoesNotExist, the values array must be empty.
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          description: matchLabels is a map of {key,value} pairs.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    matchLabelKeys:
                                      description: matchLabelKeys is a set of pod label keys to select which pods will be taken into consideration.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    mismatchLabelKeys:
                                      description: mismatchLabelKeys is a set of pod label keys to select which pods will be taken into consideration.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    namespaceSelector:
                                      description: namespaceSelector is a label query over the set of namespaces that the term applies to.
                                      properties:
                                        matchExpressions:
                                          description: matchExpressions is a list of label selector requirements. The requirements are ANDed.
                                          items:
                                            description: A label selector requirement is a selector that contains values, a key, and an operator that relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key that the selector applies to.
                                                type: string
                                              operator:
                                                description: operator represents a key's relationship to a set of values. Valid operators are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: values is an array of string values. If the operator is In or NotIn, the values array must be non-empty. If the operator is Exists or DoesNotExist, the values array must be empty.
                                                items:
                                                  type: string
                                                type: array
                                                x-kubernetes-list-type: atomic
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                          x-kubernetes-list-type: atomic
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          description: matchLabels is a map of {key,value} pairs.
                                          type: object
                                      type: object
                                      x-kubernetes-map-type: atomic
                                    namespaces:
                                      description: namespaces specifies a static list of namespace names that the term applies to.
                                      items:
                                        type: string
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    topologyKey:
                                      description: topologyKey is the key of the node label that the system uses to denote such a topology domain.
                                      type: string
                                  required:
                                  - topologyKey
                                  type: object
                                weight:
                                  description: weight associated with matching the corresponding podAffinityTerm, in the range 1-100.
                                  format: int32
                                  maximum: 2147483647
                                  minimum: -2147483648
                                  type: integer
                              required:
                              - podAffinityTerm
                              - weight
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                          requiredDuringSchedulingIgnoredDuringExecution:
                            description: requiredDuringSchedulingIgnoredDuringExecution specifies that if the anti-affinity requirements specified by this field are not met at scheduling time, the pod will not be scheduled onto...
                            items:
                              description: Defines a set of pods (namely those matching the labelSelector relative to the given namespace(s)) that this pod should be co-located (affinity) or not co-located (anti-affinity) with,...
                              properties:
                                labelSelector:
                                  description: labelSelector is a label query over a set of resources, in this case pods. If it's null, this PodAffinityTerm matches with no Pods.
                                  properties:
                                    matchExpressions:
                                      description: matchExpressions is a list of label selector requirements. The requirements are ANDed.
                                      items:
                                        description: A label selector requirement is a selector that contains values, a key, and an operator that relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that the selector applies to.
                                            type: string
                                          operator:
                                            description: operator represents a key's relationship to a set of values. Valid operators are In, NotIn, Exists and DoesNotExist.
                                            type: string
                                          values:
                                            description: values is an array of string values. If the operator is In or NotIn, the values array must be non-empty. If the operator is Exists or DoesNotExist, the values array must be empty.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      description: matchLabels is a map of {key,value} pairs.
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                matchLabelKeys:
                                  description: matchLabelKeys is a set of pod label keys to select which pods will be taken into consideration.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                mismatchLabelKeys:
                                  description: mismatchLabelKeys is a set of pod label keys to select which pods will be taken into consideration.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                namespaceSelector:
                                  description: namespaceSelector is a label query over the set of namespaces that the term applies to.
                                  properties:
                                    matchExpressions:
                                      description: matchExpressions is a list of label selector requirements. The requirements are ANDed.
                                      items:
                                        description: A label selector requirement is a selector that contains values, a key, and an operator that relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that the selector applies to.
                                            type: string
                                          operator:
                                            description: operator represents a key's relationship to a set of values. Valid operators are In, NotIn, Exists and DoesNotExist.
                                            type: string
                                          values:
                                            description: values is an array of string values. If the operator is In or NotIn, the values array must be non-empty. If the operator is Exists or DoesNotExist, the values array must be empty.
                                            items:
                                              type: string
                                            type: array
                                            x-kubernetes-list-type: atomic
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                      x-kubernetes-list-type: atomic
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      description: matchLabels is a map of {key,value} pairs.
                                      type: object
                                  type: object
                                  x-kubernetes-map-type: atomic
                                namespaces:
                                  description: namespaces specifies a static list of namespace names that the term applies to.
                                  items:
                                    type: string
                                  type: array
                                  x-kubernetes-list-type: atomic
                                topologyKey:
                                  description: topologyKey is the key of the node label that the system uses to denote such a topology domain.
                                  type: string
                              required:
                              - topologyKey
                              type: object
                            type: array
                            x-kubernetes-list-type: atomic
                        type: object
                    type: object
                  annotations:
                    additionalProperties:
                      type: string
                    description: Annotations are added to pods. The chart must allow those with a prefix.
                    type: object
                  env:
                    description: Env sets environment variables, such as HF_TOKEN. The chart must allow their names and Secrets.
                    items:
                      description: Variable is an environment variable.
                      properties:
                        name:
                          description: Name is the variable's name.
                          minLength: 1
                          type: string
                        value:
                          description: 'Value is taken literally: $(NAME) is not expanded.'
                          type: string
                        valueFrom:
                          description: ValueFrom takes the value from a Secret.
                          properties:
                            secretKeyRef:
                              description: SecretKeyRef picks one key of a Secret in the same namespace.
                              properties:
                                key:
                                  description: Key is the key within it.
                                  minLength: 1
                                  type: string
                                name:
                                  description: Name is the Secret's name.
                                  minLength: 1
                                  type: string
                              required:
                              - key
                              - name
                              type: object
                          required:
                          - secretKeyRef
                          type: object
                      required:
                      - name
                      type: object
                      x-kubernetes-validations:
                      - message: give either value or valueFrom, not both
                        rule: '!has(self.valueFrom) || !has(self.value) || size(self.value) == 0'
                    maxItems: 64
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                  imagePullSecrets:
                    description: ImagePullSecrets name Secrets for pulling the worker's image. The chart must allow them.
                    items:
                      description: Reference names an object in the same namespace.
                      properties:
                        name:
                          description: Name is the object's name.
                          minLength: 1
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                  labels:
                    additionalProperties:
                      type: string
                    description: Labels are added to pods. The chart must allow those with a prefix, such as example.com/team.
                    type: object
                  nodeSelector:
                    additionalProperties:
                      type: string
                    description: NodeSelector keeps pods on the nodes with these labels.
                    type: object
                  priorityClassName:
                    description: PriorityClassName names the pods' PriorityClass.
                    type: string
                  queueName:
                    description: QueueName submits each Job to this LocalQueue of Kueue.
                    type: string
                  runtimeClassName:
                    description: RuntimeClassName names the pods' RuntimeClass, such as nvidia.
                    type: string
                  serviceAccountName:
                    description: ServiceAccountName gives pods a cloud identity, but no API token. The chart must allow it.
                    type: string
                  tolerations:
                    description: Tolerations let pods run on tainted nodes, such as spot instances.
                    items:
                      description: The pod this Toleration is attached to tolerates any taint that matches the triple <key,value,effect> using the matching operator <operator>.
                      properties:
                        effect:
                          description: effect indicates the taint effect to match. Empty means match all taint effects. When specified, allowed values are NoSchedule, PreferNoSchedule and NoExecute.
                          type: string
                        key:
                          description: key is the taint key that the toleration applies to. Empty means match all taint keys. If the key is empty, operator must be Exists; this combination means to match all values and all keys.
                          type: string
                        operator:
                          description: operator represents a key's relationship to the value. Valid operators are Exists, Equal, Lt, and Gt. Defaults to Equal.
                          type: string
                        tolerationSeconds:
                          description: tolerationSeconds represents the period of time the toleration (which must be of effect NoExecute, otherwise this field is ignored) tolerates the taint.
                          format: int64
                          type: integer
                        value:
                          description: value is the taint value the toleration matches to. If the operator is Exists, the value should be empty, otherwise just a regular string.
                          type: string
                      type: object
                    type: array
                  volume:
                    description: Volume holds data and encoders. It is mounted read-only at /data, where relative paths start.
                    properties:
                      claimName:
                        description: ClaimName names the claim. The chart must allow it.
                        minLength: 1
                        type: string
                      subPath:
                        description: SubPath mounts this folder of the volume instead of its root.
                        type: string
                    required:
                    - claimName
                    type: object
                type: object
              rerun:
                description: Rerun is any text. Changing it reads the data again and retries the steps that failed, as any other edit would. Steps whose inputs are the same are not run again.
                type: string
              resources:
                description: Resources applies to each training step.
                properties:
                  limits:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      minimum: 0
                      pattern: ^\+?([0-9]{1,20}(\.[0-9]{0,20})?|\.[0-9]{1,20})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                      x-kubernetes-int-or-string: true
                    description: Limits is the most that a step may use.
                    type: object
                    x-kubernetes-validations:
                    - message: 'nvidia.com/gpu must be 0 or 1: each model runs on one GPU, and further GPUs run other pods at the same time'
                      rule: '!(''nvidia.com/gpu'' in self) || self[''nvidia.com/gpu''] in [0, 1] || self[''nvidia.com/gpu''] in [''0'', ''1'']'
                  requests:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      minimum: 0
                      pattern: ^\+?([0-9]{1,20}(\.[0-9]{0,20})?|\.[0-9]{1,20})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$
                      x-kubernetes-int-or-string: true
                    description: Requests is what a step is guaranteed.
                    type: object
                    x-kubernetes-validations:
                    - message: 'nvidia.com/gpu must be 0 or 1: each model runs on one GPU, and further GPUs run other pods at the same time'
                      rule: '!(''nvidia.com/gpu'' in self) || self[''nvidia.com/gpu''] in [0, 1] || self[''nvidia.com/gpu''] in [''0'', ''1'']'
                type: object
              schema:
                description: Schema renames and drops labels, limits roles and sets the types' words. Without it, all come from the data.
                properties:
                  drop:
                    description: Drop removes events of some types, and arguments in some roles, by their names in the data.
                    properties:
                      roles:
                        description: Roles are the roles whose arguments are left out.
                        items:
                          type: string
                        type: array
                      types:
                        description: Types are the types whose events are left out.
                        items:
                          type: string
                        type: array
                    type: object
                  rename:
                    description: Rename maps names in the data to new ones. Labels that get the same name are merged.
                    properties:
                      roles:
                        additionalProperties:
                          type: string
                        description: Roles renames roles, in every type.
                        type: object
                      types:
                        additionalProperties:
                          type: string
                        description: Types renames event types.
                        type: object
                    type: object
                  types:
                    additionalProperties:
                      description: EventType overrides what the data says of one type.
                      properties:
                        roles:
                          description: Roles are the only roles that the type keeps, by their names after renaming. Without the field it keeps all, and with an empty list none.
                          items:
                            type: string
                          type: array
                        words:
                          description: Words is the text that ODEE makes the type's vector from. The default is its name, as lower-case words.
                          type: string
                      type: object
                    description: Types describes event types, by their names after renaming. It need not list all.
                    type: object
                type: object
              seeds:
                description: Seeds trains every model once for each seed. The default is [1].
                items:
                  format: int64
                  minimum: 0
                  type: integer
                maxItems: 64
                type: array
                x-kubernetes-list-type: set
              suspend:
                description: Suspend stops the experiment's pods, which save checkpoints. Unset it to go on from those.
                type: boolean
              training:
                description: Training overrides the default settings of every model.
                properties:
                  batchSize:
                    description: BatchSize is the number of windows in one optimiser step.
                    minimum: 1
                    type: integer
                  checkpointEvery:
                    description: CheckpointEvery is the time between checkpoints, such as 90s or 10m. The default is 5m.
                    type: string
                    x-kubernetes-validations:
                    - message: must be a time above 0 with its unit, such as 90s or 10m
                      rule: duration(self) > duration('0s')
                  clipNorm:
                    description: ClipNorm caps the norm of all gradients together; 0 turns clipping off.
                    minimum: 0
                    type: number
                  device:
                    description: Device is auto, cpu or cuda. Auto means cuda where resources ask for a GPU, and otherwise takes a GPU if there is one.
                    enum:
                    - auto
                    - cpu
                    - cuda
                    type: string
                  dropout:
                    description: Dropout is the share of activations dropped in training, from 0 to below 1.
                    exclusiveMaximum: true
                    maximum: 1
                    minimum: 0
                    type: number
                  encoderRate:
                    description: EncoderRate is the learning rate of pretrained weights.
                    maximum: 1
                    minimum: 0
                    type: number
                  epochs:
                    description: Epochs is the most passes over the training data; 0 picks it from the data's size.
                    minimum: 0
                    type: integer
                  headRate:
                    description: HeadRate is the learning rate of all other weights.
                    exclusiveMinimum: true
                    maximum: 1
                    minimum: 0
                    type: number
                  metric:
                    description: Metric is the dev score that picks the best epoch and the thresholds, in place of the experiment's. Classifiers always use ETI.
                    enum:
                    - best
                    - TI
                    - TC
                    - AI
                    - AC
                    - AI+
                    - AC+
                    - Event
                    - ETI
                    type: string
                  patience:
                    description: Patience is how many epochs without a better dev score end training; 0 never stops early.
                    minimum: 0
                    type: integer
                  precision:
                    description: Precision is auto, fp32 or bf16.
                    enum:
                    - auto
                    - fp32
                    - bf16
                    type: string
                  recipe:
                    description: Recipe is default, verbalised to put the types' words before every text as ODEE's paper does, or printed for ODEE exactly as the paper gives it. Only odee has recipes.
                    enum:
                    - default
                    - verbalised
                    - printed
                    type: string
                  warmup:
                    description: Warmup is the share of all steps over which the rates rise, from 0 to 1.
                    maximum: 1
                    minimum: 0
                    type: number
                  weightDecay:
                    description: WeightDecay is AdamW's decoupled weight decay.
                    maximum: 1
                    minimum: 0
                    type: number
                  windowTokens:
                    description: WindowTokens is the most tokens of text that a model sees at once, context included.
                    minimum: 16
                    type: integer
                  without:
                    description: 'Without leaves one part of ODEE out, to show what it adds: trigger-task, argument-task, sampling or links. The default is nothing. Only odee has ablations.'
                    enum:
                    - nothing
                    - trigger-task
                    - argument-task
                    - sampling
                    - links
                    type: string
                type: object
              ttlSecondsAfterFinished:
                description: TTLSecondsAfterFinished deletes the Experiment this long after it has finished. Its results stay in the store.
                format: int32
                maximum: 2147483647
                minimum: 0
                type: integer
            required:
            - data
            type: object
            x-kubernetes-validations:
            - fieldPath: .encoder
              message: 'is required: give a hub id such as google-bert/bert-base-cased, an s3:// prefix, or scratch for a small encoder that needs no download'
              rule: (has(self.encoder) && size(self.encoder) > 0) || (has(self.models) && size(self.models) > 0 && self.models.all(m, m.kind in ['rnn-attention', 'idcnn'] || (has(m.encoder) && size(m.encoder) > 0) || (has(m.grid) && has(m.grid.encoder))))
            - fieldPath: .training.recipe
              message: only odee has recipes, and no model is of that kind
              rule: '!has(self.training) || !has(self.training.recipe) || !has(self.models) || size(self.models) == 0 || self.models.exists(m, m.kind == ''odee'')'
            - fieldPath: .training.without
              message: only odee has ablations, and no model is of that kind
              rule: '!has(self.training) || !has(self.training.without) || !has(self.models) || size(self.models) == 0 || self.models.exists(m, m.kind == ''odee'')'
            - fieldPath: .ablations
              message: 'mfee needs at least two taggers among the models that are fused: bert-bilstm-crf, idcnn or bert-globalpointer'
              rule: '!has(self.ablations) || !(''mfee'' in self.ablations) || !has(self.models) || size(self.models) == 0 || size(self.models.filter(m, m.kind in [''bert-bilstm-crf'', ''idcnn'', ''bert-globalpointer''] && m.?fuse.orValue(true))) > 1'
            - fieldPath: .ablations
              message: hee needs a classifier and a tagger among the models that are fused, such as bert-rcnn and idcnn
              rule: '!has(self.ablations) || !(''hee'' in self.ablations) || !has(self.models) || size(self.models) == 0 || (self.models.exists(m, m.kind in [''rnn-attention'', ''bert-rcnn'', ''ernie-dpcnn''] && m.?fuse.orValue(true)) && self.models.exists(m, m.kind in [''bert-bilstm-crf'', ''idcnn'', ''bert-globalpointer''] && m.?fuse.orValue(true)))'
            - fieldPath: .ablations
              message: are fused models, and fuse is false; remove one of the two
              rule: '!has(self.ablations) || size(self.ablations) == 0 || !has(self.fuse) || self.fuse'
            - fieldPath: .models
              message: may have at most 500 trainings (models and grid points, times seeds); try fewer, or split the experiment
              rule: '!has(self.models) || self.models.map(m, has(m.grid) ? size(m.grid.?encoder.orValue([''e''])) * size(m.grid.?epochs.orValue([0])) * size(m.grid.?batchSize.orValue([0])) * size(m.grid.?encoderRate.orValue([0.0])) * size(m.grid.?headRate.orValue([0.0])) * size(m.grid.?warmup.orValue([0.0])) * size(m.grid.?weightDecay.orValue([0.0])) * size(m.grid.?clipNorm.orValue([0.0])) * size(m.grid.?dropout.orValue([0.0])) * size(m.grid.?windowTokens.orValue([0])) : 1).sum() * (has(self.seeds) && size(self.seeds) > 0 ? size(self.seeds) : 1) <= 500'
            - fieldPath: .external
              message: a system has the name of a model; give each its own
              rule: '!has(self.external) || self.external.all(e, has(self.models) && size(self.models) > 0 ? !self.models.exists(m, (has(m.name) && size(m.name) > 0 ? m.name : m.kind) == e.name) : !(e.name in [''odee'', ''rnn-attention'', ''bert-rcnn'', ''ernie-dpcnn'', ''bert-bilstm-crf'', ''idcnn'', ''bert-globalpointer'']))'
          status:
            description: Status says how far the experiment has come.
            properties:
              bestModel:
                description: BestModel is the model that the report finds best on dev.
                type: string
              bestScore:
                description: BestScore is that model's dev score, from 0 to 100.
                type: number
              conditions:
                description: Conditions are Complete, Failed, Suspended and Blocked.
                items:
                  description: Condition contains details for one aspect of the current state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: lastTransitionTime is the last time the condition transitioned from one status to another. This should be when the underlying condition changed.
                      format: date-time
                      type: string
                    message:
                      default: ""
                      description: message is a human readable message indicating details about the transition. This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: observedGeneration represents the .metadata.generation that the condition was set based upon. For instance, if .metadata.generation is currently 12, but the .status.conditions[x].
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: reason contains a programmatic identifier indicating the reason for the condition's last transition.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              endTime:
                description: EndTime is when the work finished.
                format: date-time
                type: string
              message:
                description: Message says why the work is blocked or has failed, and what to do.
                type: string
              observedGeneration:
                description: ObservedGeneration is the generation of the spec that this status describes.
                format: int64
                type: integer
              phase:
                description: Phase is Pending, Running, Suspended, Complete, Partial (a report without the models that failed) or Failed.
                type: string
              progress:
                description: Progress is the parts done out of all, such as 3/11.
                type: string
              reason:
                description: Reason is, in one word, why the work is blocked or has failed.
                type: string
              revision:
                description: Revision is the generation of the last such edit.
                format: int64
                type: integer
              run:
                description: Run identifies the experiment's events on NATS and its logs in the store.
                type: string
              specDigest:
                description: SpecDigest changes with every edit that may change the steps or their pods.
                type: string
              startTime:
                description: StartTime is when the work was taken up.
                format: date-time
                type: string
              steps:
                description: Steps lists prepare, the trainings, the fusions and last the report.
                items:
                  description: StepStatus says where one step stands.
                  properties:
                    attempts:
                      description: Attempts is the number of the latest attempt. It goes on counting when the spec is edited.
                      type: integer
                    dev:
                      description: Dev is the latest dev score, from 0 to 100.
                      type: number
                    endTime:
                      description: EndTime is when the step was done or failed.
                      format: date-time
                      type: string
                    epoch:
                      description: Epoch is the epoch that a training is in, from 1.
                      type: integer
                    epochs:
                      description: Epochs is the most epochs that it will take.
                      type: integer
                    exits:
                      description: Exits holds the exit codes of the attempts that failed. Interruptions are not among them.
                      items:
                        type: integer
                      type: array
                    job:
                      description: Job names the Job of the attempt that is under way.
                      type: string
                    key:
                      description: Key is where the store holds the step's result. It is known once prepare is done.
                      type: string
                    loss:
                      description: Loss is the mean over the latest batches.
                      type: number
                    message:
                      description: Message says the same in full, and what to do.
                      type: string
                    name:
                      description: Name is unique within the experiment.
                      type: string
                    needs:
                      description: Needs names the steps that must be done first.
                      items:
                        type: string
                      type: array
                    node:
                      description: Node is where the latest attempt ran.
                      type: string
                    reason:
                      description: Reason is, in one word, why the step waits, is tried again or has failed.
                      type: string
                    retryTime:
                      description: RetryTime is when the next attempt may start.
                      format: date-time
                      type: string
                    secondsLeft:
                      description: SecondsLeft estimates how long the training will still take.
                      type: integer
                    startTime:
                      description: StartTime is when the step first began to run.
                      format: date-time
                      type: string
                    state:
                      description: State is waiting, running, retrying, done, cached, failed, skipped or stopped.
                      type: string
                  required:
                  - name
                  - state
                  type: object
                type: array
                x-kubernetes-list-type: atomic
              stepsDone:
                description: StepsDone counts the steps that have their result.
                type: integer
              stepsTotal:
                description: StepsTotal counts the steps that are to have one.
                type: integer
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
