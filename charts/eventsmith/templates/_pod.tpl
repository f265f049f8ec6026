{{/* Helm keeps a null that it is given below the top level of the defaults. */}}
{{- define "eventsmith.podSecurityContext" -}}
{{- $context := dict "runAsNonRoot" true "seccompProfile" (dict "type" "RuntimeDefault") }}
{{- range $name, $value := .Values.podSecurityContext }}
{{- if not (kindIs "invalid" $value) }}{{ $_ := set $context $name $value }}{{ end }}
{{- end }}
{{- /* Otherwise every restart of MinIO would walk all of its files. */}}
{{- set $context "fsGroupChangePolicy" "OnRootMismatch" | toJson }}
{{- end }}

{{- define "eventsmith.pullSecrets" -}}
{{- $secrets := list }}
{{- range .Values.image.pullSecrets }}{{ $secrets = append $secrets (dict "name" .) }}{{ end }}
{{- toJson $secrets }}
{{- end }}

{{- define "eventsmith.offSpot" -}}
requiredDuringSchedulingIgnoredDuringExecution:
  nodeSelectorTerms:
    - matchExpressions:
        - {key: eks.amazonaws.com/capacityType, operator: NotIn, values: [SPOT]}
        - {key: karpenter.sh/capacity-type, operator: NotIn, values: [spot]}
        - {key: cloud.google.com/gke-spot, operator: NotIn, values: ["true"]}
        - {key: cloud.google.com/gke-preemptible, operator: NotIn, values: ["true"]}
        - {key: kubernetes.azure.com/scalesetpriority, operator: NotIn, values: [spot]}
{{- end }}

{{/*
The selector and pod template of a part, up to and including the start of its list of volumes. It holds no chart
version, so that an upgrade restarts only what has changed. Takes (list $ ANNOTATIONS "PART").
*/}}
{{- define "eventsmith.pod" -}}
{{- $root := first . }}
{{- $part := get $root.Values (last .) }}
{{- $affinity := deepCopy ($part.affinity | default dict) }}
{{- if and $root.Values.avoidSpotNodes (ne (last .) "serve") (not $affinity.nodeAffinity) }}
{{- $_ := set $affinity "nodeAffinity" (include "eventsmith.offSpot" . | fromYaml) }}
{{- end -}}
selector:
  matchLabels: {{- include "eventsmith.selector" . | nindent 4 }}
template:
  metadata:
    labels: {{ merge (include "eventsmith.labels" . | fromYaml) ($part.podLabels | default dict) | toJson }}
    annotations: {{ merge (index . 1) ($part.podAnnotations | default dict) | toJson }}
  spec:
    securityContext: {{ include "eventsmith.podSecurityContext" $root }}
    automountServiceAccountToken: {{ eq (last .) "operator" }}
    enableServiceLinks: false
    imagePullSecrets: {{ include "eventsmith.pullSecrets" $root }}
    affinity: {{ toJson $affinity }}
    {{- range $name, $value := pick $part "nodeSelector" "tolerations" "priorityClassName" "runtimeClassName" }}
    {{- with $value }}
    {{ $name }}: {{ toJson . }}
    {{- end }}
    {{- end }}
    volumes:
      - {name: scratch, emptyDir: {sizeLimit: {{ $part.scratchSize | toJson }}}}
{{- end }}

{{/* A part's container, up to and including the start of its list of mounts. Takes (list $ DEFAULT_IMAGE "PART"). */}}
{{- define "eventsmith.container" -}}
{{- $root := first . }}
{{- $part := get $root.Values (last .) -}}
name: {{ last . }}
image: {{ $part.image | default (index . 1) | quote }}
imagePullPolicy: {{ $root.Values.image.pullPolicy }}
resources: {{ $part.resources | toJson }}
securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
terminationMessagePolicy: FallbackToLogsOnError
volumeMounts:
  - {name: scratch, mountPath: /tmp}
{{- end }}

{{/* Takes (list PORT LIVE_PATH READY_PATH). They are patient, since a restart would cost more than it saves. */}}
{{- define "eventsmith.probes" -}}
livenessProbe: {httpGet: {port: {{ first . }}, path: {{ index . 1 | quote }}}, periodSeconds: 20, timeoutSeconds: 10, failureThreshold: 6}
readinessProbe: {httpGet: {port: {{ first . }}, path: {{ last . | quote }}}, periodSeconds: 2, timeoutSeconds: 5, failureThreshold: 5}
{{- end }}

{{- define "eventsmith.claimName" -}}
{{ (get (first .).Values (last .)).volume.existingClaim | default (print "eventsmith-" (last .)) | quote }}
{{- end }}

{{/* A claim of its own can be enlarged by an upgrade, which a StatefulSet's template cannot. Takes (list $ KEEP "PART"). */}}
{{- define "eventsmith.claim" -}}
{{- $volume := (get (first .).Values (last .)).volume }}
{{- if not $volume.existingClaim -}}
apiVersion: v1
kind: PersistentVolumeClaim
{{ include "eventsmith.metadata" . }}
  {{- if index . 1 }}
  annotations: {helm.sh/resource-policy: keep}
  {{- end }}
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: {{ $volume.size | toJson }}}}
  {{- with $volume.storageClass }}
  storageClassName: {{ quote . }}
  {{- end }}
{{- end }}
{{- end }}
