{{- if .Values.minio.enabled }}
{{- $part := list . "minio" }}
{{- $secret := include "eventsmith.storeSecret" . -}}
apiVersion: apps/v1
kind: StatefulSet
{{ include "eventsmith.metadata" $part }}
spec:
  serviceName: eventsmith-minio
  # Lets an upgrade replace a pod that never became ready, as after a wrong image name.
  podManagementPolicy: Parallel
  {{- include "eventsmith.pod" (list . dict "minio") | nindent 2 }}
        - {name: data, persistentVolumeClaim: {claimName: {{ include "eventsmith.claimName" $part }}}}
      containers:
        - {{ include "eventsmith.container" (list . (include "eventsmith.image" $part) "minio") | indent 10 | trim }}
            - {name: data, mountPath: /data}
          # On a single drive a folder is a bucket.
          command: [sh, -c, 'mkdir -p "/data/minio/$BUCKET" && exec minio server --quiet --address :9000 /data/minio']
          env:
            - {name: BUCKET, value: {{ (urlParse .Values.store.location).host | quote }}}
            - {name: HOME, value: /tmp}
            - {name: MINIO_BROWSER, value: "off"}
            - {name: MINIO_UPDATE, value: "off"}
            {{- include "eventsmith.fromSecret" (list "MINIO_ROOT_USER" $secret "AWS_ACCESS_KEY_ID") | nindent 12 }}
            {{- include "eventsmith.fromSecret" (list "MINIO_ROOT_PASSWORD" $secret "AWS_SECRET_ACCESS_KEY") | nindent 12 }}
          ports: [{name: s3, containerPort: 9000}]
          {{- include "eventsmith.probes" (list "s3" "/minio/health/live" "/minio/health/cluster") | nindent 10 }}
---
apiVersion: v1
kind: Service
{{ include "eventsmith.metadata" $part }}
spec:
  selector: {{- include "eventsmith.selector" $part | nindent 4 }}
  ports: [{name: s3, port: 9000, targetPort: s3}]
---
{{ include "eventsmith.claim" (list . true "minio") }}
{{- end }}
