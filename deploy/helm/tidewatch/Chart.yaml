apiVersion: v2
name: tidewatch
description: Monitors Flink and Spark Streaming jobs, and reports why a job failed and which checkpoint to restore.
version: 0.3.0
appVersion: 0.3.0-SNAPSHOT
