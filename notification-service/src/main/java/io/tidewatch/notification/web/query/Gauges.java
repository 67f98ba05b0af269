package io.tidewatch.notification.web.query;

import io.micrometer.prometheus.PrometheusMeterRegistry;
import io.prometheus.client.Collector;
import io.prometheus.client.GaugeMetricFamily;
import io.quarkus.runtime.StartupEvent;
import io.tidewatch.database.Database;
import io.tidewatch.database.Sql;
import io.tidewatch.events.JobLabels;
import io.tidewatch.events.Masking;
import io.tidewatch.service.CurrentSettings;
import io.tidewatch.settings.Settings;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.JdbiException;
import org.jdbi.v3.core.mapper.MapMapper;

/** Read from the database at each scrape, so every replica gives the same, and none costs anything between scrapes. */
@Singleton
final class Gauges extends Collector implements Collector.Describable {
    /** An ended job is shown only while an alert about it is open. "job" is Prometheus's own label. */
    private static final String JOBS = """
            SELECT job.source, job.scope, job.name AS job_name, job.labels, CAST(run.state = 'RUNNING' AS integer) AS running, run.restarts,
                floor(extract(epoch FROM (SELECT max(completed_at) FROM snapshot WHERE snapshot.run = run.id AND kind = 'CHECKPOINT'))) AS checkpoint
            FROM job JOIN run ON run.id = job.newest_run
            WHERE ended_at IS NULL OR run.id IN (SELECT unnest(runs) FROM alert WHERE resolved_at IS NULL)
            """;

    private static final String STATES =
            "SELECT newest_state AS state, count(*) FROM job WHERE newest_run IS NOT NULL GROUP BY 1";
    private static final String ALERTS =
            "SELECT rule, lower(severity) AS severity, count(*) FROM alert WHERE resolved_at IS NULL GROUP BY 1, 2";
    private static final String WAITING = """
            SELECT receiver, extract(epoch FROM CAST(? AS timestamptz) - min(coalesce(revived_at, created_at))) AS age
            FROM delivery WHERE state = 'PENDING' GROUP BY 1
            """;
    private static final String HEARTBEATS = """
            SELECT CAST(heartbeat AS json) ->> 'service' AS "of", extract(epoch FROM CAST(? AS timestamptz) - max(heard_at)) AS age
            FROM heartbeat GROUP BY 1
            """;

    /** Before the key of a job's label, which could be the name of a column. */
    private static final String LABEL = "label ";

    private final Database database;
    private final Clock clock;
    private final Supplier<Boolean> perJob;
    private final Supplier<List<String>> chosenLabels;

    Gauges(Database database, CurrentSettings settings, Clock clock) {
        this.database = database;
        this.clock = clock;
        this.perJob = settings.part(Settings::jobGauges);
        this.chosenLabels = settings.part(all -> all.gaugeLabels().orElse(List.of()));
    }

    void start(@Observes StartupEvent event, PrometheusMeterRegistry metrics) {
        metrics.getPrometheusRegistry().register(this);
    }

    /** Without this, registering would collect, and so wait for the database. */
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
            all.addAll(perJob.get() ? database.read(this::jobs) : List.of());
        } catch (JdbiException | Database.NotReadyException e) {
            up = false;
        }
        all.add(new GaugeMetricFamily("tidewatch_database_up", "Whether PostgreSQL answered this scrape", up ? 1 : 0));
        return all;
    }

    private List<MetricFamilySamples> totals(Handle handle) {
        var states = handle.select(STATES).mapToMap().list();
        var alerts = handle.select(ALERTS).mapToMap().list();
        var waiting = handle.select(WAITING, clock.instant()).mapToMap().list();
        var heartbeats = handle.select(HEARTBEATS, clock.instant()).mapToMap().list();
        return List.of(
                gauge("jobs", "Jobs, by the state of their newest run", states, "count", "state"),
                gauge("alerts_firing", "Open alerts", alerts, "count", "rule", "severity"),
                gauge("delivery_waiting_seconds", "Age of the oldest pending delivery", waiting, "age", "receiver"),
                gauge("heartbeat_age_seconds", "Age of a service's last heartbeat", heartbeats, "age", "of"));
    }

    private List<MetricFamilySamples> jobs(Handle handle) {
        List<String> chosen = chosenLabels.get();

        var jobs = handle.select(JOBS)
                .map((row, context) -> {
                    Map<String, Object> columns = new HashMap<>(new MapMapper().map(row, context));
                    Map<String, String> own = chosen.isEmpty() ? Map.of() : Sql.labels(row, "labels");
                    chosen.forEach(key -> columns.put(LABEL + key, own.getOrDefault(key, "")));
                    Stream.of("scope", "job_name")
                            .forEach(name ->
                                    columns.computeIfPresent(name, (unused, text) -> Masking.ofName(text.toString())));
                    return columns;
                })
                .list();
        String[] labels = Stream.concat(
                        Stream.of("source", "scope", "job_name"),
                        chosen.stream().map(LABEL::concat))
                .toArray(String[]::new);
        return List.of(
                gauge("job_running", "Whether its newest run is RUNNING", jobs, "running", labels),
                gauge("job_restarts", "The restarts of its newest run", jobs, "restarts", labels),
                gauge("job_checkpoint_timestamp_seconds", "Time of its last checkpoint", jobs, "checkpoint", labels));
    }

    /** {@code value} and {@code labels} name columns. A row with no value is left out. */
    private static MetricFamilySamples gauge(
            String name, String help, List<Map<String, Object>> rows, String value, String... labels) {
        GaugeMetricFamily gauge = new GaugeMetricFamily(
                "tidewatch_" + name,
                help,
                Stream.of(labels)
                        .map(column -> JobLabels.prometheusName(column.replace(LABEL, "")))
                        .toList());
        for (Map<String, Object> row : rows) {
            if (row.get(value) instanceof Number number) {
                gauge.addMetric(
                        Stream.of(labels).map(row::get).map(String::valueOf).toList(), number.doubleValue());
            }
        }
        return gauge;
    }
}
