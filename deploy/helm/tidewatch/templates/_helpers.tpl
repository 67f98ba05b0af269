{{- define "tidewatch.name" -}}
{{- (contains "tidewatch" .Release.Name | ternary .Release.Name (printf "%s-tidewatch" .Release.Name)) | trunc 50 | trimSuffix "-" -}}
{{- end -}}

{{- define "tidewatch.labels" -}}
app.kubernetes.io/name: tidewatch
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{/* The one file that all services read. */}}
{{- define "tidewatch.settings" -}}
{{- $settings := deepCopy .Values.settings -}}
{{- $access := $settings.access | default dict -}}
{{- if not (or $access.oidc $access.proxy $access.tokens $access.anonymous) -}}
{{- fail "settings.access needs oidc, proxy or tokens, or anonymous to waive the login" -}}
{{- end -}}
{{- if and $settings.recovery (not .Values.database.recoverySecret) -}}
{{- fail "settings.recovery needs database.recoverySecret" -}}
{{- end -}}
{{- $scheme := .Values.ingress.tlsSecret | empty | ternary "http://" "https://" -}}
{{- with .Values.ingress.host }}{{ $settings = merge $settings (dict "public-url" (print $scheme .)) }}{{ end -}}
{{- with .Values.ingress.historyHost }}{{ $settings = merge $settings (dict "history" (dict "public-url" (print $scheme .))) }}{{ end -}}
{{- $kafka := merge (dict "bootstrap.servers" .Values.kafka.bootstrapServers) .Values.kafka.properties -}}
{{- $quarkus := merge (dict "datasource.jdbc.url" .Values.database.url "log.console.json.enabled" .Values.jsonLogs) .Values.quarkus -}}
{{- dict "tidewatch" $settings "kafka" $kafka "quarkus" $quarkus | toYaml -}}
{{- end -}}

{{/* The part of it that needs a restart. docs/reloading.md lists the keys. */}}
{{- define "tidewatch.settingsReadAtStart" -}}
{{- $file := include "tidewatch.settings" . | fromYaml -}}
{{- $own := $file.tidewatch -}}
{{- list $file.kafka $file.quarkus (pick $own "topics" "hadoop" "s3") $own.access.oidc (pick ($own.archives | default dict) "dirs" "flink-config") (pick ($own.history | default dict) "address" "port") | toJson -}}
{{- end -}}
