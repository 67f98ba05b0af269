package io.tidewatch.settings;

import io.smallrye.config.ConfigMapping;
import io.smallrye.config.WithDefault;
import io.smallrye.config.WithName;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Everything under {@code tidewatch}. docs/settings.md describes each key. */
@ConfigMapping(prefix = "tidewatch")
public interface Settings {
    @WithDefault("1s")
    Duration pollInterval();

    /** Between two readings of a job's flow. */
    @WithDefault("60s")
    Duration metricsInterval();

    /** How long what has left the settings file stays in force, in case it comes back. */
    @WithDefault("1m")
    Duration keepRemoved();

    /** Where people reach the notification service, for the links in alerts. */
    Optional<HttpUrl> publicUrl();

    /** Whether {@code /q/metrics} has gauges for each job. */
    @WithDefault("true")
    boolean jobGauges();

    /** The keys of the labels that those gauges have. */
    Optional<List<String>> gaugeLabels();

    /** A value under a key that holds one of these is masked, as a password is. */
    Optional<List<String>> secretKeys();

    AccessSettings access();

    Topics topics();

    Map<String, HadoopSettings> hadoop();

    @WithName("s3")
    Map<String, S3Settings> s3();

    Map<String, SourceSettings> sources();

    /** Where several give a job the same label, or a runbook, the first by name counts. */
    Map<String, Jobs> jobs();

    Map<String, Broker> brokers();

    Map<String, GrantSettings> grants();

    RestorePoints restorePoints();

    ArchiveSettings archives();

    History history();

    AlertSettings alerts();

    DiagnosisSettings diagnosis();

    Map<String, ExpectedJob> expected();

    Map<String, RecoverySettings> recovery();

    Map<String, Digest> digests();

    Retention retention();

    /** What is said of the jobs that match. */
    interface Jobs {
        AlertSettings.JobMatch match();

        Map<String, String> labels();

        /** Text, since an {@link HttpUrl} drops the anchor. */
        Optional<String> runbook();

        /** Of a Spark query that does not tell it. {query} stands for the query's name. */
        Optional<Location> checkpointLocation();
    }

    /** A Kafka cluster that the matching jobs read or write. */
    interface Broker {
        List<String> servers();

        AlertSettings.JobMatch match();

        /** For Kafka's client. */
        Map<String, String> client();

        default Map<String, Object> clientProperties() {
            Map<String, Object> all = new HashMap<>(
                    Map.of("default.api.timeout.ms", "8000", "request.timeout.ms", "8000", "client.id", "tidewatch"));
            all.putAll(client());
            all.put("bootstrap.servers", String.join(",", servers()));
            // It would push the client's own metrics to the broker.
            all.put("enable.metrics.push", "false");
            return all;
        }
    }

    /** A report that is sent on a schedule. */
    interface Digest {
        List<String> receivers();

        @WithDefault("0 9 * * mon")
        Cron cron();

        @WithDefault("UTC")
        ZoneId zone();

        @WithDefault("7d")
        Duration period();

        /** It covers the jobs that have all of these. */
        Map<String, String> labels();
    }

    /** A job that must always run. {@code job} is its exact name. */
    interface ExpectedJob {
        String source();

        String job();

        /** Its YARN user, where other users have jobs of that name. */
        Optional<String> user();

        /** The same for Kubernetes. */
        Optional<String> namespace();

        @WithDefault("5m")
        Duration after();
    }

    interface Retention {
        @WithDefault("2d")
        Duration snapshots();

        @WithDefault("2d")
        Duration batches();

        @WithDefault("7d")
        Duration flow();

        @WithDefault("90d")
        Duration alerts();

        @WithDefault("30d")
        Duration deliveries();

        /** For ever, if empty. */
        Optional<Duration> runs();
    }

    interface RestorePoints {
        /** Where checkpoints may be looked for, besides the file systems of the Hadoop profiles. */
        Optional<List<Location>> filesystems();
    }

    interface History {
        @WithDefault("127.0.0.1")
        String address();

        @WithDefault("8082")
        int port();

        /** Where people reach it, for the dashboard's links. */
        Optional<HttpUrl> publicUrl();

        /** How often Flink's web UI asks again. */
        @WithDefault("10s")
        Duration refreshInterval();

        /** Where Flink's web UI links to for a JobManager's log, with {@code <jobid>} in it. */
        Optional<String> jobmanagerLogUrl();

        /** The same for a TaskManager's, with {@code <jobid>} and {@code <tmid>}. */
        Optional<String> taskmanagerLogUrl();
    }

    interface Topics {
        @WithDefault("tidewatch")
        String prefix();

        @WithDefault("12")
        int partitions();

        /** The broker's default, if empty. */
        Optional<Short> replicas();
    }
}
