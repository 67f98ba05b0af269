asyncapi: 3.0.0
info:
  title: Tidewatch events
  version: 0.3.0
  description: |
    CloudEvents 1.0 in Kafka's binary mode: the attributes are record headers, and the value is JSON.
    An event gives the current state, not a change, and may be repeated.
    Ignore the fields and types that you do not know.
    Topic names start with `tidewatch.topics.prefix`.
defaultContentType: application/json

channels:
  clusters:
    address: tidewatch.clusters
    description: The clusters to poll. Compacted, and keyed by cluster id. A tombstone deletes a cluster.
    messages:
      io.tidewatch.cluster.discovered:
        headers: { $ref: "#/components/schemas/Headers" }
        payload: { $ref: "#/components/schemas/ClusterDiscovered" }
  jobs:
    address: tidewatch.jobs
    description: What the pollers saw, keyed by cluster id. A cluster's events are in one partition, in order.
    messages:
      io.tidewatch.job.changed:
        summary: A job is new or has changed. A poller that takes over a cluster publishes all its jobs again.
        headers: { $ref: "#/components/schemas/PollerHeaders" }
        payload: { $ref: "#/components/schemas/JobChanged" }
      io.tidewatch.cluster.reached:
        summary: A cluster answered for the first time or after being unreachable, or its set of live jobs changed. While many jobs fail, a set that only lacks jobs whose end was published comes up to 10 s after the last failure.
        headers: { $ref: "#/components/schemas/PollerHeaders" }
        payload: { $ref: "#/components/schemas/ClusterReached" }
      io.tidewatch.cluster.missed:
        summary: A cluster stopped giving a usable answer. Its jobs may still be running.
        headers: { $ref: "#/components/schemas/PollerHeaders" }
        payload: { $ref: "#/components/schemas/ClusterMissed" }
      io.tidewatch.cluster.removed:
        summary: A cluster is no longer watched, because the settings no longer include it.
        headers: { $ref: "#/components/schemas/PollerHeaders" }
        payload: { $ref: "#/components/schemas/ClusterNotice" }
      io.tidewatch.cluster.ended:
        summary: YARN or Kubernetes reports that a cluster has ended. The jobs that were live on it have ended too.
        headers: { $ref: "#/components/schemas/PollerHeaders" }
        payload: { $ref: "#/components/schemas/ClusterEnded" }
      io.tidewatch.containers.counted:
        summary: The number of containers of a YARN application has changed.
        headers: { $ref: "#/components/schemas/PollerHeaders" }
        payload: { $ref: "#/components/schemas/ContainersCounted" }
      io.tidewatch.heartbeat.sent:
        summary: Sent every 5 s for each shard, after the events for everything that the poller saw earlier.
        description: The key is the service's name. The archive service sends one as shard -1, and the token service as shard -2.
        headers: { $ref: "#/components/schemas/PollerHeaders" }
        payload: { $ref: "#/components/schemas/Heartbeat" }
  checks:
    address: tidewatch.checks
    description: Keyed by job id.
    messages:
      io.tidewatch.check.requested:
        summary: Asks the archive service to find and verify a run's restore point.
        headers: { $ref: "#/components/schemas/Headers" }
        payload: { $ref: "#/components/schemas/CheckRequested" }
  restore-points:
    address: tidewatch.restore-points
    description: Keyed by job id.
    messages:
      io.tidewatch.check.answered:
        headers: { $ref: "#/components/schemas/Headers" }
        payload: { $ref: "#/components/schemas/CheckAnswered" }
      io.tidewatch.data.checked:
        summary: What the snapshots of a live run say of its data.
        headers: { $ref: "#/components/schemas/Headers" }
        payload: { $ref: "#/components/schemas/DataChecked" }
  archives:
    address: tidewatch.archives
    description: Keyed by the file's name, which for a job's archive is the job id.
    messages:
      io.tidewatch.archive.ingested:
        headers: { $ref: "#/components/schemas/Headers" }
        payload: { $ref: "#/components/schemas/ArchiveIngested" }
      io.tidewatch.archive.refused:
        summary: A file cannot be read. Sent once, and not again until the file is cleared.
        headers: { $ref: "#/components/schemas/Headers" }
        payload: { $ref: "#/components/schemas/ArchiveRefused" }
      io.tidewatch.archive.cleared:
        summary: A file that could not be read has now been read, or was deleted.
        headers: { $ref: "#/components/schemas/Headers" }
        payload: { $ref: "#/components/schemas/ArchiveCleared" }
  tokens:
    address: tidewatch.tokens
    description: Keyed by grant. Each report has the times of all the grant's tokens, but never a token itself.
    messages:
      io.tidewatch.token.obtained:
        headers: { $ref: "#/components/schemas/Headers" }
        payload: { $ref: "#/components/schemas/TokenReport" }
      io.tidewatch.token.renewed:
        headers: { $ref: "#/components/schemas/Headers" }
        payload: { $ref: "#/components/schemas/TokenReport" }
      io.tidewatch.token.replaced:
        headers: { $ref: "#/components/schemas/Headers" }
        payload: { $ref: "#/components/schemas/TokenReport" }
      io.tidewatch.token.failed:
        headers: { $ref: "#/components/schemas/Headers" }
        payload: { $ref: "#/components/schemas/TokenReport" }
  alerts:
    address: tidewatch.alerts
    description: Keyed by alert id. A record that is sent again has the same `ce_id`.
    messages:
      io.tidewatch.alert.fired:
        headers: { $ref: "#/components/schemas/Headers" }
        payload: { $ref: "#/components/schemas/Alert" }
      io.tidewatch.alert.resolved:
        headers: { $ref: "#/components/schemas/Headers" }
        payload: { $ref: "#/components/schemas/Alert" }
  recovery-orders:
    address: tidewatch.recovery-orders
    description: Keyed by recovery id. It exists only where a recovery policy is set.
    messages:
      io.tidewatch.recovery.ordered:
        summary: Repeated every 3 s until its outcome is reported.
        headers: { $ref: "#/components/schemas/Headers" }
        payload: { $ref: "#/components/schemas/RecoveryOrdered" }
  recovery-reports:
    address: tidewatch.recovery-reports
    description: Keyed by recovery id. It exists only where a recovery policy is set.
    messages:
      io.tidewatch.recovery.reported:
        headers: { $ref: "#/components/schemas/Headers" }
        payload: { $ref: "#/components/schemas/RecoveryReported" }
  plugin-signals:
    address: tidewatch.plugin-signals
    description: Keyed by cluster id. It exists only where a source has a `plugin.token`.
    messages:
      io.tidewatch.plugin.signalled:
        summary: A signal of the JobManager plugin that reached a poller which does not have the cluster.
        headers: { $ref: "#/components/schemas/Headers" }
        payload: { $ref: "#/components/schemas/PluginSignalled" }
  log-requests:
    address: tidewatch.log-requests
    description: Keyed by cluster id. It exists only where a source has `logs`.
    messages:
      io.tidewatch.logs.requested:
        headers: { $ref: "#/components/schemas/Headers" }
        payload: { $ref: "#/components/schemas/LogsRequested" }
  logs:
    address: tidewatch.logs
    description: Keyed by request id. It exists only where a source has `logs`. It holds the jobs' logs, and is not for subscribers.
    messages:
      io.tidewatch.logs.fetched:
        headers: { $ref: "#/components/schemas/Headers" }
        payload: { $ref: "#/components/schemas/LogsFetched" }
  dead-letters:
    address: tidewatch.dead-letters
    description: Records that could not be read, with their original key, headers and value (up to 800,000 bytes). One from the logs topic has no value.
    messages:
      dead-letter:
        contentType: application/octet-stream
        headers:
          type: object
          properties:
            dead-letter-reason: { type: string }
            dead-letter-origin: { type: string, description: "topic/partition@offset" }

operations:
  listClusters: { action: send, channel: { $ref: "#/channels/clusters" } }
  reportJobs: { action: send, channel: { $ref: "#/channels/jobs" } }
  requestChecks: { action: send, channel: { $ref: "#/channels/checks" } }
  answerChecks: { action: send, channel: { $ref: "#/channels/restore-points" } }
  reportArchives: { action: send, channel: { $ref: "#/channels/archives" } }
  reportTokens: { action: send, channel: { $ref: "#/channels/tokens" } }
  announceAlerts: { action: send, channel: { $ref: "#/channels/alerts" } }
  orderRecoveries: { action: send, channel: { $ref: "#/channels/recovery-orders" } }
  reportRecoveries: { action: send, channel: { $ref: "#/channels/recovery-reports" } }
  forwardSignals: { action: send, channel: { $ref: "#/channels/plugin-signals" } }
  requestLogs: { action: send, channel: { $ref: "#/channels/log-requests" } }
  reportLogs: { action: send, channel: { $ref: "#/channels/logs" } }
  setAside: { action: send, channel: { $ref: "#/channels/dead-letters" } }

components:
  schemas:
    Time: { type: string, format: date-time }
    OptionalTime: { type: [string, "null"], format: date-time }
    Headers:
      type: object
      required: [content-type, ce_specversion, ce_id, ce_source, ce_type, ce_time]
      properties:
        content-type: { const: application/json }
        ce_specversion: { const: "1.0" }
        ce_id: { type: string }
        ce_source: { type: string, description: "/tidewatch/ and the service's name" }
        ce_type: { type: string }
        ce_time: { $ref: "#/components/schemas/Time" }
    PollerHeaders:
      description: |
        Compare an event with the latest accepted event of its shard. Accept it if its generation or its takenat
        is newer, or if both are the same and its sequence is higher. Otherwise drop it.
      allOf: [{ $ref: "#/components/schemas/Headers" }]
      required: [ce_shard, ce_generation, ce_takenat, ce_sequence]
      properties:
        ce_shard: { type: string, description: The partition of the clusters topic that the poller owns. }
        ce_generation: { type: string, description: The consumer group's generation when the poller took the shard. }
        ce_takenat: { $ref: "#/components/schemas/Time" }
        ce_sequence: { type: string, description: Increases with each event while one poller owns the shard. }
    Cluster:
      type: object
      properties:
        id: { type: string }
        source: { type: string }
        engine: { type: string }
        address: { type: string, description: Empty while the address is unknown. }
        application: { $ref: "#/components/schemas/Application" }
        deployment:
          type: [object, "null"]
          description: The cluster's status in Kubernetes.
          properties:
            namespace: { type: string }
            name: { type: string }
            createdAt: { $ref: "#/components/schemas/Time" }
            phase: { enum: [STARTING, STEADY, UPGRADING, STOPPED] }
            trouble: { type: [string, "null"], description: Why its JobManager cannot start. }
            blueGreen: { type: [string, "null"], description: The FlinkBlueGreenDeployment that it belongs to. }
            crashes: { $ref: "#/components/schemas/Crashes" }
            rolledBack: { type: boolean, description: The operator runs the last stable spec instead of the newest. }
            unsubmitted:
              type: array
              description: Its FlinkSessionJobs that should run, and that the operator has not submitted.
              items:
                type: object
                properties:
                  name: { type: string }
                  since: { $ref: "#/components/schemas/Time" }
                  error: { type: [string, "null"] }
            operated: { type: boolean, description: The operator manages it. }
            labels: { type: object, description: Those of its Kubernetes resources. Absent if there are none. }
            driverPod: { type: [string, "null"], description: Present for a Spark application. }
    Crashes:
      type: [object, "null"]
      description: How often YARN or Kubernetes has started the JobManager or driver again, and when a poller saw that.
      properties:
        count: { type: integer }
        times: { type: array, items: { $ref: "#/components/schemas/Time" } }
        reason: { type: [string, "null"] }
        evictedAt: { $ref: "#/components/schemas/OptionalTime", description: "The last eviction that deleted its pod. Otherwise left out." }
    Application:
      type: [object, "null"]
      description: The YARN application that the cluster runs in. The application id is the cluster id.
      properties:
        name: { type: string }
        user: { type: string }
        queue: { type: string }
        tags: { type: array, items: { type: string } }
        startedAt: { $ref: "#/components/schemas/Time" }
        attempt: { type: integer }
        hidden: { type: boolean, description: YARN's ACLs hide its address and its diagnostics. }
        pageUrl: { type: string }
        logsUrl: { type: string }
        tokenLimits:
          type: [object, "null"]
          description: The HDFS token from the submission expires at lapsesAt if it is not renewed, and at endsAt in any case.
          properties:
            lapsesAt: { $ref: "#/components/schemas/Time" }
            endsAt: { $ref: "#/components/schemas/Time" }
        crashes: { $ref: "#/components/schemas/Crashes" }
    Ending:
      type: [object, "null"]
      properties:
        outcome: { enum: [FINISHED, CANCELED, KILLED, FAILED, UNKNOWN] }
        diagnostics: { type: string }
        at: { $ref: "#/components/schemas/Time" }
        vanished: { type: boolean, description: "The cluster is no longer listed, and the diagnostics only say so." }
    ClusterDiscovered:
      type: object
      properties:
        cluster: { $ref: "#/components/schemas/Cluster" }
        containers: { type: integer }
        ending: { $ref: "#/components/schemas/Ending" }
        unwanted: { type: boolean, description: The source's settings no longer include this cluster. }
        observedAt: { $ref: "#/components/schemas/Time" }
    ClusterEnded:
      type: object
      properties:
        cluster: { $ref: "#/components/schemas/Cluster" }
        ending: { $ref: "#/components/schemas/Ending" }
        observedAt: { $ref: "#/components/schemas/Time" }
    ContainersCounted:
      type: object
      properties:
        cluster: { $ref: "#/components/schemas/Cluster" }
        containers: { type: integer }
        observedAt: { $ref: "#/components/schemas/Time" }
    ClusterNotice:
      type: object
      properties:
        cluster: { $ref: "#/components/schemas/Cluster" }
        observedAt: { $ref: "#/components/schemas/Time" }
    ClusterReached:
      type: object
      properties:
        cluster: { $ref: "#/components/schemas/Cluster" }
        liveJobIds: { type: array, items: { type: string } }
        complete: { type: boolean, description: "If false, a job that is not listed may still be running." }
        checkpointRoot: { type: [string, "null"], description: From the cluster's settings. }
        setup:
          type: [object, "null"]
          properties:
            session: { type: boolean, description: The cluster keeps running after its jobs end. }
            tokenSupply: { enum: [KEYTAB, PLUGIN, RENEWED, UNRENEWED] }
            archives: { type: boolean, description: The cluster writes an archive when a job ends. }
            uploads:
              type: [object, "null"]
              properties:
                boot: { type: string, description: Differs at each start of the JobManager. }
                directory: { type: string }
                persistent: { type: boolean }
                jars:
                  type: array
                  items:
                    type: object
                    properties:
                      id: { type: string }
                      name: { type: string }
                      uploadedAt: { $ref: "#/components/schemas/OptionalTime" }
                standbys: { type: boolean, description: Several JobManagers may answer at the cluster's address. }
            flatCheckpoints: { type: boolean, description: Present if create-subdir is false. }
            hidesOutcome: { type: boolean, description: YARN or Kubernetes will show the same end for a failure as for a clean stop. }
            plugin: { enum: [working, quiet, null], description: Present if it has the JobManager plugin. }
            version: { type: [string, "null"], description: "Of Flink, such as 1.20.5." }
            resubmitsItsJob: { type: boolean, description: Present for an application without high availability. }
            uncoveredTokens:
              type: array
              description: The tokens from its submission that its grant does not replace. Absent if there are none.
              items: { $ref: "#/components/schemas/TokenTimes" }
        observedAt: { $ref: "#/components/schemas/Time" }
    ClusterMissed:
      type: object
      properties:
        cluster: { $ref: "#/components/schemas/Cluster" }
        cause: { type: string }
        observedAt: { $ref: "#/components/schemas/Time" }
    Heartbeat:
      type: object
      properties:
        service: { type: string }
        blindSpots:
          type: array
          description: What the service should be reading, and cannot.
          items:
            type: object
            properties:
              subject: { type: string }
              since: { $ref: "#/components/schemas/Time" }
              cause: { type: string }
              source: { type: [string, "null"], description: "Its name, if it is a source." }
        observedAt: { $ref: "#/components/schemas/Time" }
        settings:
          type: [object, "null"]
          description: When the service loaded its settings, and why it does not use the file as it is now.
          properties:
            loadedAt: { $ref: "#/components/schemas/Time" }
            problem:
              type: [object, "null"]
              properties:
                since: { $ref: "#/components/schemas/Time" }
                cause: { type: string }
                needsRestart: { type: boolean }
        emptyDirectories: { type: array, items: { type: string }, description: The archive directories that have never had a file. }
        starting: { type: boolean, description: The poller has not yet tried to list each source of the shard. }
    JobChanged:
      type: object
      properties:
        cluster: { $ref: "#/components/schemas/Cluster" }
        job: { $ref: "#/components/schemas/JobReport" }
        observedAt: { $ref: "#/components/schemas/Time" }
        clockOffsetMs:
          type: integer
          description: How far the engine's clock, which dates the job, is ahead of the poller's. Absent if they agree.
    JobReport:
      type: object
      properties:
        jobId: { type: string, description: The engine's id. It can be reused. }
        name: { type: string }
        state: { $ref: "#/components/schemas/State" }
        progress: { type: integer, minimum: 0, maximum: 100 }
        restarts: { type: integer, minimum: 0 }
        startedAt: { $ref: "#/components/schemas/Time" }
        endedAt: { $ref: "#/components/schemas/OptionalTime" }
        cause: { $ref: "#/components/schemas/Cause" }
        snapshots: { $ref: "#/components/schemas/Snapshots" }
        provisional: { type: boolean, description: "The job has just failed, and a more complete report follows." }
        vitals:
          type: object
          properties:
            starved: { type: boolean, description: "The job's state is RUNNING, but its tasks wait for slots or are still starting." }
            changedAt: { $ref: "#/components/schemas/OptionalTime" }
            checkpointing:
              type: [object, "null"]
              properties:
                intervalMs: { type: [integer, "null"], description: Null if it takes no periodic checkpoints. }
                timeoutMs: { type: integer }
                retained: { type: boolean }
                inMemory: { type: boolean }
                changelog: { type: boolean, description: Present if the job's state backend writes a changelog. }
            checkpoints:
              type: [object, "null"]
              description: Size and duration of the last completed checkpoint. overdueAt is set while a checkpoint is late.
              properties:
                bytes: { type: integer }
                durationMs: { type: integer }
                failedInARow: { type: integer }
                failure: { type: [string, "null"] }
                overdueAt: { $ref: "#/components/schemas/OptionalTime" }
            load:
              type: [object, "null"]
              description: The latest metrics of the job's sources. Not updated while both values stay 0.
              properties:
                at: { $ref: "#/components/schemas/Time" }
                backpressure: { type: integer, minimum: 0, maximum: 100 }
                pendingRecords: { type: integer }
            streaming: { $ref: "#/components/schemas/Streaming" }
            failures:
              type: [array, "null"]
              description: When its tasks failed, by the engine's clock, oldest first. At most 20. Absent if not known.
              items:
                type: object
                properties:
                  at: { $ref: "#/components/schemas/Time" }
                  repeated: { type: boolean, description: The same task had failed at most 2 s earlier. }
            type: { enum: [batch, streaming, null], description: Absent if not known. }
            flow: { $ref: "#/components/schemas/Flow" }
            labels: { type: [object, "null"], description: The labels that the job gives itself. Absent while they are not known. }
            definition: { $ref: "#/components/schemas/JobDefinition" }
            waitsForSlots: { type: boolean, description: Present if it does not work because Flink has no TaskManager for some of its tasks. }
            stall: { $ref: "#/components/schemas/Cause", description: "Why it makes no progress, though it has not failed. Otherwise left out." }
        endSignalled: { type: boolean, description: Present if only the JobManager plugin has said that it ended. }
    JobDefinition:
      type: [object, "null"]
      description: What Flink shows of how the job was submitted. What is not known is left out, or 0.
      properties:
        parallelism: { type: integer }
        subtasks: { type: integer }
        vertices: { type: array, items: { type: string }, description: The first 6 characters of up to 8 vertex ids. }
        sinkTables: { type: array, items: { type: string }, description: The tables that its SQL writes to. }
        restartStrategy: { type: [string, "null"], description: In Flink's words. }
        checkpoints:
          type: [object, "null"]
          properties:
            intervalMs: { type: integer }
            timeoutMs: { type: integer }
            minPauseMs: { type: integer }
            maxConcurrent: { type: integer }
            exactlyOnce: { type: boolean }
            unaligned: { type: boolean }
            tolerableFailures: { type: [integer, "null"] }
            retention: { enum: [NO_EXTERNALIZED_CHECKPOINTS, DELETE_ON_CANCELLATION, RETAIN_ON_CANCELLATION] }
            backend: { enum: [HASHMAP, ROCKSDB, FORST, null] }
            changelog: { type: boolean }
    SymbolicLink:
      type: [object, "null"]
      description: The last symbolic link in a snapshot's path.
      properties:
        path: { type: string }
        leadsTo: { type: string, description: Where the snapshot's _metadata really is. }
    Flow:
      type: [object, "null"]
      description: The latest reading. It holds until the next. A field that is not known is absent.
      properties:
        at: { $ref: "#/components/schemas/Time" }
        recordsPerSecond: { type: [number, "null"], description: What the sources read. }
        backlog: { type: [integer, "null"], description: The records that wait at the sources. }
        watermark: { $ref: "#/components/schemas/OptionalTime" }
        watermarkLagMs: { type: [integer, "null"], description: "Negative for a watermark in the future. For Spark, the delay of its batches." }
        bottleneck:
          type: [object, "null"]
          properties:
            operator: { type: string }
            parallelism: { type: integer }
            busyPercent: { type: integer }
            reason: { enum: [skew, garbage-collection, load, null] }
            busiest:
              type: [object, "null"]
              description: Its busiest subtask.
              properties:
                index: { type: integer }
                worker: { type: [string, "null"] }
                recordsPercent: { type: [integer, "null"], description: Its share of the operator's records. }
                garbageCollectionPercent: { type: [integer, "null"], description: Of its TaskManager's time. }
        heldWatermark:
          type: [object, "null"]
          description: Present if records flow and the watermark has not moved since the reading before.
          properties:
            source: { type: string, description: The vertex whose watermark is the lowest. }
            operator: { type: string, description: The first vertex that waits for it. }
            idleSubtasks: { type: array, items: { type: integer } }
            sourceIsIdle: { type: boolean }
            idlePartitions: { type: array, items: { type: string }, description: "Kafka partitions without records, such as `orders-3`." }
        hasRead: { type: boolean, description: The sources have read a record since the tasks last started. }
        sources: { type: array, items: { type: string }, description: The names of the first 4. }
        graph:
          type: [object, "null"]
          description: Only in the first reading after the tasks have started, and only for a job of at most 100 vertices.
          properties:
            vertices:
              type: array
              items:
                type: object
                properties:
                  name: { type: string }
                  parallelism: { type: integer }
                  inputs: { type: array, items: { type: integer }, description: Positions in the list of vertices. }
        lead: { type: [integer, "null"], description: "Kafka's records-lead-min: the least of the source subtasks that have one." }
        late:
          type: [object, "null"]
          description: The window that dropped the largest share of its records as late, in the latest measurement.
          properties:
            operator: { type: string }
            dropped: { type: integer }
            records: { type: integer, description: "What it got, including the dropped ones." }
            from: { $ref: "#/components/schemas/Time" }
            until: { $ref: "#/components/schemas/Time" }
    Streaming:
      type: [object, "null"]
      description: For a Spark application that was seen streaming.
      properties:
        batches:
          type: [object, "null"]
          properties:
            intervalMs: { type: integer }
            queued: { type: integer }
            delayMs: { type: integer }
            lateInARow: { type: integer }
            processingMs: { type: integer }
            failure: { type: [string, "null"] }
            recent: { type: array, items: { $ref: "#/components/schemas/Batch" } }
            failureTrace: { type: [string, "null"], description: The whole text of `failure`. Left out where there is none. }
        queries:
          type: array
          items:
            type: object
            properties:
              name: { type: string }
              inputRate: { type: number }
              processingRate: { type: number }
              latencyMs: { type: integer }
              watermark: { $ref: "#/components/schemas/OptionalTime" }
              stateBytes: { type: integer }
        failedQueries:
          type: array
          description: The queries that ended with an error, and have not been started again.
          items:
            type: object
            properties:
              name: { type: string }
              runId: { type: string }
              error: { type: string }
              since: { $ref: "#/components/schemas/Time" }
              trace: { type: [string, "null"], description: The whole text of `error`. Only the first three queries have it. }
        queryRuns:
          type: array
          description: The latest start of each query. What is not known is left out.
          items:
            type: object
            properties:
              name: { type: string }
              id: { type: string, description: The same after a restart only if the query has found its checkpoint. }
              runId: { type: string }
              status: { enum: [running, stopped, failed] }
              since: { $ref: "#/components/schemas/Time" }
              batchId: { type: [integer, "null"], description: Of the last batch that has finished. }
              location: { type: [string, "null"], description: "Of its checkpoint, as the Spark plugin tells it." }
              replacedId: { type: [string, "null"], description: The id that a query of this name had in this driver before. }
              batches:
                type: [object, "null"]
                description: Those of this start that the driver still lists.
                properties:
                  firstId: { type: integer }
                  firstAt: { $ref: "#/components/schemas/Time" }
                  runningMs: { type: integer, description: "How long the unfinished one has run, or 0." }
                  longestMs: { type: [integer, "null"] }
                  intervalMs: { type: [integer, "null"], description: The shortest time between two starts. }
        checkpointRoot: { type: [string, "null"], description: "A DStream's checkpoint directory, or the one that holds a directory for each query." }
    Batch:
      type: object
      properties:
        time: { $ref: "#/components/schemas/Time" }
        schedulingDelayMs: { type: integer }
        processingMs: { type: integer }
        operations:
          type: array
          items:
            type: object
            properties:
              id: { type: integer }
              name: { type: string }
              executorMs: { type: integer }
              driverMs: { type: integer }
    State:
      enum: [INITIALIZING, CREATED, RUNNING, FAILING, CANCELLING, RESTARTING, SUSPENDED, RECONCILING,
             FINISHED, CANCELED, FAILED, LOST]
    Snapshots:
      type: [object, "null"]
      description: Null until the cluster has reported them.
      properties:
        checkpoint: { $ref: "#/components/schemas/Snapshot" }
        savepoint: { $ref: "#/components/schemas/Snapshot" }
        restored: { $ref: "#/components/schemas/Snapshot" }
        vertices:
          type: [array, "null"]
          items: { type: string }
          description: Up to 8 vertex ids. Present only if other jobs may write to the job's checkpoint directory.
        stopRequested: { type: boolean, description: Present if the last snapshot that the job began was a savepoint to stop it with. }
    LogsRequested:
      type: object
      properties:
        id: { type: string }
        cluster: { $ref: "#/components/schemas/Cluster" }
        worker: { type: [string, "null"], description: The TaskManager that failed. }
        crashed: { type: boolean, description: The log of the JobManager before the current one is wanted too. }
        requestedAt: { $ref: "#/components/schemas/Time" }
    LogsFetched:
      type: object
      properties:
        requestId: { type: string }
        logs:
          type: array
          items:
            type: object
            properties:
              worker: { type: string }
              file: { type: string }
              at: { $ref: "#/components/schemas/Time" }
              exited: { type: boolean, description: It is of a JobManager or driver that had exited. }
              text: { type: string }
        problems: { type: array, items: { type: string }, description: Why a log is missing. }
        fetchedAt: { $ref: "#/components/schemas/Time" }
    CheckRequested:
      type: object
      properties:
        id: { type: string }
        source: { type: string }
        run: { $ref: "#/components/schemas/Traces" }
        earlier: { $ref: "#/components/schemas/Traces" }
        survey: { type: boolean, description: Also measure the size of the run's checkpoint directory. }
        requestedAt: { $ref: "#/components/schemas/Time" }
        deadline: { $ref: "#/components/schemas/Time" }
        brokers: { type: array, items: { type: string }, description: The names of those in the settings that match the job. }
        watch:
          type: [object, "null"]
          description: Set if nobody waits for the answer. For a live run, that is then io.tidewatch.data.checked.
          properties:
            origin: { type: [string, "null"] }
            operators: { type: boolean }
    Traces:
      type: [object, "null"]
      properties:
        runId: { type: string }
        jobId: { type: string }
        state: { $ref: "#/components/schemas/State" }
        endedAt: { $ref: "#/components/schemas/OptionalTime" }
        from: { $ref: "#/components/schemas/Time" }
        until: { $ref: "#/components/schemas/OptionalTime" }
        snapshots: { $ref: "#/components/schemas/Snapshots" }
        checkpointRoot: { type: [string, "null"] }
        endSeenAt: { $ref: "#/components/schemas/OptionalTime" }
        use:
          type: [object, "null"]
          description: Who may have written what to the run's checkpoint directory.
          properties:
            flat: { type: boolean, description: The cluster has create-subdir set to false. }
            retained: { type: boolean }
            ids: { $ref: "#/components/schemas/CheckpointIds" }
            others:
              type: array
              items:
                type: object
                properties:
                  name: { type: string }
                  order: { enum: [EARLIER, LATER, CONCURRENT] }
                  ids: { $ref: "#/components/schemas/CheckpointIds" }
                  snapshots: { $ref: "#/components/schemas/Snapshots" }
        queries:
          type: [array, "null"]
          description: Null unless it is a Spark stream.
          items:
            type: object
            properties:
              name: { type: string }
              id: { type: string }
              location: { type: [string, "null"] }
              resumedAfter: { type: [integer, "null"], description: The last batch before its latest start. }
    CheckpointIds:
      type: object
      description: The checkpoint ids that a run may have written.
      properties:
        after: { type: integer }
        upTo: { type: integer }
    CheckAnswered:
      type: object
      properties:
        requestId: { type: string }
        runId: { type: string }
        jobId: { type: string }
        runState: { $ref: "#/components/schemas/State" }
        requestedAt: { $ref: "#/components/schemas/Time" }
        status: { enum: [verified, unverified, none] }
        snapshot: { $ref: "#/components/schemas/Snapshot" }
        snapshotRunId: { type: string }
        older: { type: boolean }
        reason: { type: [string, "null"] }
        uses: { type: array, items: { type: string }, description: The directories that hold the snapshot's files. }
        footprint:
          type: [object, "null"]
          properties:
            path: { type: string }
            bytes: { type: integer }
            modifiedAt: { $ref: "#/components/schemas/Time" }
        checkedAt: { $ref: "#/components/schemas/Time" }
        reported: { $ref: "#/components/schemas/Snapshots", description: The run's snapshots as given in the request. }
        changelog: { type: boolean, description: The snapshot holds changelog state. }
        inDoubt: { type: boolean, description: The newest snapshot may be another job's. }
        link: { $ref: "#/components/schemas/SymbolicLink" }
        data: { $ref: "#/components/schemas/KafkaData" }
    KafkaData:
      type: [object, "null"]
      description: What a restore would lose in Kafka. docs/data.md describes each field.
      properties:
        status: { enum: [complete, lost, unchecked] }
        lostRecords: { type: [integer, "null"] }
        replayRecords: { type: [integer, "null"] }
        transactionRecords: { type: [integer, "null"] }
        safeUntil: { $ref: "#/components/schemas/OptionalTime" }
        summary: { type: string }
        reason: { type: string }
    DataChecked:
      type: object
      properties:
        runId: { type: string }
        jobId: { type: string }
        requestedAt: { $ref: "#/components/schemas/Time" }
        checkedAt: { $ref: "#/components/schemas/Time" }
        position:
          type: [object, "null"]
          description: Where the run was in its topics at its newest snapshot.
          properties:
            data: { $ref: "#/components/schemas/KafkaData" }
            snapshotAt: { $ref: "#/components/schemas/Time" }
            backlog: { type: integer }
            unreadSince: { $ref: "#/components/schemas/OptionalTime" }
            passed: { type: integer, description: How far the logs' starts are beyond where the run was at passedSince. }
            passedSince: { $ref: "#/components/schemas/Time" }
            brokerFailed: { type: boolean, description: No broker told anything. }
        origin:
          type: [object, "null"]
          description: The snapshot that the run was restored from.
          properties:
            data: { $ref: "#/components/schemas/KafkaData" }
            operators:
              type: array
              items:
                type: object
                properties:
                  id: { type: string }
                  name: { type: [string, "null"] }
                  holds: { type: string }
                  bytes: { type: integer }
        operators: { type: [array, "null"], items: { type: string }, description: The ids in the run's own newest snapshot. }
    ArchiveIngested:
      type: object
      properties:
        directory: { $ref: "#/components/schemas/Cluster" }
        sourceNamed: { type: boolean }
        watchedSince: { $ref: "#/components/schemas/Time" }
        path: { type: string }
        job: { $ref: "#/components/schemas/JobReport" }
        applicationId: { type: [string, "null"] }
        observedAt: { $ref: "#/components/schemas/Time" }
    ArchiveRefused:
      type: object
      properties:
        path: { type: string }
        reason: { type: string }
        observedAt: { $ref: "#/components/schemas/Time" }
    ArchiveCleared:
      type: object
      properties:
        path: { type: string }
        observedAt: { $ref: "#/components/schemas/Time" }
    TokenTimes:
      type: object
      properties:
        kind: { type: string }
        service: { type: string }
        issuedAt: { $ref: "#/components/schemas/Time" }
        renewedAt: { $ref: "#/components/schemas/OptionalTime" }
        expiresAt: { $ref: "#/components/schemas/OptionalTime" }
        endsAt: { $ref: "#/components/schemas/Time" }
    TokenReport:
      type: object
      properties:
        grant: { type: string }
        action: { enum: [obtained, renewed, replaced, failed] }
        tokens:
          type: array
          items: { $ref: "#/components/schemas/TokenTimes" }
        failures: { type: integer, description: How many attempts in a row have failed. }
        cause: { type: [string, "null"] }
        observedAt: { $ref: "#/components/schemas/Time" }
    Snapshot:
      type: [object, "null"]
      properties:
        kind: { enum: [checkpoint, savepoint] }
        checkpointId: { type: integer }
        path: { type: [string, "null"], description: Null for a checkpoint in the JobManager's memory. }
        completedAt: { $ref: "#/components/schemas/Time" }
        discarded: { type: boolean }
        badPath: { type: boolean, description: "Present if the reported path is over 2,000 characters long, or is not a path." }
    Alert:
      type: object
      properties:
        id: { type: string }
        rule: { type: string }
        severity: { enum: [info, warning, critical] }
        state: { enum: [firing, resolved] }
        summary: { type: string }
        startedAt: { $ref: "#/components/schemas/Time" }
        resolvedAt: { $ref: "#/components/schemas/OptionalTime" }
        job:
          type: [object, "null"]
          properties:
            name: { type: [string, "null"] }
            jobId: { type: [string, "null"] }
            cluster: { type: string }
        cause: { type: [string, "null"] }
        restorePoint: { $ref: "#/components/schemas/RestorePoint" }
        runs:
          type: array
          items:
            type: object
            properties:
              id: { type: string }
              name: { type: string }
              jobId: { type: string }
              restorePoint: { $ref: "#/components/schemas/RestorePoint" }
              labels: { type: object }
        runCount: { type: integer }
        url: { type: string }
        links:
          type: array
          items:
            type: object
            properties:
              title: { type: string }
              url: { type: string }
        source: { type: [string, "null"] }
        storm: { type: [string, "null"], description: The id of the storm that this alert is grouped into. }
        muted: { type: [string, "null"], description: Why no receiver is notified. }
        acknowledgedAt: { $ref: "#/components/schemas/OptionalTime" }
        update: { type: boolean, description: "True if the alert is sent again because its cause or its restore point came late." }
        diagnosis: { $ref: "#/components/schemas/Diagnosis" }
        groups:
          type: array
          description: The jobs of a storm by their diagnosis, the largest group first. Empty for any other alert.
          items:
            type: object
            properties:
              jobs: { type: integer }
              category: { $ref: "#/components/schemas/Category" }
              title: { type: string }
              host: { type: [string, "null"], description: "Where they all failed, if that is one host." }
        recovery:
          type: [object, "null"]
          description: Null unless a recovery policy covers its run.
          properties:
            id: { type: string }
            state: { enum: [proposed, refused, started, succeeded, failed, unknown] }
            reason: { type: string }
        downtimeMs: { type: [integer, "null"], description: "From the failure to the start of the next run, once job-failed has resolved." }
        labels: { type: object, description: The labels that all its jobs have. }
        changes:
          type: array
          description: How its run differs from the run before it, if the run started in the hour before the alert.
          items:
            type: object
            properties:
              what: { type: string }
              before: { type: string }
              after: { type: string }
        latestCause: { type: [string, "null"], description: "If the run has failed several times in a row, the last of those failures. `cause` and `diagnosis` are those of the first." }
        acknowledgedBy: { type: [string, "null"] }
        closedBy: { type: [string, "null"], description: Who resolved it by hand. }
        message:
          type: [object, "null"]
          description: Only in a delivery to a receiver that has a template or mentions, and never on the topic.
          properties:
            title: { type: [string, "null"] }
            text: { type: [string, "null"] }
            mentions: { type: array, items: { type: string } }
    RecoveryOrdered:
      type: object
      description: The header ce_signature has the notification service's Ed25519 signature of the record's value, in base64.
      properties:
        id: { type: string }
        policy: { type: string, description: The recovery service takes what to run from its own settings. }
        cluster: { $ref: "#/components/schemas/Cluster" }
        job: { type: string, description: The name of the failed run. }
        jobId: { type: string }
        path: { type: string }
        claim: { type: boolean, description: The snapshot must be restored in Flink's CLAIM mode. }
        startBy: { $ref: "#/components/schemas/OptionalTime", description: Nothing is started after it. Null withdraws the order. }
        orderedAt: { $ref: "#/components/schemas/Time" }
        automatic: { type: boolean, description: No person has asked for it. }
        run:
          type: object
          description: What the policy goes by. The times are by the JobManager's clock.
          properties:
            jobName: { type: string }
            type: { enum: [batch, streaming] }
            labels: { type: object, description: Without those that the job gives itself. }
            definition: { $ref: "#/components/schemas/JobDefinition" }
            startedAt: { $ref: "#/components/schemas/Time" }
            previousStartedAt: { $ref: "#/components/schemas/OptionalTime" }
        link: { $ref: "#/components/schemas/SymbolicLink" }
    RecoveryReported:
      type: object
      properties:
        id: { type: string }
        outcome: { enum: [claimed, submitted, refused, failed, unknown] }
        detail: { type: string }
        reportedAt: { $ref: "#/components/schemas/Time" }
    PluginSignalled:
      type: object
      properties:
        cluster: { type: string }
        jobId: { type: [string, "null"], description: Null for a heartbeat. }
        failure: { $ref: "#/components/schemas/Cause" }
        end:
          type: [object, "null"]
          properties:
            state: { $ref: "#/components/schemas/State" }
            at: { $ref: "#/components/schemas/Time" }
            failingAt: { $ref: "#/components/schemas/OptionalTime" }
            snapshot: { $ref: "#/components/schemas/Snapshot" }
        receivedAt: { $ref: "#/components/schemas/Time" }
        snapshots:
          type: array
          description: In a heartbeat, the last snapshot of each job that has completed one since the heartbeat before.
          items:
            type: object
            properties:
              jobId: { type: string }
              snapshot: { $ref: "#/components/schemas/Snapshot" }
              bytes: { type: integer }
              durationMs: { type: integer }
    Cause:
      type: [object, "null"]
      properties:
        summary: { type: string, description: "The root cause, as `Class: message`." }
        trace: { type: string }
        at: { $ref: "#/components/schemas/OptionalTime" }
        task: { type: [string, "null"], description: "The task that failed. Left out where it is not known, as are the next two." }
        worker: { type: [string, "null"], description: That task's TaskManager. }
        labels: { type: object, additionalProperties: { type: string }, description: From Flink's failure enrichers. }
        inference: { enum: [PROBABLY_STOPPED, UNEXPLAINED, null], description: "Set where the text is Tidewatch's own, and tells of no failure. Otherwise left out." }
        finding:
          enum: [SUBTASK_BLOCKED, SUBTASK_BUSY, SUBTASK_ALIGNING, SUBTASK_WRITING, SUBTASK_LATE, KAFKA_UNREACHABLE, SECOND_COPY, null]
          description: Set where Tidewatch has found out more than the trace says. Otherwise left out.
        first: { $ref: "#/components/schemas/Cause", description: "The failure that began the incident, if this one only followed from it. Otherwise left out." }
    Category:
      enum: [user-code, data, dependency, memory, resources, worker-lost, checkpoint, state-incompatible, storage, credentials, external-system, unknown]
    Diagnosis:
      type: [object, "null"]
      description: What a failure means. Null where there is no failure.
      properties:
        category: { $ref: "#/components/schemas/Category" }
        title: { type: string, description: The same few words for every failure of its kind. }
        summary: { type: string, maxLength: 300, description: The words of the trace that tell what happened. }
        operator: { type: [string, "null"] }
        worker: { type: [string, "null"] }
        frame: { type: [string, "null"], description: The first stack frame outside the engine and the JDK. }
        retryHelps: { type: [boolean, "null"] }
        advice: { type: string }
    RestorePoint:
      type: [object, "null"]
      properties:
        status: { enum: [verified, unverified, none] }
        path: { type: [string, "null"] }
        kind: { enum: [checkpoint, savepoint, null] }
        checkpointId: { type: [integer, "null"] }
        completedAt: { $ref: "#/components/schemas/OptionalTime" }
        runId: { type: string }
        checkedAt: { $ref: "#/components/schemas/OptionalTime" }
        older: { type: boolean }
        mayBeRunning: { type: boolean }
        reason: { type: [string, "null"] }
        command: { type: [string, "null"] }
        claim: { type: boolean, description: Flink restores it only in CLAIM mode. }
        awaitsCheck: { type: boolean, description: It is unverified because no check of storage has been answered. }
        data: { $ref: "#/components/schemas/KafkaData" }
