package io.tidewatch.flink;

/** The reply to one of the routes under {@code /jobs/<id>}. */
public sealed interface JobDetail permits CheckpointSettings, Checkpoints, Failures, JobConfig, Plan, RestartMetric {}
