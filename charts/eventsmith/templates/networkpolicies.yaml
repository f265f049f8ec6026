{{- /* Takes (list $ PORTS PEERS "PART"). The operator and workers must reach hubs and stores anywhere, so their way out is open. */}}
{{- define "eventsmith.policy" }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
{{ include "eventsmith.metadata" . }}
spec:
  podSelector:
    matchLabels: {{- include "eventsmith.selector" . | nindent 6 }}
  policyTypes: [Ingress{{ if has (last .) (list "minio" "nats") }}, Egress{{ end }}]
  {{- if index . 1 }}
  ingress:
    - from: {{ index . 2 | toJson }}
      ports:
        {{- range index . 1 }}
        - port: {{ . }}
        {{- end }}
  {{- end }}
{{- end }}

{{- if .Values.networkPolicy.enabled }}
{{- $own := dict }}
{{- range list "operator" "worker" "serve" }}
{{- $_ := set $own . (dict "podSelector" (dict "matchLabels" (include "eventsmith.selector" (list .) | fromYaml))) }}
{{- end }}
{{- $clients := prepend .Values.networkPolicy.clients (dict "podSelector" dict) }}
{{- include "eventsmith.policy" (list . list list "worker") }}
{{- include "eventsmith.policy" (list . (list "dashboard" "metrics") $clients "operator") }}
{{- if .Values.serve.model }}
{{- include "eventsmith.policy" (list . (list "http") $clients "serve") }}
{{- end }}
{{- if .Values.minio.enabled }}
{{- $peers := concat (list $own.operator $own.worker $own.serve) .Values.networkPolicy.storeClients }}
{{- include "eventsmith.policy" (list . (list "s3") $peers "minio") }}
{{- end }}
{{- if .Values.nats.enabled }}
{{- include "eventsmith.policy" (list . (list "nats") (list $own.operator $own.worker) "nats") }}
{{- end }}
{{- end }}
