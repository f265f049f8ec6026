{{- if .Values.nats.enabled }}
{{- $part := list . "nats" -}}
apiVersion: v1
kind: ConfigMap
{{ include "eventsmith.metadata" $part }}
data:
  nats.conf: |
    port: 4222
    http_port: 8222
    jetstream { store_dir: /data }
    authorization { token: $QUOTED_TOKEN }
---
apiVersion: apps/v1
kind: StatefulSet
{{ include "eventsmith.metadata" $part }}
spec:
  serviceName: eventsmith-nats
  podManagementPolicy: Parallel
  {{- include "eventsmith.pod" (list . dict "nats") | nindent 2 }}
        - {name: config, configMap: {name: eventsmith-nats}}
        - {name: data, persistentVolumeClaim: {claimName: {{ include "eventsmith.claimName" $part }}}}
      containers:
        - {{ include "eventsmith.container" (list . (include "eventsmith.image" $part) "nats") | indent 10 | trim }}
            - {name: config, mountPath: /etc/nats, readOnly: true}
            - {name: data, mountPath: /data}
          args: [--config, /etc/nats/nats.conf]
          env:
            {{- include "eventsmith.fromSecret" (list "TOKEN" (include "eventsmith.secret" $part) "token") | nindent 12 }}
            # NATS parses a variable's value, and would take a token that starts with a digit for a number.
            - {name: QUOTED_TOKEN, value: '"$(TOKEN)"'}
          ports: [{name: nats, containerPort: 4222}, {name: monitor, containerPort: 8222}]
          {{- include "eventsmith.probes" (list "monitor" "/healthz?js-enabled-only=true" "/healthz") | nindent 10 }}
---
apiVersion: v1
kind: Service
{{ include "eventsmith.metadata" $part }}
spec:
  selector: {{- include "eventsmith.selector" $part | nindent 4 }}
  ports: [{name: nats, port: 4222, targetPort: nats}]
---
{{ include "eventsmith.claim" (list . false "nats") }}
{{- end }}
