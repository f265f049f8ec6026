{{- /* Templates, because Helm never upgrades a chart's crds/ folder. Other releases need them, so they are kept. */}}
{{- if .Values.crds.install }}
{{- range $path, $_ := .Files.Glob "definitions/*.yaml" }}
{{- $crd := $.Files.Get $path | fromYaml }}
{{- $_ := set $crd.metadata.annotations "helm.sh/resource-policy" "keep" }}
---
{{ toYaml $crd }}
{{- end }}
{{- /* Kubernetes' admin role includes edit, so with these a namespace's admin can install a release there. */}}
{{- $read := list "get" "list" "watch" }}
{{- range $role, $verbs := dict "view" $read "edit" (concat $read (list "create" "update" "patch" "delete" "deletecollection")) }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: eventsmith-{{ $role }}
  labels: {rbac.authorization.k8s.io/aggregate-to-{{ $role }}: "true"}
  annotations: {helm.sh/resource-policy: keep}
rules:
  - apiGroups: [eventsmith.dev]
    resources: [experiments, experiments/status, extractions, extractions/status]
    verbs: {{ toJson $verbs }}
  {{- if eq $role "edit" }}
  - {apiGroups: [events.k8s.io], resources: [events], verbs: [create, patch]}
  {{- end }}
{{- end }}
{{- end }}
