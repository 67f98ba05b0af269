tidewatch:
  poll-interval: 2s
  metrics-interval: 2m
  public-url: https://tidewatch.example.com
  job-gauges: false
  gauge-labels: [team]
  topics: { partitions: 3, replicas: 1 }
  access:
    proxy: { user-header: X-User, groups-header: X-Groups, from: [192.0.2.0/24] }
    tokens:
      sample: { token: sample-token-0123456789, role: operator }
      team: { token: team-token-0123456789, role: operator, labels: { team: search } }
    limited-operators:
      search: { users: [search-on-call], groups: [search], labels: { team: search } }
    operators: { groups: [sre], users: [on-call] }
    viewers: { groups: [staff] }
  history:
    public-url: https://history.example.com
    refresh-interval: 20s
    jobmanager-log-url: "https://logs.example.com/<jobid>"
    taskmanager-log-url: "https://logs.example.com/<jobid>/<tmid>"
  s3:
    store: { buckets: [state], endpoint: "http://127.0.0.1:1", region: eu-west-1, path-style: true, access-key: a, secret-key: b }
  sources:
    east: { type: flink, url: "http://127.0.0.1:1/flink", timeout: 5s, bearer-token: abc, job-name: { pattern: "(.*)-[0-9]{8}" } }
    search: { type: flink, url: "http://127.0.0.1:1", labels: { team: search }, plugin: { token: plugin-token-0123456789, poll-interval: 20s } }
    driver: { type: spark, url: "http://127.0.0.1:1", username: u, password: p, poll-interval: 5s }
    lake: { type: yarn, reach: proxy, list-interval: 5s, filter: { users: [etl], queues: [root.streams], tags: [prod] }, job-name: { tag: job } }
    k8s: { type: kubernetes, namespaces: [flink], operator: false, selector: app=flink, url-pattern: "http://127.0.0.1:1/{namespace}/{name}" }
  jobs:
    streams:
      match: { sources: [lake], job: "stream-.*", type: streaming, users: [etl], queues: [streams], tags: [prod], labels: { env: prod } }
      labels: { team: streams }
      runbook: https://wiki.example.com/streams
  expected:
    indexer: { source: search, job: indexer, after: 10m }
  diagnosis:
    patterns:
      index: { signs: ["index * is closed"], regex: "shard [0-9]+", thrown-in: [com.example.search], with: [Indexer], unless: [retrying],
               category: external-system, title: The index is closed, retry-helps: false, advice: Open the index. }
  recovery:
    indexer:
      match: { sources: [search], job: indexer, type: streaming, labels: { team: search } }
      mode: auto
      restore-from: ["file:/state"]
      attempts: 5
      within: 2h
      back-off: 1m
      at-once: 2
      timeout: 10m
      flink-jar: { name: indexer.jar, entry-class: com.example.Indexer, args: [--name, "{job}"], parallelism: 4, username: u, password: p }
    ranker:
      match: { sources: [search], job: ranker }
      restore-from: ["file:/state"]
      flink-jar: { name: ranker.jar, bearer-token: abc }
    streams:
      match: { sources: [lake], users: [etl], queues: [streams], tags: [prod] }
      restore-from: ["hdfs://lake/checkpoints"]
      command: [flink, run, -d, -s, "{path}", /jobs/streams.jar]
  digests:
    search: { receivers: [chat], cron: "0 9 * * fri", zone: Europe/Berlin, period: 14d, labels: { team: search } }
  restore-points: { filesystems: ["file:/state"] }
  archives:
    refresh-interval: 30s
    retained-jobs: 1000
    retained-applications: 100
    retained-ttl: 36500d
    clean-expired-applications: false
    dirs:
      done: { uri: "file:/state/archives", source: east }
  grants:
    etl: { user: etl, file: "hdfs://lake/user/etl/.tidewatch/tokens", filesystems: ["hdfs://lake"], yarn-user: yarn }
  alerts:
    repeat-interval: 8h
    storm: { after: 20, within: 5m }
    heartbeat: { interval: 30s }
    rules:
      cluster-unreachable: { after: 2m }
      restart-loop: { count: 5, within: 20m }
      source-lag: { max-records: 1000000, max-delay: 30m, severity: critical }
      restored-from-old: { older-by: 1h }
      state-growing: { enabled: false }
    overrides:
      backfills:
        match: { job: "backfill-.*", type: batch, labels: { team: search } }
        rules: { backpressure: { enabled: false }, job-failed: { severity: info } }
    maintenance:
      weekly:
        match: { sources: [lake], job: "stream-.*", type: streaming, users: [etl], queues: [streams], tags: [prod], labels: { env: prod },
                 rules: [source-lag], severities: [warning] }
        cron: "0 2 * * sun"
        duration: 1h
        zone: Europe/Berlin
    receivers:
      chat: { type: slack, url: "http://127.0.0.1:1/", send-resolved: false, timeout: 5s,
              template: { title: "{{labels.team}}: {{summary}}", text: "{{#firing}}{{diagnosis.summary}}{{/firing}}" } }
    routes:
      streams: { receivers: [chat], match: { sources: [lake], queues: [streams], severities: [critical] } }
      lead: { receivers: [chat], match: { type: streaming, labels: { team: search }, categories: [memory] }, after: 15m, mentions: [here] }
  retention: { snapshots: 36500d, batches: 36500d, flow: 36500d, runs: 36500d, alerts: 36500d, deliveries: 36500d }
