package io.tidewatch.notification;

import static io.tidewatch.notification.Timeline.time;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Cause;
import io.tidewatch.events.Ids;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.AlertStore;
import io.tidewatch.notification.alerting.Labels;
import io.tidewatch.notification.fleet.clusters.ClusterState;
import io.tidewatch.notification.fleet.clusters.ClusterStore;
import io.tidewatch.notification.fleet.history.FailureStore;
import io.tidewatch.notification.fleet.runs.Lifetime;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.fleet.runs.RunStore;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows as 0.1.0 and 0.2.0 wrote them, of the kinds that the recorded releases lack. */
class MigrationTest {
    private static final String SCHEMA = "earlier";
    private static final UUID JOB = Ids.of("job");
    private static final UUID RUN = Ids.of("live");
    private static final UUID SILENCE = Ids.of("silence");
    private static final String DELETED = "Its cluster was deleted from Kubernetes.";
    private static final String MAY_HAVE_FAILED = "Its cluster ended without an outcome. It may have failed, since ";
    private static final String HEALTH = """
        {"restarts": {"seen": 0, "count": 0, "times": []}, "idleMs": 0, "sizes": [], "strain": {"pressure": [], "peak": 5,
         "behindSince": "2026-03-01T12:00:00Z", "last": {"at": "2026-03-01T12:00:00Z", "backpressure": 0, "pendingRecords": 5}}}
        """;

    private static Handle database;

    @BeforeAll
    static void upgrade() {
        try (Handle first = TestDatabase.migrated(SCHEMA, "6")) {
            first.execute("""
        INSERT INTO cluster (id, source, engine, address, shard, removed, ending)
        VALUES ('east', 'east', 'flink', 'http://jm', 0, false, jsonb_build_object('outcome', 'UNKNOWN', 'diagnostics', ?, 'at', '2026-03-01T12:00:00Z'))
        """, DELETED);
            first.execute("INSERT INTO job (id, source, name) VALUES (?, 'east', 'orders')", JOB);
            addRun(first, "failed first", "FAILED", 0, "Boom 1");
            addRun(first, "failed again", "FAILED", 20, "Boom 2");
            addRun(
                    first,
                    "stopped",
                    "LOST",
                    40,
                    "It was healthy until its cluster ended without an outcome. It was probably stopped.");
            addRun(first, "deleted", "LOST", 60, DELETED);
            addRun(first, "unsteady", "LOST", 80, MAY_HAVE_FAILED + "it was not running steadily.");
            addRun(
                    first,
                    "silent",
                    "LOST",
                    100,
                    MAY_HAVE_FAILED + "it had not answered for over a minute: Connection refused");
            addRun(first, "restarting", "LOST", 120, MAY_HAVE_FAILED + "it was not running steadily: Boom");
            addRun(first, "live", "RUNNING", 140, null);
            first.execute("UPDATE run SET ended_at = NULL, health = CAST(? AS jsonb) WHERE id = ?", HEALTH, RUN);
        }
        try (Handle second = TestDatabase.migrated(SCHEMA, "15")) {
            addAlert(second, "job-failed", null, "storm east");
            UUID muted = addAlert(second, "job-failed", "east", RUN.toString());
            String reason = "silence " + SILENCE + ": a deploy";
            second.execute("UPDATE alert SET muted = ? WHERE id = ?", reason, muted);
            second.execute(
                    "INSERT INTO alert_event (alert, at, kind, detail) SELECT ?, now(), unnest('{muted,commented}'::text[]), ?",
                    muted,
                    reason);
        }
        database = TestDatabase.migrated(SCHEMA, "latest");
    }

    @AfterAll
    static void disconnect() {
        database.close();
    }

    private static void addRun(Handle handle, String name, String state, int start, String cause) {
        handle.createUpdate("""
        INSERT INTO run (id, job, cluster, engine_job_id, name, state, progress, restarts, started_at, reported_start, ended_at, cause,
            provisional, first_seen_at, last_seen_at, ran, owes_alert)
        VALUES (:id, :job, 'east', :name, 'orders', :state, 0, 0, :start, :start, :end, :cause, false, :start, :start, true, false)
        """)
                .bind("id", Ids.of(name))
                .bind("job", JOB)
                .bind("name", name)
                .bind("state", state)
                .bind("start", time(start))
                .bind("end", time(start + 10))
                .bindByType("cause", cause == null ? null : Cause.of(cause, null), Cause.class)
                .execute();
    }

    private static UUID addAlert(Handle handle, String rule, String cluster, String subject) {
        UUID id = Ids.of(subject);
        handle.execute(
                "INSERT INTO alert (id, rule, severity, cluster, subject, summary, runs, started_at, labels) VALUES (?, ?, 'CRITICAL', ?, ?, '', ARRAY[?], now(), ?)",
                id,
                rule,
                cluster,
                subject,
                RUN,
                Labels.NONE);
        return id;
    }

    private static Run run(String name) {
        return new RunStore(database).byId(Ids.of(name)).orElseThrow();
    }

    private static AlertRecord alert(String subject) {
        return new AlertStore(database).byId(List.of(Ids.of(subject))).get(0);
    }

    @Test
    void theEnginesTimesCountAsOurs() {
        assertThat(run("failed again").lifetime()).isEqualTo(new Lifetime(time(20), time(30), false));
        assertThat(run("live").lifetime()).isEqualTo(new Lifetime(time(140), null, false));
    }

    @Test
    void aLiveRunStartsItsHistoriesOfFlowAndBacklogEmpty() {
        assertThat(run("live").health().flowHistory().hasRead()).isFalse();
        assertThat(run("live").health().loadHistory().backlog().points()).isEmpty();
        assertThat(run("live").health().loadHistory().peak()).isEqualTo(5);
    }

    @Test
    void eachEarlierFailureCountsOnce() {
        assertThat(new FailureStore(database).timesBefore(run("failed first"))).isZero();
        assertThat(new FailureStore(database).timesBefore(run("failed again"))).isOne();
    }

    @ParameterizedTest
    @CsvSource({
        "stopped, true, false",
        "deleted, false, false",
        "unsteady, false, false",
        "silent, false, false",
        "restarting, false, true"
    })
    void aLostRunKeepsWhatWasInferredOfIt(String name, boolean probablyStopped, boolean hasAFailure) {
        assertThat(run(name).endedWhileHealthy()).isEqualTo(probablyStopped);
        assertThat(run(name).failure().isPresent()).isEqualTo(hasAFailure);
    }

    @Test
    void aDeletedClusterHasVanished() {
        ClusterState cluster = new ClusterStore(database).of(run("deleted"));

        assertThat(cluster.ending().vanished()).isTrue();
        assertThat(cluster.reachability().outages()).isEmpty();
    }

    @Test
    void aStormAndASilenceAreKnownButNotFromAComment() {
        assertThat(alert("storm east").isStorm()).isTrue();
        assertThat(alert(RUN.toString()).isStorm()).isFalse();
        assertThat(alert(RUN.toString()).silence()).isEqualTo(SILENCE);
        assertThat(database.select("SELECT kind FROM alert_event WHERE silence = ?", SILENCE)
                        .mapTo(String.class)
                        .list())
                .containsExactly("muted");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        source-lag          | east | RUN@2026-03-01T12:00:00Z            | 2026-03-01T12:00:00Z
        no-records          | east | RUN@2026-03-01T12:01:00Z backlog    | 2026-03-01T12:01:00Z backlog;BACKLOG
        job-stopped         | east | JOB@RUN                             | RUN;JOB
        job-lost            | east | RUN@2026-03-01T12:02:00Z            | ''
        cluster-unreachable | east | east@flapping since 2026-03-01      | FLAPPING
        jobmanager-failing  | east | east@crashes@2026-03-01T12:00:00Z   | CRASH_LOOP
        token-expiring      |      | grant etl                           | etl
        monitor-blind       |      | archive-service, poller-service     | archive-service;poller-service
        monitor-blind       |      | source lake                         | source lake
        """)
    void anAlertThatAnOldReplicaOpensGetsItsFacts(String rule, String cluster, String subject, String facts) {
        addAlert(database, rule, cluster, withIds(subject));

        AlertRecord alert = alert(withIds(subject));
        Stream<Object> single = Stream.of(alert.episode(), alert.variant(), alert.job(), alert.grantName());
        assertThat(Stream.concat(single, alert.blindSpots().stream())
                        .map(fact -> Objects.toString(fact, ""))
                        .filter(fact -> !fact.isEmpty())
                        .collect(joining(";")))
                .isEqualTo(withIds(facts));
    }

    private static String withIds(String text) {
        return text.replace("RUN", RUN.toString()).replace("JOB", JOB.toString());
    }
}
