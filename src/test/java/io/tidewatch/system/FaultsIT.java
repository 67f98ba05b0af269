package io.tidewatch.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import io.tidewatch.events.CloudEvent;
import io.tidewatch.events.EventType;
import io.tidewatch.events.Heartbeat;
import io.tidewatch.events.Topic;
import io.tidewatch.stack.JavaProcess;
import io.tidewatch.stack.Server;
import io.tidewatch.system.rig.Hook;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.ScriptedCluster;
import io.tidewatch.system.rig.ScriptedJob;
import io.tidewatch.system.rig.Stores;
import io.tidewatch.system.rig.TopicProbe;
import io.tidewatch.system.rig.Wait;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Things break around Tidewatch while jobs fail. */
class FaultsIT {
    private static final String[] STATE = {"source", "cluster", "job", "run", "snapshot", "alert", "delivery"};

    private final List<ScriptedCluster> clusters =
            Stream.generate(ScriptedCluster::new).limit(5).toList();
    private Rig rig;

    enum Fault {
        POLLER_KILLED,
        NOTIFICATION_KILLED,
        KAFKA_STOPPED,
        POSTGRES_STOPPED
    }

    @BeforeEach
    void start() {
        rig = new Rig("faults").set("alerts.storm.after", "1000").set("alerts.receivers.ops.timeout", "5s");
        // So that a short outage does what one of minutes would: sends fail, and have to be made again.
        rig.setPlatform("mp.messaging.outgoing.events.delivery.timeout.ms", "4000")
                .setPlatform("mp.messaging.outgoing.events.request.timeout.ms", "3000")
                .setPlatform("mp.messaging.outgoing.events.max.block.ms", "200")
                // The client then lists its settings.
                .setPlatform("quarkus.log.category.\"org.apache.kafka.common.config\".level", "INFO");
        clusters.forEach(cluster -> rig.source("c" + clusters.indexOf(cluster), cluster.url()));
        rig.start();
    }

    @AfterEach
    void stop() {
        rig.close();
        clusters.forEach(ScriptedCluster::close);
    }

    @Test
    void unchangedJobsCostNoEventAndNoWrite() {
        // The first heartbeat can come before the clusters' settings are read, and has all rules evaluated.
        rig.settle();
        rig.settle();
        int idle = writesOverTwoHeartbeats();
        submit("steady");
        rig.settle();
        List<String> rows = rig.rows(STATE);
        int events = rig.topics.read(EventType.JOB_CHANGED).size();

        int busy = writesOverTwoHeartbeats();

        assertThat(rig.rows(STATE)).hasSizeGreaterThan(300).isEqualTo(rows);
        assertThat(rig.topics.read(EventType.JOB_CHANGED)).hasSize(events);
        // Three rows for each of twelve shards, and two for the archive service, whether there are no jobs or a
        // hundred.
        assertThat(List.of(idle, busy)).containsOnly(38);
    }

    private int writesOverTwoHeartbeats() {
        List<String> tables = rig.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'notification'");
        List<String> before = rig.rows(tables.toArray(String[]::new));
        rig.settle();
        rig.settle();
        return (int) rig.rows(tables.toArray(String[]::new)).stream()
                .filter(row -> !before.contains(row))
                .count();
    }

    /** The replays read the history that the faults have left in the topics. */
    @Test
    void faultsLoseNothingAndAReplayRepeatsNothing() throws Exception {
        for (Fault fault : Fault.values()) {
            assertThatCode(() -> aFaultAmidAHundredFailuresLosesNoneAndOpensNoneTwice(fault))
                    .as(fault.name())
                    .doesNotThrowAnyException();
        }
        theKafkaClientRetriesInOrder();
        anUnreadableRecordIsSetAsideAndTheNextIsConsumed();
        replayingTheTopicsChangesNoRowAndSendsNothing();
        aDatabaseThatWasEmptiedIsFilledAgainFromKafka();
        aJobsTopicThatWasMadeAgainIsReadFromItsStart();
    }

    private void aFaultAmidAHundredFailuresLosesNoneAndOpensNoneTwice(Fault fault) throws InterruptedException {
        List<ScriptedJob> jobs = submit(fault.name());
        Server victim = switch (fault) {
            case POLLER_KILLED -> rig.poller;
            case NOTIFICATION_KILLED -> rig.notification;
            case KAFKA_STOPPED -> rig.stores.kafka();
            case POSTGRES_STOPPED -> rig.stores.postgres();
        };

        fail(jobs.subList(0, 40));
        if (fault == Fault.POLLER_KILLED || fault == Fault.NOTIFICATION_KILLED) {
            ((JavaProcess) victim).kill();
        } else {
            victim.close();
        }
        fail(jobs.subList(40, 80));
        switch (fault) {
            case KAFKA_STOPPED ->
                Wait.until(() ->
                        assertThat(rig.poller.hasLogged("Cannot send to Kafka")).isTrue());
            case POSTGRES_STOPPED ->
                assertThat(rig.api.request("/api/v1/runs").statusCode()).isEqualTo(503);
            default -> {}
        }
        Stores.start(victim);
        fail(jobs.subList(80, 100));

        Wait.until(
                () -> assertThat(jobs).allMatch(job -> !rig.hook.about(job.id).isEmpty()));
        rig.settle();
        for (ScriptedJob job : jobs) {
            Wait.until(() -> assertThat(rig.hook.withUpdatesAbout(job.id))
                    .last()
                    .matches(last -> last.alert().path("cause").asText().endsWith(job.name), "has the cause"));
            Hook.assertOneMessageAndItsUpdates(rig.hook.withUpdatesAbout(job.id));
        }
        assertThat(rig.api.request("/q/health/live").statusCode()).isEqualTo(200);
        List<String> failed = rig.sql("SELECT engine_job_id FROM notification.run WHERE state = 'FAILED'");
        assertThat(rig.api.list("alerts?limit=1000"))
                .extracting(alert -> alert.at("/job/jobId").asText())
                .containsExactlyInAnyOrderElementsOf(failed);
        Wait.until(() -> assertThat(rig.topics.read(Topic.ALERTS).stream()
                        .filter(record -> !record.value().contains("\"update\":true"))
                        .map(record -> TopicProbe.header(record, "ce_id"))
                        .distinct())
                .hasSameSizeAs(failed));
    }

    private void anUnreadableRecordIsSetAsideAndTheNextIsConsumed() {
        Map<String, String> stamped = CloudEvent.of(
                        new Heartbeat("x", List.of(), Instant.now(), null), "test", UUID.randomUUID(), null)
                .headers();
        for (int partition = 0; partition < 12; partition++) {
            rig.topics.send(Topic.JOBS, partition, "not json", partition % 2 == 0 ? Map.of() : stamped);
        }
        rig.topics.send(Topic.JOBS, 0, "{}", Map.of("ce_type", "io.tidewatch.moon.risen"));
        rig.topics.send(Topic.CLUSTERS, 0, "not json", Map.of("ce_type", "io.tidewatch.cluster.discovered"));
        // Readable, but refused by the database.
        rig.sql("ALTER TABLE notification.job ADD CHECK (name <> 'refused')");
        clusters.get(0).submit("refused");
        // Neither an outage nor bad data, as a bug would be.
        rig.sql("CREATE FUNCTION bug() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE 'a bug'; END $$");
        rig.sql(
                "CREATE TRIGGER bug BEFORE INSERT ON notification.job FOR EACH ROW WHEN (NEW.name = 'refused by a bug') EXECUTE FUNCTION bug()");
        clusters.get(0).submit("refused by a bug");
        clusters.get(0).submit("after").fail("Boom");

        rig.hook.await("after", "job-failed firing");
        Wait.until(() -> assertThat(rig.topics.read(Topic.DEAD_LETTERS))
                .hasSize(15)
                .allMatch(letter ->
                        letter.value().equals("not json") || letter.value().contains("refused"))
                .allMatch(letter ->
                        !TopicProbe.header(letter, "dead-letter-reason").isBlank()));
    }

    private void replayingTheTopicsChangesNoRowAndSendsNothing() throws Exception {
        rig.poller.close();
        rig.archive.close();
        int records = rig.topics.read(Topic.JOBS).size()
                + rig.topics.read(Topic.RESTORE_POINTS).size();
        Wait.until(() -> assertThat(rig.sql("SELECT sum(last_offset + 1) FROM notification.position"))
                .containsExactly("" + records));
        Wait.until(() -> assertThat(rig.sql("SELECT id FROM notification.delivery WHERE state = 'PENDING'"))
                .isEmpty());
        rig.notification.close();
        String[] tables = rig.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'notification'")
                .toArray(String[]::new);
        List<String> rows = rig.rows(tables);
        List<Integer> sent = sent();

        try (Admin admin = rig.topics.admin()) {
            List<String> group = Stream.of("jobs", "restore-points")
                    .map(topic -> rig.topics.prefix() + ".notification." + topic)
                    .toList();
            Wait.until(
                    () -> assertThat(admin.deleteConsumerGroups(group).all()).succeedsWithin(Duration.ofSeconds(10)));
        }
        Stores.start(rig.notification);

        Wait.until(() ->
                assertThat(rig.api.metric("tidewatch_records_consumed_total")).isEqualTo(records));
        assertThat(rig.rows(tables)).isEqualTo(rows);
        assertThat(sent()).isEqualTo(sent);
    }

    private void aDatabaseThatWasEmptiedIsFilledAgainFromKafka() {
        String failures = "SELECT id FROM notification.alert WHERE rule = 'job-failed' ORDER BY id";
        List<String> before = rig.sql(failures);
        rig.stop();
        rig.sql("DROP SCHEMA notification CASCADE");
        Stores.start(rig.notification);
        Wait.until(() -> assertThat(rig.sql(failures)).isNotEmpty().isEqualTo(before));
    }

    private void theKafkaClientRetriesInOrder() {
        assertThat(List.of("enable.idempotence = true", "retries = " + Integer.MAX_VALUE))
                .allMatch(rig.poller::hasLogged);
    }

    private void aJobsTopicThatWasMadeAgainIsReadFromItsStart() throws Exception {
        rig.stop();
        try (Admin admin = rig.topics.admin()) {
            admin.deleteTopics(List.of(Topic.JOBS.named(rig.topics.prefix())))
                    .all()
                    .get();
        }
        clusters.get(1).submit("anew").fail("Boom");
        rig.start();
        rig.hook.await("anew", "job-failed firing");
    }

    private List<Integer> sent() {
        return List.of(
                rig.hook.requests().size(),
                rig.topics.read(Topic.ALERTS).size(),
                rig.topics.read(Topic.CHECKS).size(),
                rig.topics.read(Topic.DEAD_LETTERS).size());
    }

    private List<ScriptedJob> submit(String prefix) {
        List<ScriptedJob> jobs = IntStream.range(0, 100)
                .mapToObj(n -> clusters.get(n % clusters.size()).submit(prefix + n))
                .toList();
        Wait.until(() -> assertThat(
                        rig.sql("SELECT id FROM notification.run WHERE snapshots IS NOT NULL AND starts_with(name, '"
                                + prefix + "')"))
                .hasSize(100));
        return jobs;
    }

    private static void fail(List<ScriptedJob> jobs) throws InterruptedException {
        for (ScriptedJob job : jobs) {
            job.fail(job.name);
            Thread.sleep(50);
        }
    }
}
