image: { repository: images.example.com/tidewatch }
kafka:
  bootstrapServers: kafka.example.com:9093
  properties:
    security.protocol: SASL_SSL
    sasl.mechanism: SCRAM-SHA-512
    sasl.jaas.config: org.apache.kafka.common.security.scram.ScramLoginModule required username="tidewatch" password="${KAFKA_SECRET}";
database:
  url: jdbc:postgresql://db.example.com/tidewatch?sslmode=require
  notificationSecret: tidewatch-notification-db
  archiveSecret: tidewatch-archive-db
envSecrets: [tidewatch]
fileSecrets:
  - { name: keytab, services: [poller, archive, token] }
krb5ConfigMap: krb5
hadoopConfigMaps: [lake]
ingress: { host: tidewatch.example.com, historyHost: flink-history.example.com, tlsSecret: tidewatch-tls }
serviceMonitor: { enabled: true, tokenSecret: tidewatch-scrape }
settings:
  access:
    oidc: { url: "https://login.example.com/realms/company", client-id: tidewatch, client-secret: "${OIDC_SECRET}" }
    operators: { groups: [sre] }
    tokens:
      prometheus: { token: "${SCRAPE_TOKEN}" }
  hadoop:
    lake:
      conf-dir: /etc/tidewatch/hadoop/lake
      principal: tidewatch@EXAMPLE.COM
      keytab: /etc/tidewatch/secrets/keytab/tidewatch.keytab
  sources:
    lake: { type: yarn }
    k8s: { type: kubernetes, namespaces: [flink] }
  alerts:
    storm: { after: 20 }
    receivers:
      ops: { type: slack, url: "${SLACK_URL}" }
