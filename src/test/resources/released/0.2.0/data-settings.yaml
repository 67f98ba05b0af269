tidewatch:
  public-url: https://tidewatch.example.com
  history: { public-url: "https://history.example.com" }
  sources:
    east: { type: flink }
    west: { type: flink }
  archives:
    refresh-interval: 1s
    dirs:
      done: { source: east }
  alerts:
    repeat-interval: 36500d
    rules:
      cluster-unreachable: { enabled: false }
      monitor-blind: { enabled: false }
    overrides:
      west:
        match: { sources: [west] }
        rules:
          cluster-unreachable: { enabled: true, after: 5s }
    receivers:
      ops: { type: webhook }
      pager: { type: webhook }
    routes:
      all: { receivers: [ops] }
      payments: { receivers: [pager], match: { job: payments } }
  retention: { snapshots: 36500d, batches: 36500d, flow: 36500d, alerts: 36500d, deliveries: 36500d }
