tidewatch:
  poll-interval: 2s
  metrics-interval: 2m
  public-url: https://tidewatch.example.com
  job-gauges: false
  topics: { partitions: 3, replicas: 1 }
  access:
    proxy: { user-header: X-User, groups-header: X-Groups, from: [192.0.2.0/24] }
    tokens:
      sample: { token: sample-token-0123456789, role: operator }
    operators: { groups: [sre], users: [on-call] }
    viewers: { groups: [staff] }
  history: { public-url: "https://history.example.com", refresh-interval: 20s }
  s3:
    store: { buckets: [state], endpoint: "http://127.0.0.1:1", region: eu-west-1, path-style: true, access-key: a, secret-key: b }
  sources:
    east: { type: flink, url: "http://127.0.0.1:1/flink", timeout: 5s, bearer-token: abc, job-name: { pattern: "(.*)-[0-9]{8}" } }
    driver: { type: spark, url: "http://127.0.0.1:1", username: u, password: p, poll-interval: 5s }
    lake: { type: yarn, reach: proxy, list-interval: 5s, filter: { users: [etl], queues: [root.streams], tags: [prod] }, job-name: { tag: job } }
    k8s: { type: kubernetes, namespaces: [flink], operator: false, selector: app=flink, url-pattern: "http://127.0.0.1:1/{namespace}/{name}" }
  restore-points: { filesystems: ["file:/state"] }
  archives:
    refresh-interval: 30s
    retained-jobs: 1000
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
      state-growing: { enabled: false }
    overrides:
      backfills:
        match: { job: "backfill-.*" }
        rules: { backpressure: { enabled: false } }
    receivers:
      chat: { type: slack, url: "http://127.0.0.1:1/", send-resolved: false, timeout: 5s }
    routes:
      streams: { receivers: [chat], match: { sources: [lake], queues: [streams], severities: [critical] } }
      rest: { receivers: [chat], fallback: true }
  retention: { snapshots: 36500d, batches: 36500d, alerts: 36500d, deliveries: 36500d }
