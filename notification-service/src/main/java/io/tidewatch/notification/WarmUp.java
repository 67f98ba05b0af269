package io.tidewatch.notification;

import static java.util.Objects.requireNonNull;

import io.quarkus.runtime.StartupEvent;
import io.tidewatch.database.Database;
import io.tidewatch.events.Alert;
import io.tidewatch.events.Cause;
import io.tidewatch.events.CheckAnswered;
import io.tidewatch.events.CheckAnsweredBuilder;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.JobChanged;
import io.tidewatch.events.JobReport;
import io.tidewatch.events.JobState;
import io.tidewatch.events.Json;
import io.tidewatch.events.RestorePoint;
import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Snapshots;
import io.tidewatch.events.Stamp;
import io.tidewatch.events.Text;
import io.tidewatch.events.Topic;
import io.tidewatch.notification.alerting.messages.AlertMessages;
import io.tidewatch.notification.alerting.routing.AlertHolds;
import io.tidewatch.notification.delivery.receivers.OwnWebhook;
import io.tidewatch.notification.delivery.receivers.Receiver;
import io.tidewatch.notification.delivery.receivers.TopicReceiver;
import io.tidewatch.notification.fleet.StampedEvent;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.intake.FollowUp;
import io.tidewatch.notification.intake.Intake;
import io.tidewatch.service.CurrentSettings;
import io.tidewatch.service.Outages;
import io.tidewatch.service.Publisher;
import io.tidewatch.service.Threads;
import io.tidewatch.settings.FleetSize;
import io.vertx.mutiny.core.Vertx;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jboss.logging.Logger;
import org.jdbi.v3.core.Handle;

/**
 * Takes made-up failures as far as their messages at the start, and rolls that back. The first real alert then loads little
 * code. For a large fleet they are enough to have that code compiled too.
 */
@Singleton
record WarmUp(
        Intake intake,
        AlertMessages messages,
        AlertHolds holds,
        Database database,
        Publisher publisher,
        Vertx vertx,
        Outages outages,
        Clock clock) {
    /** No source can have this name, and no poller this shard. */
    private static final String NAME = "(warm-up)";

    private static final int SHARD = Integer.MIN_VALUE;

    /** The JVM compiles a method after 256 calls. They are spread out, so that the start's own work goes first. */
    private static final int ROUNDS = 30;

    private static final int FAILURES_IN_A_ROUND = 10;
    private static final Duration PAUSE = Duration.ofMillis(500);

    void start(@Observes StartupEvent event, CurrentSettings settings) {
        int rounds = settings.part(FleetSize::mayBeLarge).get() ? ROUNDS : 0;
        Threads.start("warm-up", () -> {
            publisher.connect(Topic.CHECKS);
            try (OwnWebhook webhook = OwnWebhook.open(vertx, clock)) {
                send(1, webhook.receiver());
                for (int round = 0; round < rounds; round++) {
                    Thread.sleep(PAUSE.toMillis());
                    send(FAILURES_IN_A_ROUND, webhook.receiver());
                }
            } catch (RuntimeException e) {
                Logger.getLogger(WarmUp.class).infof("The first alert may be slower: %s", Text.reason(e));
            }
        });
    }

    private void send(int failures, Receiver receiver) throws InterruptedException {
        Collection<Alert> alerts = outages.outlast(
                "warm up",
                () -> database.transactionByIndex(handle -> run(handle, intake, messages, failures, clock.instant())));
        // A real alert that got ready meanwhile was locked by that transaction.
        holds.sendWhatIsReady();
        for (Alert alert : alerts) {
            receiver.send(alert.id(), alert);
        }
    }

    static Collection<Alert> run(Handle handle, Intake intake, AlertMessages messages, int failures, Instant now) {
        List<JobChanged> reports = IntStream.range(0, failures)
                .mapToObj(number -> Json.read(Json.write(failure(NAME + number, now)), JobChanged.class))
                .toList();
        handle.savepoint("warm_up");
        FollowUp fired = intake.applyPolls(
                handle,
                IntStream.range(0, failures)
                        .mapToObj(number -> new StampedEvent(reports.get(number), new Stamp(SHARD, 0, now, number)))
                        .toList(),
                now);
        intake.applyChecks(
                handle,
                reports.stream()
                        .map(report -> Json.read(Json.write(checkOf(report, now)), CheckAnswered.class))
                        .toList(),
                now);
        AlertHolds.release(handle, now);
        Map<UUID, Alert> rendered =
                messages.render(handle, List.copyOf(fired.firedAlerts()), Alert.State.FIRING, TopicReceiver.NAME);
        handle.rollbackToSavepoint("warm_up");
        return rendered.values();
    }

    private static JobChanged failure(String name, Instant now) {
        Snapshot checkpoint = new Snapshot(Snapshot.Kind.CHECKPOINT, 1, "file:/chk-1", now, false);
        JobReport failed = JobReport.of(name, name, JobState.FAILED, now, now)
                .withCause(Cause.of("java.io.IOException: " + name + "\n\tat org.example.Job.run(Job.java:1)", now))
                .withSnapshots(new Snapshots(checkpoint, null, null));
        return new JobChanged(new Cluster(name, NAME, Cluster.FLINK, ""), failed, now, 0);
    }

    private static CheckAnswered checkOf(JobChanged report, Instant now) {
        UUID run = Run.idOf(report.key(), report.job());
        return CheckAnsweredBuilder.builder()
                .requestId(run)
                .runId(run)
                .snapshotRunId(run)
                .jobId(report.job().jobId())
                .runState(JobState.FAILED)
                .requestedAt(now)
                .checkedAt(now)
                .status(RestorePoint.Status.VERIFIED)
                .snapshot(requireNonNull(report.job().snapshots()).checkpoint())
                .uses(List.of())
                .build();
    }
}
