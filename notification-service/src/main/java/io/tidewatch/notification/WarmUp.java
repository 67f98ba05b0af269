package io.tidewatch.notification;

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
import io.tidewatch.notification.delivery.receivers.TopicReceiver;
import io.tidewatch.notification.fleet.StampedEvent;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.intake.FollowUp;
import io.tidewatch.notification.intake.Intake;
import io.tidewatch.service.Outages;
import io.tidewatch.service.Publisher;
import io.tidewatch.service.Threads;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jboss.logging.Logger;
import org.jdbi.v3.core.Handle;

/** Takes a made-up failure as far as its message at the start, and rolls that back. The first real alert then loads little code. */
@Singleton
record WarmUp(
        Intake intake, AlertMessages messages, Database database, Publisher publisher, Outages outages, Clock clock) {
    /** No source can have this name, and no poller this shard. */
    private static final String NAME = "(warm-up)";

    private static final int SHARD = Integer.MIN_VALUE;

    void start(@Observes StartupEvent event) {
        Threads.start("warm-up", () -> {
            publisher.connect(Topic.CHECKS);
            try {
                outages.outlast(
                        "warm up",
                        () -> database.transaction(handle -> run(handle, intake, messages, clock.instant())));
            } catch (RuntimeException e) {
                Logger.getLogger(WarmUp.class).infof("The first alert may be slower: %s", Text.reason(e));
            }
        });
    }

    /** Returns the messages, as JSON. */
    static String run(Handle handle, Intake intake, AlertMessages messages, Instant now) {
        Cluster cluster = new Cluster(NAME, NAME, Cluster.FLINK, "");
        Snapshot checkpoint = new Snapshot(Snapshot.Kind.CHECKPOINT, 1, "file:/chk-1", now, false);
        JobReport failed = JobReport.of(NAME, NAME, JobState.FAILED, now, now)
                .withCause(Cause.of("java.io.IOException: none\n\tat org.example.Job.run(Job.java:1)", now))
                .withSnapshots(new Snapshots(checkpoint, null, null));
        UUID run = Run.idOf(NAME, failed);
        CheckAnswered check = CheckAnsweredBuilder.builder()
                .requestId(run)
                .runId(run)
                .snapshotRunId(run)
                .jobId(NAME)
                .runState(JobState.FAILED)
                .requestedAt(now)
                .checkedAt(now)
                .status(RestorePoint.Status.VERIFIED)
                .snapshot(checkpoint)
                .uses(List.of())
                .build();

        handle.savepoint("warm_up");
        JobChanged report = Json.read(Json.write(new JobChanged(cluster, failed, now, 0)), JobChanged.class);
        FollowUp fired = intake.applyPolls(handle, List.of(new StampedEvent(report, new Stamp(SHARD, 0, now, 0))), now);
        intake.applyChecks(handle, List.of(check), now);
        AlertHolds.release(handle, now);
        Map<UUID, Alert> rendered =
                messages.render(handle, List.copyOf(fired.firedAlerts()), Alert.State.FIRING, TopicReceiver.NAME);
        handle.rollbackToSavepoint("warm_up");
        return Json.write(rendered.values());
    }
}
