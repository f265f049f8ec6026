{{/* The operator's configuration file. */}}
{{- define "eventsmith.config" -}}
{{- $worker := .Values.worker }}
{{- $pod := deepCopy $worker.pod }}
{{- $_ := set $pod "labels" (merge (include "eventsmith.labels" (list . "worker") | fromYaml) ($pod.labels | default dict)) }}
{{- $_ := set $pod "serviceAccountName" ($pod.serviceAccountName | default "eventsmith-worker") }}
{{- $_ := set $pod "imagePullSecrets" (concat (include "eventsmith.pullSecrets" . | fromJsonArray) ($pod.imagePullSecrets | default list)) -}}
store: {{ .Values.store.location | quote }}
allow: {{- toYaml .Values.allow | nindent 2 }}
worker:
  image: {{ include "eventsmith.workerImage" . | quote }}
  cudaImage: {{ include "eventsmith.cudaImage" . | quote }}
  imagePullPolicy: {{ .Values.image.pullPolicy }}
  {{- pick $worker "scratchSize" "graceSeconds" "resources" "trainResources" | toYaml | nindent 2 }}
  securityContext: {{ include "eventsmith.podSecurityContext" . }}
  pod: {{- toYaml $pod | nindent 4 }}
  env:
    {{- include "eventsmith.storeEnv" . | nindent 4 }}
    {{- include "eventsmith.busEnv" . | nindent 4 }}
    {{- range $worker.env }}
    - {{ toJson . }}
    {{- end }}
  {{- if .Values.privateCA.configMap }}
  volumes: {{- include "eventsmith.caVolume" . | nindent 4 }}
  volumeMounts: {{- include "eventsmith.caMount" . | nindent 4 }}
  {{- end }}
{{- end }}
