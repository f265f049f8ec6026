{{/* Takes (list VARIABLE SECRET KEY). */}}
{{- define "eventsmith.fromSecret" -}}
- name: {{ index . 0 }}
  valueFrom: {secretKeyRef: {name: {{ index . 1 | quote }}, key: {{ index . 2 }}}}
{{- end }}

{{/* What the operator, the workers and serve need to reach the store and the hub. */}}
{{- define "eventsmith.storeEnv" -}}
- {name: AWS_ENDPOINT_URL, value: {{ include "eventsmith.storeEndpoint" . | quote }}}
- {name: AWS_REGION, value: {{ .Values.store.region | quote }}}
{{- with include "eventsmith.storeSecret" . }}
{{ include "eventsmith.fromSecret" (list "AWS_ACCESS_KEY_ID" . "AWS_ACCESS_KEY_ID") }}
{{ include "eventsmith.fromSecret" (list "AWS_SECRET_ACCESS_KEY" . "AWS_SECRET_ACCESS_KEY") }}
{{- end }}
{{- if .Values.privateCA.configMap }}
- {name: SSL_CERT_DIR, value: "/etc/ssl/certs:/etc/private-ca"}
{{- end }}
{{- with .Values.proxy }}
{{- if or .https .http }}
{{- /* Workload identity gets its credentials from a link-local address. */}}
{{- $direct := list ".svc" ".svc.cluster.local" "$(KUBERNETES_SERVICE_HOST)" "169.254.0.0/16" }}
- {name: HTTPS_PROXY, value: {{ .https | quote }}}
- {name: HTTP_PROXY, value: {{ .http | quote }}}
- {name: NO_PROXY, value: {{ concat $direct .noProxy | join "," | quote }}}
{{- end }}
{{- end }}
{{- end }}

{{- define "eventsmith.busEnv" -}}
{{- $nats := .Values.nats }}
{{- if and $nats.enabled $nats.url }}
{{- fail "nats.url names an external server, but the bundled one is on: set nats.enabled=false" }}
{{- else if $nats.enabled }}
{{- include "eventsmith.fromSecret" (list "NATS_TOKEN" (include "eventsmith.secret" (list . "nats")) "token") }}
- {name: EVENTSMITH_NATS_URL, value: "nats://$(NATS_TOKEN)@eventsmith-nats.{{ .Release.Namespace }}.svc:4222"}
{{- else if $nats.existingSecret }}
{{- include "eventsmith.fromSecret" (list "EVENTSMITH_NATS_URL" $nats.existingSecret "url") }}
{{- else -}}
- {name: EVENTSMITH_NATS_URL, value: {{ required "with nats.enabled=false, set nats.url or nats.existingSecret" $nats.url | quote }}}
{{- end }}
{{- end }}

{{- define "eventsmith.caVolume" -}}
{{- with .Values.privateCA }}
{{- if .configMap -}}
- name: private-ca
  configMap: {name: {{ .configMap | quote }}, items: [{key: {{ .key | quote }}, path: ca.crt}]}
{{- end }}
{{- end }}
{{- end }}

{{- define "eventsmith.caMount" -}}
{{- if .Values.privateCA.configMap -}}
- {name: private-ca, mountPath: /etc/private-ca, readOnly: true}
{{- end }}
{{- end }}
