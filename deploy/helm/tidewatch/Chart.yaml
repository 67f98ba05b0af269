apiVersion: v2
name: tidewatch
description: Watches Flink and Spark Streaming jobs, and says what broke and what to restore from.
version: 0.1.0
appVersion: 0.1.0-SNAPSHOT
