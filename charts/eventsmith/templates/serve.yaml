{{- with .Values.serve }}
{{- if .model }}
{{- $part := list $ "serve" }}
{{- $limits := .resources.limits | default dict }}
{{- $image := include (gt (get $limits "nvidia.com/gpu" | int) 0 | ternary "eventsmith.cudaImage" "eventsmith.workerImage") $ -}}
apiVersion: apps/v1
kind: Deployment
{{ include "eventsmith.metadata" $part }}
spec:
  replicas: {{ .replicas }}
  {{- include "eventsmith.pod" (list $ dict "serve") | nindent 2 }}
        {{- include "eventsmith.caVolume" $ | nindent 8 }}
      serviceAccountName: eventsmith-worker
      # The sleep below, and then the time that serve takes to drain.
      terminationGracePeriodSeconds: 35
      containers:
        - {{ include "eventsmith.container" (list $ $image "serve") | indent 10 | trim }}
            {{- include "eventsmith.caMount" $ | nindent 12 }}
          args:
            - serve
            - {{ print "--model=" (contains ":" .model | ternary "" "experiment:") .model | quote }}
            - {{ print "--store=" $.Values.store.location | quote }}
            - --listen=:8080
            - --threads=$(CPUS)
            - --wait
            {{- range .args }}
            - {{ quote . }}
            {{- end }}
          env:
            {{- include "eventsmith.storeEnv" $ | nindent 12 }}
            {{- include "eventsmith.fromSecret" (list "EVENTSMITH_TOKEN" (include "eventsmith.secret" $part) "token") | nindent 12 }}
            - name: CPUS
              valueFrom: {resourceFieldRef: {resource: {{ hasKey $limits "cpu" | ternary "limits" "requests" }}.cpu}}
          ports: [{name: http, containerPort: 8080}]
          {{- include "eventsmith.probes" (list "http" "/healthz" "/readyz") | nindent 10 }}
          # Requests keep coming until every node has heard that the pod is going.
          lifecycle: {preStop: {sleep: {seconds: 5}}}
---
apiVersion: v1
kind: Service
{{ include "eventsmith.metadata" $part }}
spec:
  type: {{ .serviceType }}
  selector: {{- include "eventsmith.selector" $part | nindent 4 }}
  ports: [{name: http, port: 80, targetPort: http}]
{{- end }}
{{- end }}
