package io.tidewatch.notification.gauges;

import io.micrometer.prometheus.PrometheusMeterRegistry;
import io.prometheus.client.Collector;
import io.prometheus.client.GaugeMetricFamily;
import io.quarkus.runtime.StartupEvent;
import io.tidewatch.database.Database;
import io.tidewatch.settings.Settings;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.statement.Query;

/** Read from the database at each scrape, so every replica gives the same, and none costs anything between scrapes. */
@Singleton
final class Gauges extends Collector implements Collector.Describable {
    /** An ended job is shown for a day, so that a rule can see it end. */
    private static final String JOBS = """
            SELECT job.source, job.scope, job.name, run.state = 'RUNNING' AS running, run.restarts,
                run.snapshots #>> '{checkpoint,completedAt}' AS checkpoint_at
            FROM job JOIN run ON run.id = job.newest_run WHERE ended_at IS NULL OR ended_at > ?
            """;

    private final Database database;
    private final Clock clock;
    private final boolean perJob;

    Gauges(Database database, Settings settings, Clock clock) {
        this.database = database;
        this.clock = clock;
        this.perJob = settings.jobGauges();
    }

    void start(@Observes StartupEvent event, PrometheusMeterRegistry metrics) {
        metrics.getPrometheusRegistry().register(this);
    }

    /** Or registering would collect, and wait for the database. */
    @Override
    public List<MetricFamilySamples> describe() {
        return List.of();
    }

    @Override
    public List<MetricFamilySamples> collect() {
        List<MetricFamilySamples> all = new ArrayList<>();
        boolean up = true;
        try {
            all.addAll(database.read(this::totals));
            all.addAll(perJob ? database.read(this::jobs) : List.of());
        } catch (JdbiException | Database.NotReadyException e) {
            up = false;
        }
        all.add(new GaugeMetricFamily("tidewatch_database_up", "Whether PostgreSQL answered this scrape", up ? 1 : 0));
        return all;
    }

    private List<MetricFamilySamples> totals(Handle handle) {
        return List.of(
                gauge(
                        handle.select("SELECT newest_state, count(*) FROM job WHERE newest_run IS NOT NULL GROUP BY 1"),
                        "tidewatch_jobs",
                        "Jobs, by the state of their newest run",
                        "state"),
                gauge(
                        handle.select(
                                "SELECT rule, lower(severity), count(*) FROM alert WHERE resolved_at IS NULL GROUP BY 1, 2"),
                        "tidewatch_alerts_firing",
                        "Open alerts",
                        "rule",
                        "severity"),
                gauge(
                        handle.select(
                                "SELECT receiver, extract(epoch FROM CAST(? AS timestamptz) - min(coalesce(revived_at, created_at))) FROM delivery WHERE state = 'PENDING' GROUP BY 1",
                                clock.instant()),
                        "tidewatch_delivery_waiting_seconds",
                        "How long the oldest pending delivery has waited",
                        "receiver"),
                gauge(
                        handle.select(
                                "SELECT CAST(heartbeat AS json) ->> 'service', extract(epoch FROM CAST(? AS timestamptz) - max(heard_at)) FROM heartbeat GROUP BY 1",
                                clock.instant()),
                        "tidewatch_heartbeat_age_seconds",
                        "Since a service's last heartbeat arrived",
                        "of"));
    }

    /** The query gives the labels, and then the value. */
    private static MetricFamilySamples gauge(Query query, String name, String help, String... labels) {
        GaugeMetricFamily gauge = new GaugeMetricFamily(name, help, List.of(labels));
        query.map((row, context) -> gauge.addMetric(texts(row, labels.length), row.getDouble(labels.length + 1)))
                .list();
        return gauge;
    }

    private List<MetricFamilySamples> jobs(Handle handle) {
        // "job" is Prometheus's own label.
        List<String> labels = List.of("source", "scope", "job_name");
        var running = new GaugeMetricFamily("tidewatch_job_running", "Whether its newest run is RUNNING", labels);
        var restarts = new GaugeMetricFamily("tidewatch_job_restarts", "The restarts of its newest run", labels);
        var checkpoint = new GaugeMetricFamily(
                "tidewatch_job_checkpoint_timestamp_seconds", "When its last checkpoint completed", labels);
        handle.select(JOBS, clock.instant().minus(Duration.ofDays(1)))
                .map((row, context) -> {
                    List<String> job = texts(row, labels.size());
                    String checkpointAt = row.getString("checkpoint_at");
                    if (checkpointAt != null) {
                        checkpoint.addMetric(
                                job, (double) Instant.parse(checkpointAt).getEpochSecond());
                    }
                    restarts.addMetric(job, row.getInt("restarts"));
                    return running.addMetric(job, row.getBoolean("running") ? 1 : 0);
                })
                .list();
        return List.of(running, restarts, checkpoint);
    }

    private static List<String> texts(ResultSet row, int count) throws SQLException {
        List<String> texts = new ArrayList<>();
        for (int column = 1; column <= count; column++) {
            texts.add(row.getString(column));
        }
        return texts;
    }
}
