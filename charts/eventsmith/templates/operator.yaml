{{- $part := list . "operator" }}
{{- $config := include "eventsmith.config" . -}}
apiVersion: v1
kind: ConfigMap
{{ include "eventsmith.metadata" $part }}
data:
  config.yaml: | {{- $config | nindent 4 }}
---
apiVersion: apps/v1
kind: Deployment
{{ include "eventsmith.metadata" $part }}
spec:
  replicas: {{ .Values.operator.replicas }}
  {{- include "eventsmith.pod" (list . (dict "eventsmith.dev/config" (sha256sum $config)) "operator") | nindent 2 }}
        - {name: config, configMap: {name: eventsmith-operator}}
        {{- include "eventsmith.caVolume" . | nindent 8 }}
      serviceAccountName: eventsmith-operator
      containers:
        - {{ include "eventsmith.container" (list . (include "eventsmith.image" $part) "operator") | indent 10 | trim }}
            - {name: config, mountPath: /etc/eventsmith, readOnly: true}
            {{- include "eventsmith.caMount" . | nindent 12 }}
          args: [--config=/etc/eventsmith/config.yaml, --namespace={{ .Release.Namespace }}]
          env:
            {{- include "eventsmith.storeEnv" . | nindent 12 }}
            {{- include "eventsmith.busEnv" . | nindent 12 }}
            {{- if .Values.dashboard.auth }}
            {{- $secret := include "eventsmith.secret" (list . "dashboard") }}
            {{- include "eventsmith.fromSecret" (list "EVENTSMITH_DASHBOARD_TOKEN" $secret "token") | nindent 12 }}
            {{- else }}
            - {name: EVENTSMITH_DASHBOARD_OPEN, value: "true"}
            {{- end }}
          ports:
            - {name: metrics, containerPort: 8080}
            - {name: probes, containerPort: 8081}
            - {name: dashboard, containerPort: 8082}
          {{- include "eventsmith.probes" (list "probes" "/healthz" "/readyz") | nindent 10 }}
---
apiVersion: v1
kind: Service
{{ include "eventsmith.metadata" $part }}
spec:
  selector: {{- include "eventsmith.selector" $part | nindent 4 }}
  ports: [{name: metrics, port: 8080, targetPort: metrics}]
---
apiVersion: v1
kind: Service
{{ include "eventsmith.metadata" (list . "dashboard") }}
spec:
  type: {{ .Values.dashboard.serviceType }}
  selector: {{- include "eventsmith.selector" $part | nindent 4 }}
  ports: [{name: dashboard, port: 80, targetPort: dashboard}]
