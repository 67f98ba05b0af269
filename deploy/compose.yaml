# Tidewatch on one machine. See docs/containers.md.
name: tidewatch

x-service: &service
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  mem_limit: 768m
  # /tmp needs exec, because zstd unpacks its native library there.
  tmpfs: ["/tmp:exec"]
  environment:
    POSTGRES_PASSWORD: &password ${POSTGRES_PASSWORD:?run deploy/up, or set it to any secret and keep it}
  volumes:
    # The directory, since a mounted file stays as it was when an editor replaces it.
    - &settings ./:/etc/tidewatch:ro
  depends_on:
    kafka: { condition: service_healthy }
    postgres: { condition: service_healthy }

x-health: &health
  interval: 10s
  timeout: 10s
  retries: 12

x-flink: &flink
  profiles: [flink]
  image: flink:1.20
  volumes: ["flink:/state"]
  environment:
    FLINK_PROPERTIES: |
      jobmanager.rpc.address: jobmanager
      taskmanager.numberOfTaskSlots: 4
      execution.checkpointing.interval: 10s
      execution.checkpointing.dir: file:///state/checkpoints
      execution.checkpointing.externalized-checkpoint-retention: RETAIN_ON_CANCELLATION
      jobmanager.archive.fs.dir: file:///state/archives
      restart-strategy.type: none

services:
  notification:
    <<: *service
    image: ${TIDEWATCH_IMAGES:-tidewatch}/notification-service:${TIDEWATCH_VERSION:-0.3.0-SNAPSHOT}
    ports: ["127.0.0.1:8080:8080"]
    healthcheck:
      <<: *health
      test: &ready
        - CMD
        - bash
        - -c
        - exec 3<>/dev/tcp/127.0.0.1/$${QUARKUS_HTTP_PORT:-8080} && printf 'GET /q/health/ready HTTP/1.0\r\n\r\n' >&3 && head -1 <&3 | grep -q 200

  archive:
    <<: *service
    image: ${TIDEWATCH_IMAGES:-tidewatch}/archive-service:${TIDEWATCH_VERSION:-0.3.0-SNAPSHOT}
    ports: ["127.0.0.1:8082:8082"]
    volumes: [*settings, "flink:/state:ro"]
    healthcheck: { <<: *health, test: *ready }

  poller:
    <<: *service
    image: ${TIDEWATCH_IMAGES:-tidewatch}/poller-service:${TIDEWATCH_VERSION:-0.3.0-SNAPSHOT}
    healthcheck: { <<: *health, test: *ready }

  token:
    <<: *service
    image: ${TIDEWATCH_IMAGES:-tidewatch}/token-service:${TIDEWATCH_VERSION:-0.3.0-SNAPSHOT}
    healthcheck: { <<: *health, test: *ready }

  # Only with --profile recovery, and a policy under tidewatch.recovery.
  recovery:
    <<: *service
    profiles: [recovery]
    image: ${TIDEWATCH_IMAGES:-tidewatch}/recovery-service:${TIDEWATCH_VERSION:-0.3.0-SNAPSHOT}
    healthcheck: { <<: *health, test: *ready }

  # The command: docker compose run --rm tidewatch doctor
  tidewatch:
    <<: *service
    profiles: [command]
    restart: "no"
    image: ${TIDEWATCH_IMAGES:-tidewatch}/cli:${TIDEWATCH_VERSION:-0.3.0-SNAPSHOT}
    environment: { POSTGRES_PASSWORD: *password, TIDEWATCH_URL: "http://notification:8080" }
    volumes: [*settings, "flink:/state:ro"]
    # The doctor must also run while Kafka or PostgreSQL is down.
    depends_on: []

  kafka:
    image: apache/kafka:4.1.2
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: ["kafka:/var/lib/kafka/data"]
    healthcheck:
      <<: *health
      test: [CMD, /opt/kafka/bin/kafka-cluster.sh, cluster-id, --bootstrap-server, "localhost:9092"]

  postgres:
    image: postgres:17
    command: [postgres, -c, wal_compression=on]
    restart: unless-stopped
    environment: { POSTGRES_USER: tidewatch, POSTGRES_PASSWORD: *password }
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      <<: *health
      test: [CMD, pg_isready, --host, localhost, --username, tidewatch]

  # A new volume is owned by root, but Flink does not run as root.
  flink-volume:
    <<: *flink
    user: root
    entrypoint: [install, --directory, --owner, flink, /state/checkpoints, /state/archives]

  jobmanager:
    <<: *flink
    command: jobmanager
    ports: ["127.0.0.1:8081:8081"]
    depends_on:
      flink-volume: { condition: service_completed_successfully }

  taskmanager:
    <<: *flink
    command: taskmanager
    depends_on: [jobmanager]

volumes:
  kafka:
  postgres:
  flink:
