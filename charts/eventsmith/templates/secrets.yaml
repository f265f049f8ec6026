{{- $needed := dict "store" .Values.minio.enabled "nats" .Values.nats.enabled "dashboard" .Values.dashboard.auth "serve" .Values.serve.model }}
{{- range $part, $on := $needed }}
{{- if and $on (not (get $.Values $part).existingSecret) }}
{{- $installed := (lookup "v1" "Secret" $.Release.Namespace (print "eventsmith-" $part)).data | default dict }}
---
apiVersion: v1
kind: Secret
{{ include "eventsmith.metadata" (list $ $part) }}
  {{- /* Workers outlive the release, and must still be let in when it is installed again. */}}
  {{- if eq $part "store" }}
  annotations: {helm.sh/resource-policy: keep}
  {{- end }}
data:
  {{- range eq $part "store" | ternary (list "AWS_ACCESS_KEY_ID" "AWS_SECRET_ACCESS_KEY") (list "token") }}
  {{ . }}: {{ get $installed . | default (randAlphaNum 32 | b64enc) | quote }}
  {{- end }}
{{- end }}
{{- end }}
