package io.tidewatch.notification.alerting.rules;

import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Heartbeat;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.alerting.AlertChanges;
import io.tidewatch.notification.alerting.AlertPolicy;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.fleet.clusters.ReceivedHeartbeat;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class MonitorBlindTest {
    private static final AlertPolicy POLICY = Timeline.policy();

    private static AlertChanges evaluate(
            List<ReceivedHeartbeat> heard, Instant listeningSince, List<AlertRecord> open, Instant now) {
        return new MonitorBlind().evaluate(heard, listeningSince, new GeneralContext(open, POLICY, now));
    }

    @Test
    void firesOnceWhenAServiceGoesQuietAndResolvesWhenItIsHeard() {
        assertThat(evaluateAt(10, 0, List.of(), 69).isEmpty()).isTrue();
        List<AlertRecord> open = evaluateAt(10, 0, List.of(), 70).fired();
        assertThat(open).extracting(AlertRecord::subject).containsExactly("poller-service");
        assertThat(evaluateAt(10, 0, open, 500).isEmpty()).isTrue();
        assertThat(evaluateAt(505, 0, open, 506).resolved()).isEqualTo(open);
    }

    @Test
    void ourOwnDowntimeNeitherFiresNorResolvesIt() {
        assertThat(evaluateAt(10, 1_000, List.of(), 1_059).isEmpty()).isTrue();
        List<AlertRecord> open = evaluateAt(10, 1_000, List.of(), 1_060).fired();
        assertThat(open).hasSize(1);
        assertThat(evaluateAt(10, 2_000, open, 2_001).isEmpty()).isTrue();
    }

    @Test
    void servicesThatFallSilentTogetherAreOneAlertAndALaterOneIsAnother() {
        List<AlertRecord> open =
                evaluate(both(10, 14), time(0), List.of(), time(70)).fired();
        assertThat(open).extracting(AlertRecord::subject).containsExactly("archive-service, poller-service");
        assertThat(evaluate(both(10, 14), time(0), open, time(80)).isEmpty()).isTrue();
        assertThat(evaluate(both(90, 14), time(0), open, time(91)).isEmpty()).isTrue();
        assertThat(evaluate(both(90, 92), time(0), open, time(93)).resolved()).isEqualTo(open);

        List<AlertRecord> first =
                evaluate(both(10, 69), time(0), List.of(), time(70)).fired();
        assertThat(evaluate(both(10, 69), time(0), first, time(129)).fired())
                .extracting(AlertRecord::subject)
                .containsExactly("archive-service");
    }

    @Test
    void aRetiredServiceHidesNoOtherAndExpiresAfterADay() {
        List<AlertRecord> open =
                evaluate(both(10, 14), time(0), List.of(), time(70)).fired();
        assertThat(evaluate(both(500, 14), time(0), open, time(560)).fired())
                .extracting(AlertRecord::subject)
                .containsExactly("poller-service");
        assertThat(evaluate(both(86_413, 14), time(0), open, time(86_413)).isEmpty())
                .isTrue();
        assertThat(evaluate(both(86_414, 14), time(0), open, time(86_414)))
                .isEqualTo(new AlertChanges(List.of(), open));
        assertThat(evaluate(both(10, 14), time(0), open, time(999_999)).isEmpty())
                .as("a poller is never retired")
                .isTrue();
    }

    @Test
    void theTokenServiceIsMissedOnlyWhereThereIsAGrant() {
        List<ReceivedHeartbeat> heard =
                List.of(new ReceivedHeartbeat(new Heartbeat(Heartbeat.TOKEN, List.of(), time(0), null), time(0)));
        AlertPolicy withGrant = new AlertPolicy(
                POLICY.settings(), POLICY.rules(), Set.of("etl"), POLICY.diagnoses(), POLICY.labels(), false);

        assertThat(evaluate(heard, time(0), List.of(), time(100)).fired()).isEmpty();
        assertThat(new MonitorBlind()
                        .evaluate(heard, time(0), new GeneralContext(List.of(), withGrant, time(100)))
                        .fired())
                .extracting(AlertRecord::subject)
                .containsExactly("token-service");
    }

    private static List<ReceivedHeartbeat> both(int poller, int archive) {
        return List.of(
                new ReceivedHeartbeat(new Heartbeat(Heartbeat.POLLER, List.of(), time(poller), null), time(poller)),
                new ReceivedHeartbeat(new Heartbeat(Heartbeat.ARCHIVE, List.of(), time(archive), null), time(archive)));
    }

    @Test
    void firesForWhatAServiceSaysItCannotRead() {
        List<Heartbeat.BlindSpot> spots =
                List.of(new Heartbeat.BlindSpot("archive directory done", time(0), "denied", null));
        IntFunction<List<ReceivedHeartbeat>> blind = second -> List.of(
                new ReceivedHeartbeat(new Heartbeat(Heartbeat.ARCHIVE, spots, time(second), null), time(second)));
        assertThat(evaluate(blind.apply(59), time(0), List.of(), time(63)).isEmpty())
                .isTrue();
        List<AlertRecord> open =
                evaluate(blind.apply(64), time(0), List.of(), time(64)).fired();
        assertThat(open).extracting(AlertRecord::cause).containsExactly("denied");
        assertThat(evaluateAt(70, 0, open, 70).resolved()).isEqualTo(open);
    }

    @Test
    void aNewPollerGoesOnWithTheTimeOfASourceThatCannotBeListed() {
        Timeline timeline = new Timeline();
        IntFunction<List<Heartbeat.BlindSpot>> since =
                second -> List.of(new Heartbeat.BlindSpot("source k8s", time(second), "denied", "k8s"));
        timeline.at(40).say(new Heartbeat(Heartbeat.POLLER, since.apply(0), time(40), null));

        timeline.at(50).newPoller().say(new Heartbeat(Heartbeat.POLLER, List.of(), time(50), null, List.of(), true));
        assertThat(timeline.column("SELECT heartbeat FROM heartbeat").toString())
                .contains("denied", time(0).toString());

        timeline.at(55).say(new Heartbeat(Heartbeat.POLLER, since.apply(52), time(55), null));
        assertThat(timeline.column("SELECT heartbeat FROM heartbeat").toString())
                .contains(time(0).toString())
                .doesNotContain(time(52).toString());

        timeline.at(300).newPoller().say(new Heartbeat(Heartbeat.POLLER, List.of(), time(300), null, List.of(), true));
        assertThat(timeline.column("SELECT heartbeat FROM heartbeat").toString())
                .as("after a long gap")
                .contains("denied")
                .doesNotContain(time(0).toString());

        timeline.at(305).heartbeat();
        assertThat(timeline.column("SELECT heartbeat FROM heartbeat").toString())
                .doesNotContain("denied");
    }

    private AlertChanges evaluateAt(int heard, int listeningSince, List<AlertRecord> open, int now) {
        Heartbeat heartbeat = new Heartbeat(Heartbeat.POLLER, List.of(), time(heard), null);
        return evaluate(List.of(new ReceivedHeartbeat(heartbeat, time(heard))), time(listeningSince), open, time(now));
    }
}
