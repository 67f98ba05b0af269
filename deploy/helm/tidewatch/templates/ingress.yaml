{{- $name := include "tidewatch.name" . }}
{{- with .Values.ingress }}
{{- if or .host .historyHost }}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: {{ $name }}
  labels: {{- include "tidewatch.labels" $ | nindent 4 }}
  annotations: {{ .annotations | toJson }}
spec:
  {{- with .className }}
  ingressClassName: {{ . | quote }}
  {{- end }}
  {{- if .tlsSecret }}
  tls:
    - { secretName: {{ .tlsSecret | quote }}, hosts: {{ list .host .historyHost | compact | toJson }} }
  {{- end }}
  rules:
    {{- range list (list .host "notification" "http") (list .historyHost "archive" "history") }}
    {{- if first . }}
    - host: {{ first . | quote }}
      http:
        paths:
          - { path: /, pathType: Prefix, backend: { service: { name: {{ $name }}-{{ index . 1 }}, port: { name: {{ last . }} } } } }
    {{- end }}
    {{- end }}
{{- end }}
{{- end }}
