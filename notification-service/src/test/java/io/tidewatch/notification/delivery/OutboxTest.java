package io.tidewatch.notification.delivery;

import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.tidewatch.events.Alert;
import io.tidewatch.events.CheckAnswered;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.JobState;
import io.tidewatch.events.Json;
import io.tidewatch.events.RestorePoint;
import io.tidewatch.events.Snapshots;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import io.tidewatch.notification.alerting.routing.AlertHolds;
import io.tidewatch.notification.delivery.receivers.TopicReceiver;
import io.tidewatch.notification.restore.CheckStore;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class OutboxTest {
    private static final Duration LEASE = Duration.ofSeconds(20);

    private final Timeline timeline = new Timeline().at(10);

    @Test
    void aClaimThatIsNeverFinishedComesBackWithItsIdAndResolvedWaitsItsTurn() {
        timeline.report(Job.running("a", "orders", 0).failed("Boom")).at(11).report(Job.running("b", "orders", 11));
        List<Delivery> first = claim(14);
        assertThat(first).extracting(Delivery::alertState).containsExactly(Alert.State.FIRING);
        assertThat(claim(33)).isEmpty();
        assertThat(claim(34))
                .extracting(Delivery::id, Delivery::attempts)
                .containsExactly(tuple(first.get(0).id(), 2));

        timeline.jdbi.useHandle(handle -> new DeliveryStore(handle)
                .end(List.of(new AttemptResult(first.get(0), DeliveryStore.State.DELIVERED, "HTTP 200")), time(35)));
        assertThat(claim(35)).extracting(Delivery::alertState).containsExactly(Alert.State.RESOLVED);
    }

    @Test
    void aHeldAlertGoesOutAfterFourSecondsAtTheLatest() {
        timeline.report(Job.running("a", "orders", 0).failed(null));
        assertThat(claim(13)).isEmpty();
        assertThat(claim(14)).hasSize(1);
    }

    @Test
    void anAlertIsHeldUntilItHasBothItsCauseAndItsCheck() {
        Job job = Job.running("a", "orders", 0);
        timeline.report(job.failed(null));
        answerTheCheck(9);
        timeline.reportEnded(job.failed("Boom"), 10);
        assertThat(release()).as("that answer is from before the alert").isFalse();
        answerTheCheck(10);
        assertThat(release()).isTrue();
        assertThat(claim(11)).hasSize(1);
    }

    @Test
    void aCheckFromBeforeTheCheckpointsWereReadReleasesNoAlert() {
        Job job = Job.running("a", "orders", 0);
        timeline.report(job.failed(null));
        answerTheCheck(10, Snapshots.NONE);
        timeline.reportEnded(job.checkpoint(7, 8).failed("Boom"), 10);
        assertThat(release()).isFalse();
        answerTheCheck(
                11, Json.read(timeline.column("SELECT snapshots FROM run").get(0), Snapshots.class));
        assertThat(release()).isTrue();
    }

    private void answerTheCheck(int requested) {
        answerTheCheck(requested, null);
    }

    private void answerTheCheck(int requested, Snapshots reported) {
        UUID run = UUID.fromString(timeline.column("SELECT id FROM run").get(0));
        CheckAnswered answer = new CheckAnswered(
                UUID.randomUUID(),
                run,
                "a",
                JobState.FAILED,
                time(requested),
                RestorePoint.Status.NONE,
                null,
                run,
                false,
                "",
                List.of(),
                null,
                time(11),
                reported,
                false,
                false,
                null,
                null);
        timeline.jdbi.useHandle(handle -> new CheckStore(handle).add(List.of(answer)));
    }

    private List<UUID> alerts() {
        return timeline.column("SELECT id FROM alert").stream()
                .map(UUID::fromString)
                .toList();
    }

    private boolean release() {
        return timeline.jdbi.withHandle(handle -> AlertHolds.release(handle, time(11)));
    }

    @Test
    void deliveriesToARemovedReceiverAreKeptForADay() {
        timeline.report(Job.running("a", "orders", 0).failed("Boom"));
        timeline.jdbi.useHandle(handle -> {
            DeliveryStore store = new DeliveryStore(handle);
            assertThat(store.abandonUnless(Set.of("other", TopicReceiver.NAME), time(86_000)))
                    .isZero();
            assertThat(store.abandonUnless(Set.of("ops", TopicReceiver.NAME), time(87_000)))
                    .isZero();
            assertThat(store.abandonUnless(Set.of("other", TopicReceiver.NAME), time(87_000)))
                    .isOne();
        });
    }

    @ParameterizedTest
    @CsvSource({"1, 0, 1", "4, 0, 8", "5000, 0, 60", "1, 120, 120", "9, 2, 60", "1, 999999999999999, 86400"})
    void backsOffAndHeedsRetryAfter(int attempts, long retryAfter, int seconds) {
        assertThat(RetrySchedule.next(attempts, Duration.ofSeconds(retryAfter), time(0), 1))
                .isEqualTo(time(seconds));
    }

    @Test
    void aResentFiringIsFollowedByItsResolvedAgain() {
        timeline.report(Job.running("a", "orders", 0).failed("Boom")).at(11).report(Job.running("b", "orders", 11));
        Delivery firing = endNext(14, DeliveryStore.State.FAILED);
        endNext(15, DeliveryStore.State.DELIVERED);

        timeline.jdbi.useHandle(handle -> new DeliveryStore(handle).resend(firing.id(), time(200_000)));

        assertThat(endNext(200_000, DeliveryStore.State.DELIVERED))
                .extracting(Delivery::id, Delivery::waitingSince)
                .containsExactly(firing.id(), time(200_000));
        assertThat(endNext(200_001, DeliveryStore.State.DELIVERED).alertState()).isEqualTo(Alert.State.RESOLVED);
    }

    @Test
    void onlyAnOpenAlertIsRefreshed() {
        timeline.report(Job.running("a", "orders", 0).failed("Boom"));
        endNext(14, DeliveryStore.State.DELIVERED);
        timeline.jdbi.useHandle(handle -> new DeliveryStore(handle).refresh("ops", alerts(), time(15), time(75)));
        assertThat(endNext(75, DeliveryStore.State.DELIVERED).endedAt()).isNotNull();

        timeline.at(80).report(Job.running("b", "orders", 80));
        endNext(80, DeliveryStore.State.DELIVERED);
        timeline.jdbi.useHandle(handle -> new DeliveryStore(handle).refresh("ops", alerts(), time(100), time(160)));

        assertThat(claim(160)).isEmpty();
    }

    @Test
    void aPauseIsNeverShortened() {
        timeline.jdbi.useHandle(handle -> {
            DeliveryStore store = new DeliveryStore(handle);
            assertThat(store.maySend("chat", time(0))).isTrue();
            store.pause("chat", time(600));
            store.pause("chat", time(3));

            assertThat(List.of(store.maySend("chat", time(599)), store.maySend("chat", time(600))))
                    .containsExactly(false, true);
        });
    }

    @Test
    void aClaimIsTakenBackUnlessAnotherReplicaHasClaimedSince() {
        timeline.at(10).report(Timeline.Job.running("a", "orders", 0).failed("Boom"));
        Delivery first = claim(14).get(0);
        timeline.jdbi.useHandle(handle -> new DeliveryStore(handle).unclaim(first, time(15)));
        assertThat(claim(15)).extracting(Delivery::attempts).containsExactly(1);

        assertThat(claim(35)).extracting(Delivery::attempts).containsExactly(2);
        timeline.jdbi.useHandle(handle -> new DeliveryStore(handle).unclaim(first, time(36)));
        assertThat(claim(36)).isEmpty();
    }

    @Test
    void anAlertWaitsASecondLongerForEveryFiftyThatAreHeld() {
        timeline.replaceSettings("alerts.storm.after=1000").at(10);
        IntStream.range(0, 60)
                .forEach(n -> timeline.report(
                        Timeline.Job.running("j" + n, "job-" + n, 0).failed("Boom")));

        assertThat(
                        timeline.column(
                                "SELECT (due_at - created_at) || ' ' || count(*) FROM delivery WHERE receiver = 'ops' GROUP BY due_at - created_at ORDER BY 1"))
                .containsExactly("00:00:04 49", "00:00:05 11");
    }

    @Test
    void aQuietSourcesMessageIsClaimedBeforeAStormsAndEachSourceKeepsItsOrder() {
        timeline.replaceSettings("alerts.storm.after=1000");
        IntStream.range(0, 20)
                .forEach(
                        n -> timeline.report(Job.running("j" + n, "job-" + n, 0).failed("Boom")));
        claim(14);
        timeline.at(14)
                .on(new Cluster("west", "west", "flink", "http://jm"))
                .report(Job.running("w", "lone", 0).failed("Boom"));

        assertThat(claim(18))
                .extracting(
                        delivery -> timeline.column("SELECT summary FROM alert WHERE id = '" + delivery.alert() + "'")
                                .get(0))
                .startsWith("Job lone failed on west", "Job job-10 failed on east", "Job job-11 failed on east");
    }

    private Delivery endNext(int second, DeliveryStore.State state) {
        List<Delivery> due = claim(second);
        assertThat(due).hasSize(1);
        timeline.jdbi.useHandle(handle ->
                new DeliveryStore(handle).end(List.of(new AttemptResult(due.get(0), state, "")), time(second)));
        return due.get(0);
    }

    private List<Delivery> claim(int second) {
        return timeline.jdbi.inTransaction(
                handle -> new DeliveryStore(handle).claim("ops", 10, Set.of(), time(second), LEASE));
    }
}
