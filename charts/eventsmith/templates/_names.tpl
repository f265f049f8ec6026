{{/* Templates that are about one part take (list $ "PART"). */}}

{{- define "eventsmith.selector" -}}
app.kubernetes.io/name: eventsmith
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{- define "eventsmith.labels" -}}
{{ include "eventsmith.selector" . }}
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
{{- end }}

{{- define "eventsmith.metadata" -}}
metadata:
  name: eventsmith-{{ last . }}
  namespace: {{ (first .).Release.Namespace | quote }}
  labels: {{- include "eventsmith.labels" . | nindent 4 }}
{{- end }}

{{- define "eventsmith.image" -}}
{{- $root := first . }}
{{- $root.Values.image.registry | trimSuffix "/" }}/eventsmith-{{ last . }}:{{ $root.Values.image.tag | default $root.Chart.AppVersion }}
{{- end }}

{{- define "eventsmith.workerImage" -}}
{{ .Values.worker.image | default (include "eventsmith.image" (list . "worker")) }}
{{- end }}

{{- define "eventsmith.cudaImage" -}}
{{ .Values.worker.cudaImage | default (include "eventsmith.image" (list . "worker-cuda")) }}
{{- end }}

{{/* The Secret of a part that always has one. */}}
{{- define "eventsmith.secret" -}}
{{ (get (first .).Values (last .)).existingSecret | default (print "eventsmith-" (last .)) }}
{{- end }}

{{/* Empty with workload identity. */}}
{{- define "eventsmith.storeSecret" -}}
{{ if or .Values.minio.enabled .Values.store.existingSecret }}{{ include "eventsmith.secret" (list . "store") }}{{ end }}
{{- end }}

{{- define "eventsmith.storeEndpoint" -}}
{{- if and .Values.minio.enabled .Values.store.endpoint }}
{{- fail "store.endpoint names an external store, but the bundled MinIO is on: set minio.enabled=false" }}
{{- else if .Values.minio.enabled -}}
http://eventsmith-minio.{{ .Release.Namespace }}.svc:9000
{{- else }}
{{- .Values.store.endpoint }}
{{- end }}
{{- end }}
