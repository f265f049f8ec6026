{{- range $part := list "operator" "worker" }}
apiVersion: v1
kind: ServiceAccount
{{ include "eventsmith.metadata" (list $ $part) }}
  annotations: {{ (get $.Values $part).serviceAccountAnnotations | toJson }}
automountServiceAccountToken: false
---
{{- end }}
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "eventsmith.metadata" (list . "operator") }}
rules:
  - {apiGroups: [eventsmith.dev], resources: [experiments, extractions], verbs: [get, list, watch, delete]}
  - {apiGroups: [eventsmith.dev], resources: [experiments/status, extractions/status], verbs: [update]}
  - {apiGroups: [batch], resources: [jobs], verbs: [get, list, watch, create, delete]}
  - {apiGroups: [""], resources: [pods], verbs: [list, watch]}
  - {apiGroups: [""], resources: [events], verbs: [list, watch, create, patch]}
  - {apiGroups: [events.k8s.io], resources: [events], verbs: [create, patch]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [eventsmith-operator], verbs: [get, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
{{ include "eventsmith.metadata" (list . "operator") }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: eventsmith-operator}
subjects: [{kind: ServiceAccount, name: eventsmith-operator, namespace: {{ .Release.Namespace | quote }}}]
---
# All that the CLI and kubectl need to run experiments and fetch their results.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
{{ include "eventsmith.metadata" (list . "user") }}
rules:
  - {apiGroups: [eventsmith.dev], resources: [experiments, extractions], verbs: [get, list, watch, create, update, patch, delete]}
  - {apiGroups: [""], resources: [pods, events], verbs: [get, list, watch]}
  - {apiGroups: [batch], resources: [jobs], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [pods/log, services], verbs: [get]}
  - {apiGroups: [""], resources: [pods/portforward], verbs: [get, create]}
  - apiGroups: [""]
    resources: [configmaps]
    resourceNames: {{ list "eventsmith-release" .Values.privateCA.configMap | compact | toJson }}
    verbs: [get]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames:
      {{- range list "store" "dashboard" "serve" }}
      - {{ include "eventsmith.secret" (list $ .) | quote }}
      {{- end }}
    verbs: [get]
{{- with .Values.users }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
{{ include "eventsmith.metadata" (list $ "user") }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: eventsmith-user}
subjects: {{ toJson . }}
{{- end }}
