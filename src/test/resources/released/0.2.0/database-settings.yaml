tidewatch:
  poll-interval: 1s
  metrics-interval: 5s
  public-url: https://tidewatch.example.com
  history: { public-url: "https://history.example.com" }
  topics: { partitions: 3 }
  sources:
    east: { type: flink, url: "http://east.invalid", labels: { env: prod } }
    west: { type: flink, url: "http://west.invalid", labels: { env: test } }
    apps: { type: kubernetes, namespaces: [flink], operator: false }
    forbidden: { type: kubernetes, namespaces: [secret], operator: false }
  archives:
    refresh-interval: 1s
    dirs:
      done: { uri: "file:/srv/tidewatch-sample/archives", source: east }
  jobs:
    payments: { match: { job: "payments|refunds" }, labels: { team: payments }, runbook: "https://wiki.example.com/payments" }
  diagnosis:
    patterns:
      payments-db: { signs: [payments-db], category: external-system, title: The payments database is down, retry-helps: true, advice: Ask its team. }
  recovery:
    auto:
      match: { job: "orders|invoices|ledger|backfill|nightly|changelog" }
      mode: auto
      restore-from: [/srv/tidewatch-sample/checkpoints]
      webhook: { url: "http://platform.invalid", secret: c2FtcGxlLXNlY3JldC1vZi10aGUtcGxhdGZvcm0= }
    ask:
      match: { labels: { team: payments } }
      restore-from: [/srv/tidewatch-sample/checkpoints]
      webhook: { url: "http://platform.invalid", secret: c2FtcGxlLXNlY3JldC1vZi10aGUtcGxhdGZvcm0= }
    dry-run:
      match: { job: preview }
      mode: dry-run
      restore-from: [/srv/tidewatch-sample/checkpoints]
      webhook: { url: "http://platform.invalid", secret: c2FtcGxlLXNlY3JldC1vZi10aGUtcGxhdGZvcm0= }
  alerts:
    repeat-interval: 36500d
    storm: { after: 2, within: 30s }
    rules:
      job-killed: { after: 1s }
      job-lost: { after: 1s }
      cluster-unreachable: { after: 45s }
      monitor-blind: { after: 60s }
      checkpoints-stalled: { enabled: false }
    overrides:
      reports:
        match: { sources: [west] }
        rules: { job-failed: { severity: warning } }
    maintenance:
      always: { match: { job: nightly }, cron: "0 * * * *", duration: 2h }
    routes:
      payments: { receivers: [ops], match: { labels: { team: payments }, categories: [external-system] } }
      rest: { receivers: [ops], fallback: true }
  retention: { snapshots: 36500d, batches: 36500d, flow: 36500d, alerts: 36500d, deliveries: 36500d }
