{{- if .Values.trial.enabled }}
{{- $name := printf "%s-trial" (include "tidewatch.name" .) }}
{{- $labels := printf "%s\napp.kubernetes.io/component: trial" (include "tidewatch.labels" .) }}
{{- $locked := "{ allowPrivilegeEscalation: false, capabilities: { drop: [ALL] }, runAsUser: %d }" }}
# NOT FOR PRODUCTION: one Kafka broker and one PostgreSQL server, with no replica and no backup.
apiVersion: v1
kind: Secret
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
  {{- if .Values.trial.storage }}
  # The database keeps its first password, and its volume outlives the release.
  annotations: { helm.sh/resource-policy: keep }
  {{- end }}
data:
  username: {{ b64enc "tidewatch" }}
  password: {{ dig "data" "password" (randAlphaNum 32 | b64enc) (lookup "v1" "Secret" .Release.Namespace $name) }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  selector: {{- $labels | nindent 4 }}
  ports:
    - { name: kafka, port: 9092 }
    - { name: postgres, port: 5432 }
---
# This Kafka has no login.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  podSelector:
    matchLabels: {{- $labels | nindent 6 }}
  ingress:
    - from:
        - podSelector:
            matchLabels: {{- include "tidewatch.labels" . | nindent 14 }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: {{ $name }}
  labels: {{- $labels | nindent 4 }}
spec:
  serviceName: {{ $name }}
  selector:
    matchLabels: {{- $labels | nindent 6 }}
  template:
    metadata:
      labels: {{- $labels | nindent 8 }}
    spec:
      automountServiceAccountToken: false
      # Kafka's image takes each variable KAFKA_* for a setting.
      enableServiceLinks: false
      imagePullSecrets: {{ .Values.image.pullSecrets | toJson }}
      securityContext: {{ .Values.podSecurityContext | default dict | toJson }}
      containers:
        - name: kafka
          image: {{ .Values.trial.kafkaImage | quote }}
          securityContext: {{ printf $locked 1000 }}
          resources: { requests: { cpu: 100m, memory: 768Mi }, limits: { memory: 768Mi } }
          readinessProbe: { tcpSocket: { port: 9092 }, periodSeconds: 3 }
          volumeMounts: [{ name: data, mountPath: /data }]
          env:
            - { name: KAFKA_HEAP_OPTS, value: -Xmx384m }
            - { name: KAFKA_LOG_DIRS, value: /data/kafka }
            - { name: KAFKA_NODE_ID, value: "1" }
            - { name: KAFKA_PROCESS_ROLES, value: "broker,controller" }
            - { name: KAFKA_LISTENERS, value: "PLAINTEXT://:9092,CONTROLLER://localhost:9093" }
            - { name: KAFKA_ADVERTISED_LISTENERS, value: "PLAINTEXT://{{ $name }}:9092" }
            - { name: KAFKA_CONTROLLER_LISTENER_NAMES, value: CONTROLLER }
            - { name: KAFKA_CONTROLLER_QUORUM_VOTERS, value: "1@localhost:9093" }
            - { name: KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR, value: "1" }
            - { name: KAFKA_AUTO_CREATE_TOPICS_ENABLE, value: "false" }
        - name: postgres
          image: {{ .Values.trial.postgresImage | quote }}
          args: [postgres, -c, wal_compression=on]
          securityContext: {{ printf $locked 999 }}
          resources: { requests: { cpu: 100m, memory: 512Mi }, limits: { memory: 512Mi } }
          readinessProbe: { tcpSocket: { port: 5432 }, periodSeconds: 3 }
          volumeMounts: [{ name: data, mountPath: /data }]
          env:
            - { name: PGDATA, value: /data/postgres }
            - { name: POSTGRES_USER, value: tidewatch }
            - { name: POSTGRES_PASSWORD, valueFrom: { secretKeyRef: { name: {{ $name }}, key: password } } }
  {{- if .Values.trial.storage }}
  volumeClaimTemplates:
    - metadata: { name: data }
      spec: { accessModes: [ReadWriteOnce], resources: { requests: { storage: {{ .Values.trial.storage | quote }} } } }
  {{- else }}
      volumes: [{ name: data, emptyDir: {} }]
  {{- end }}
{{- end }}
