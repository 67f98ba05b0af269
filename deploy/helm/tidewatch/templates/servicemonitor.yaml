{{- if .Values.serviceMonitor.enabled }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "tidewatch.name" . }}
  labels: {{ merge (include "tidewatch.labels" . | fromYaml) .Values.serviceMonitor.labels | toJson }}
spec:
  selector:
    matchLabels: {{- include "tidewatch.labels" . | nindent 6 }}
  endpoints:
    - port: http
      path: /q/metrics
      {{- if not (.Values.settings.access).anonymous }}
      authorization:
        credentials:
          name: {{ required "serviceMonitor.tokenSecret is needed, since the metrics are behind the login" .Values.serviceMonitor.tokenSecret | quote }}
          key: token
      {{- end }}
{{- end }}
