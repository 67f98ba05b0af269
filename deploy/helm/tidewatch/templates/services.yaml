{{- range $name, $service := .Values.services }}
{{- if or (ne $name "recovery") $.Values.settings.recovery }}
{{- $fullName := printf "%s-%s" (include "tidewatch.name" $) $name }}
{{- $labels := printf "%s\napp.kubernetes.io/component: %s" (include "tidewatch.labels" $) $name }}
{{- $files := list }}
{{- range $.Values.fileSecrets }}{{ if has $name (.services | default (list $name)) }}{{ $files = append $files .name }}{{ end }}{{ end }}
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
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  template:
    metadata:
      labels: {{- $labels | nindent 8 }}
      # The services reload the other settings.
      annotations: {{ merge (dict "checksum/settings" (include "tidewatch.settingsReadAtStart" $ | sha256sum)) ($service.podAnnotations | default dict) | toJson }}
    spec:
      serviceAccountName: {{ $fullName }}
      # A Service named kafka or tidewatch would add environment variables that are mistaken for settings.
      enableServiceLinks: false
      imagePullSecrets: {{ $.Values.image.pullSecrets | toJson }}
      nodeSelector: {{ $service.nodeSelector | default dict | toJson }}
      tolerations: {{ $service.tolerations | default list | toJson }}
      affinity: {{ $service.affinity | default dict | toJson }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- $labels | nindent 14 }}
      securityContext:
        runAsNonRoot: true
        fsGroup: 65534
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: {{ $name }}
          image: {{ $service.image | default (printf "%s/%s-service:%s" $.Values.image.repository $name ($.Values.image.tag | default $.Chart.AppVersion)) | quote }}
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: { drop: [ALL] }
          resources: {{ $service.resources | toJson }}
          ports:
            - { name: http, containerPort: 8080 }
            {{- if eq $name "archive" }}
            - { name: history, containerPort: 8082 }
            {{- end }}
          startupProbe: { httpGet: { path: /q/health/live, port: http }, periodSeconds: 3, failureThreshold: 60 }
          livenessProbe: { httpGet: { path: /q/health/live, port: http }, timeoutSeconds: 5, failureThreshold: 6 }
          readinessProbe: { httpGet: { path: /q/health/ready, port: http }, timeoutSeconds: 5, periodSeconds: 5 }
          envFrom:
            {{- range concat $.Values.envSecrets ($service.envSecrets | default list) }}
            - secretRef: { name: {{ . | quote }} }
            {{- end }}
          env:
            - { name: QUARKUS_HTTP_PORT, value: "8080" }
            - { name: TIDEWATCH_HISTORY_PORT, value: "8082" }
            {{- with get $.Values.database (print $name "Secret") }}
            - { name: QUARKUS_DATASOURCE_USERNAME, valueFrom: { secretKeyRef: { name: {{ . | quote }}, key: username } } }
            - { name: QUARKUS_DATASOURCE_PASSWORD, valueFrom: { secretKeyRef: { name: {{ . | quote }}, key: password } } }
            {{- end }}
            {{- if $.Values.krb5ConfigMap }}
            - { name: KRB5_CONFIG, value: /etc/tidewatch/kerberos/krb5.conf }
            {{- end }}
            - { name: TIDEWATCH_CONFIG, value: /etc/tidewatch/settings/tidewatch.yaml }
            {{- range $service.env }}
            - {{ . | toJson }}
            {{- end }}
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
            - { name: settings, mountPath: /etc/tidewatch/settings, readOnly: true }
            {{- if $.Values.krb5ConfigMap }}
            - { name: kerberos, mountPath: /etc/tidewatch/kerberos, readOnly: true }
            {{- end }}
            {{- range $number, $map := $.Values.hadoopConfigMaps }}
            - { name: hadoop-{{ $number }}, mountPath: /etc/tidewatch/hadoop/{{ $map }}, readOnly: true }
            {{- end }}
            {{- range $number, $secret := $files }}
            - { name: secret-{{ $number }}, mountPath: /etc/tidewatch/secrets/{{ $secret }}, readOnly: true }
            {{- end }}
      volumes:
        - { name: tmp, emptyDir: {} }
        - { name: settings, secret: { secretName: {{ include "tidewatch.name" $ }}-settings } }
        {{- with $.Values.krb5ConfigMap }}
        - { name: kerberos, configMap: { name: {{ . | quote }} } }
        {{- end }}
        {{- range $number, $map := $.Values.hadoopConfigMaps }}
        - { name: hadoop-{{ $number }}, configMap: { name: {{ $map | quote }} } }
        {{- end }}
        {{- range $number, $secret := $files }}
        - { name: secret-{{ $number }}, secret: { secretName: {{ $secret | quote }}, defaultMode: 0440 } }
        {{- end }}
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
