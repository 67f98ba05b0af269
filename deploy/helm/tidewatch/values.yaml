image:
  # Required. Each service's image is REPOSITORY/NAME-service.
  repository: ""
  # The chart's appVersion, if empty.
  tag: ""
  pullPolicy: IfNotPresent
  pullSecrets: []

kafka:
  # Required.
  bootstrapServers: ""
  # More for the Kafka clients, such as security.protocol.
  properties: {}

database:
  # Required: a JDBC URL.
  url: ""
  # Required: for each schema, a Secret with the keys username and password. They may be the same.
  notificationSecret: ""
  archiveSecret: ""

# What stands under "tidewatch" in the settings file. It needs "access".
settings: {}
# What stands under "quarkus" there, such as the mailer.
quarkus: {}
jsonLogs: false

# Secrets whose keys become variables, for ${NAME} in the settings: receivers' URLs, tokens, Kafka's password.
envSecrets: []
# Secrets with keytabs and certificates, as {name, services}. Each is mounted in /etc/tidewatch/secrets/NAME, in the
# given services or else in all.
fileSecrets: []
# A ConfigMap with the key krb5.conf.
krb5ConfigMap: ""
# ConfigMaps with a Hadoop cluster's site files. Each is mounted in /etc/tidewatch/hadoop/NAME.
hadoopConfigMaps: []

# Half of a memory limit is the heap. Each service also takes env, podAnnotations, serviceAccountAnnotations,
# nodeSelector, tolerations and affinity.
services:
  notification:
    replicas: 2
    resources: { requests: { cpu: 250m, memory: 768Mi }, limits: { memory: 768Mi } }
  poller:
    replicas: 2
    resources: { requests: { cpu: 250m, memory: 768Mi }, limits: { memory: 768Mi } }
  archive:
    replicas: 2
    resources: { requests: { cpu: 100m, memory: 640Mi }, limits: { memory: 640Mi } }
  token:
    replicas: 2
    resources: { requests: { cpu: 50m, memory: 384Mi }, limits: { memory: 384Mi } }

# Lets the poller list and watch what the sources of type kubernetes name, and nothing else.
rbac:
  create: true

ingress:
  # With a host there is an Ingress, and it is the public-url.
  host: ""
  historyHost: ""
  className: ""
  annotations: {}
  tlsSecret: ""

serviceMonitor:
  enabled: false
  labels: {}
  # A Secret whose key "token" is one of settings.access.tokens. Not needed where access.anonymous is set.
  tokenSecret: ""
