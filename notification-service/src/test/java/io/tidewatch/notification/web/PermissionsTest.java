package io.tidewatch.notification.web;

import static io.tidewatch.notification.Timeline.Job.running;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.access.Caller;
import io.tidewatch.events.JobChanged;
import io.tidewatch.notification.TestDatabase;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.settings.AccessSettings;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import org.junit.jupiter.api.Test;

class PermissionsTest {
    private static final Caller ANA =
            new Caller("ana", AccessSettings.Role.OPERATOR, List.of(Map.of("team", "payments")));

    private final Timeline timeline =
            new Timeline("alerts.storm.after=1", "jobs.pay.match.job=pay-.*", "jobs.pay.labels.team=payments");
    private final Permissions permissions =
            new Permissions(null, timeline.dispatcher.policy(), null, Clock.systemUTC());

    @Test
    void anotherTeamsAlertThatJoinsAStormWhileTheActionWaitsForTheLockForbidsIt() {
        timeline.at(5)
                .report(running("1", "pay-1", 0).failed("Boom"))
                .report(running("2", "pay-2", 0).failed("Boom"));
        UUID storm = UUID.fromString(
                timeline.column("SELECT id FROM alert WHERE is_storm").get(0));
        assertThat(lock(storm).isStorm()).isTrue();
        var foreign = timeline.stamped(new JobChanged(
                Timeline.CLUSTER, running("3", "search", 0).failed("Boom").report(6), Timeline.time(6), 0));

        CompletableFuture<AlertRecord> action = timeline.jdbi.inTransaction(handle -> {
            timeline.intake.applyPolls(handle, List.of(foreign), Timeline.time(6));
            CompletableFuture<AlertRecord> waiting =
                    CompletableFuture.supplyAsync(() -> lock(storm), task -> new Thread(task).start());
            Instant limit = Instant.now().plus(Duration.ofMinutes(1));
            while (!waiting.isDone()
                    && !handle.select("SELECT EXISTS (SELECT FROM pg_locks WHERE NOT granted)")
                            .mapTo(Boolean.class)
                            .one()) {
                assertThat(Instant.now()).as("the action waits for the lock").isBefore(limit);
                handle.execute("SELECT pg_sleep(0.01)");
            }
            return waiting;
        });

        assertThat(action)
                .failsWithin(Duration.ofMinutes(1))
                .withThrowableOfType(ExecutionException.class)
                .withMessageContaining("ana may act only on jobs with");
    }

    private AlertRecord lock(UUID alert) {
        return TestDatabase.separateConnections().inTransaction(handle -> permissions.lockAlert(handle, ANA, alert));
    }
}
