package io.tidewatch.notification.recovery;

import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.CheckAnswered;
import io.tidewatch.events.KafkaData;
import io.tidewatch.events.RecoveryOrdered;
import io.tidewatch.events.RecoveryReported;
import io.tidewatch.events.RecoveryReported.Outcome;
import io.tidewatch.events.RestorePoint;
import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Snapshots;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.fleet.runs.RunStore;
import io.tidewatch.notification.intake.FollowUp;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;

/** A timeline with a policy, in which the test plays the archive service and the recovery service. */
abstract class RecoveryFixture {
    static final String REFUSED = "java.net.ConnectException: Connection refused";
    static final String ROOT = "hdfs://lake/checkpoints";
    static final String PATH = ROOT + "/1/chk-7";
    static final Job ORDERS = checkpointed(Job.running("1", "orders", 0), PATH);

    List<RecoveryOrdered> orders;
    Timeline timeline;
    int second;
    /** Of the checks that follow. */
    KafkaData data;

    @BeforeEach
    void start() {
        start("auto");
    }

    void start(String mode, String... more) {
        timeline = new Timeline(Stream.concat(
                        Stream.of(
                                        "match.job=orders.*",
                                        "mode=" + mode,
                                        "restore-from=" + ROOT,
                                        "attempts=2",
                                        "command[0]=flink",
                                        "command[1]=-s",
                                        "command[2]={path}",
                                        "command[3]=--password",
                                        "command[4]=hunter2")
                                .map(key -> "recovery.orders." + key),
                        Stream.of(more))
                .toArray(String[]::new));
        orders = timeline.orders;
        timeline.live();
        at(5);
    }

    static Job checkpointed(Job job, String path) {
        return job.with(new Snapshots(
                new Snapshot(Snapshot.Kind.CHECKPOINT, 7, path, time(job.start() + 1), false),
                null,
                job.snapshots().restored()));
    }

    static Job restored(String id, int start, String path) {
        return restored(id, "orders", start, path);
    }

    static Job restored(String id, String name, int start, String path) {
        return Job.running(id, name, start)
                .with(new Snapshots(null, null, new Snapshot(Snapshot.Kind.CHECKPOINT, 7, path, time(start), false)));
    }

    /** With a poller's heartbeat, and the scheduler's round. */
    Timeline at(int next) {
        second = next;
        timeline.at(next).heartbeat();
        return tick();
    }

    Timeline tick() {
        Effects effects = timeline.jdbi.inTransaction(handle -> timeline.recoveries.advanceDue(handle, time(second)));
        return timeline.follow(FollowUp.NONE.and(effects));
    }

    Run run(String jobId) {
        return timeline.jdbi.withHandle(
                handle -> new RunStore(handle).candidates(jobId, null).get(0));
    }

    void check(String jobId, RestorePoint.Status status, String path, boolean older) {
        check(run(jobId), status, path, older, second);
    }

    void check(Run run, RestorePoint.Status status, String path, boolean older, int askedAt) {
        Snapshot snapshot = new Snapshot(Snapshot.Kind.CHECKPOINT, 7, path, time(1), false);
        CheckAnswered answer = new CheckAnswered(
                UUID.randomUUID(),
                run.id(),
                run.report().jobId(),
                run.state(),
                time(askedAt),
                status,
                snapshot,
                run.id(),
                older,
                null,
                List.of(),
                null,
                time(second),
                null,
                false,
                false,
                null,
                data);
        timeline.follow(timeline.jdbi.inTransaction(
                handle -> timeline.intake.applyChecks(handle, List.of(answer), time(second))));
    }

    void failAndVerify(Job job, String path) {
        failAndVerify(job, path, REFUSED);
    }

    void failAndVerify(Job job, String path, String cause) {
        timeline.report(job).report(job.failed(cause));
        check(job.id(), RestorePoint.Status.VERIFIED, path, false);
    }

    void report(Outcome outcome, String detail) {
        RecoveryReported report =
                new RecoveryReported(orders.get(orders.size() - 1).id(), outcome, detail, time(second));
        timeline.follow(timeline.jdbi.inTransaction(
                handle -> timeline.intake.applyRecoveryReports(handle, List.of(report), time(second))));
    }

    Recoveries.Answer ask(String jobId) {
        Recoveries.Answer answer = timeline.jdbi.inTransaction(
                handle -> timeline.recoveries.request(handle, run(jobId).id(), null, "on-call", time(second)));
        orders.addAll(answer.effects().orders());
        return answer;
    }

    List<String> recoveries() {
        return timeline.column("SELECT step || ': ' || reason FROM recovery ORDER BY created_at");
    }

    void assertRefused(String words) {
        assertThat(recoveries()).last().asString().startsWith("REFUSED").contains(words);
        assertThat(orders).isEmpty();
    }

    void assertAsks(String words) {
        assertThat(recoveries()).last().asString().startsWith("PROPOSED").contains(words, "press Recover");
        assertThat(orders).isEmpty();
    }
}
