# Tells the CLI how to reach this release.
apiVersion: v1
kind: ConfigMap
{{ include "eventsmith.metadata" (list . "release") }}
data:
  store: {{ .Values.store.location | quote }}
  endpoint: {{ include "eventsmith.storeEndpoint" . | quote }}
  region: {{ .Values.store.region | quote }}
  storeSecret: {{ include "eventsmith.storeSecret" . | quote }}
  {{- with .Values.privateCA }}
  {{- if .configMap }}
  caConfigMap: {{ .configMap | quote }}
  caKey: {{ .key | quote }}
  {{- end }}
  {{- end }}
  dashboardService: eventsmith-dashboard
  dashboardPort: "80"
  {{- if .Values.dashboard.auth }}
  dashboardSecret: {{ include "eventsmith.secret" (list . "dashboard") | quote }}
  {{- end }}
