{{- range $name, $service := .Values.services }}
{{- if or (ne $name "recovery") $.Values.settings.recovery }}
{{- $fullName := printf "%s-%s" (include "tidewatch.name" $) $name }}
{{- $labels := printf "%s\napp.kubernetes.io/component: %s" (include "tidewatch.labels" $) $name }}
{{- $container := include "tidewatch.serviceContainer" (dict "root" $ "name" $name "service" $service) }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ $fullName }}
  labels: {{- $labels | nindent 4 }}
  annotations: {{ $service.serviceAccountAnnotations | default dict | toJson }}
automountServiceAccountToken: {{ eq $name "poller" }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ $fullName }}
  labels: {{- $labels | nindent 4 }}
spec:
  replicas: {{ $service.replicas }}
  strategy: { rollingUpdate: { maxUnavailable: 0 } }
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  template:
    metadata:
      labels: {{- $labels | nindent 8 }}
        app.kubernetes.io/version: {{ $.Chart.AppVersion | quote }}
      annotations: {{ $service.podAnnotations | default dict | toJson }}
    spec:
      serviceAccountName: {{ $fullName }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- $labels | nindent 14 }}
      {{- include "tidewatch.pod" (dict "root" $ "name" $name "service" $service "container" $container) | nindent 6 }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $fullName }}
  labels: {{- $labels | nindent 4 }}
spec:
  selector: {{- $labels | nindent 4 }}
  ports:
    - { name: http, port: 8080, targetPort: http }
    {{- if eq $name "archive" }}
    - { name: history, port: 8082, targetPort: history }
    {{- end }}
{{- if gt (int $service.replicas) 1 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: {{ $fullName }}
  labels: {{- $labels | nindent 4 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- $labels | nindent 6 }}
{{- end }}
{{- end }}
{{- end }}
