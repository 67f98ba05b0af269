package io.tidewatch.notification.alerting.routing;

import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import java.util.List;
import org.junit.jupiter.api.Test;

class CategoryRoutesTest {
    private static final Job JOB = Job.running("a", "orders", 0);
    private static final String SLOTS =
            "org.apache.flink.runtime.jobmanager.scheduler.NoResourceAvailableException: Could not acquire the minimum required resources.";
    private static final String BUG = "java.lang.NullPointerException\n\tat com.example.Parse.map(Parse.java:7)";
    private static final String FIRING = "job-failed firing";
    private static final String RESOLVED = "job-failed resolved";

    private final Timeline timeline = new Timeline(
            Timeline.receiver("platform"),
            Timeline.receiver("owner"),
            "alerts.routes.platform.match.categories=resources,worker-lost",
            "alerts.routes.platform.receivers=platform",
            "alerts.routes.owner.match.categories=user-code",
            "alerts.routes.owner.receivers=owner",
            "alerts.routes.rest.fallback=true",
            "alerts.routes.rest.receivers=ops");

    private List<String> notified() {
        return timeline.column(
                "SELECT receiver FROM delivery WHERE alert_state = 'FIRING' AND receiver <> '(alerts topic)' ORDER BY number");
    }

    @Test
    void eachFailureReachesTheRouteOfItsCategory() {
        timeline.at(10)
                .report(JOB.failed(SLOTS))
                .report(Job.running("b", "b", 0).failed(BUG))
                .report(Job.running("c", "c", 0).failed("Boom"));
        timeline.at(20).review();

        assertThat(notified()).containsExactly("platform", "owner", "ops");
    }

    @Test
    void aCauseWithinTheHoldReachesOnlyItsTeamAndAtOnce() {
        timeline.at(10).report(JOB.failed(null)).at(12).review();
        assertThat(notified()).isEmpty();

        timeline.at(13).reportEnded(JOB.failed(SLOTS), 10);
        assertThat(notified()).containsExactly("platform");

        timeline.at(14).review().at(60).review().apply(timeline.said(), time(61));
        assertThat(notified()).containsExactly("platform");
        assertThat(timeline.column("SELECT kind FROM alert_event")).containsExactly("fired");
    }

    @Test
    void aCauseAfterTheHoldIsFirstUnknownAndThenReachesItsTeam() {
        timeline.at(10).report(JOB.failed(null)).at(14).review();
        assertThat(notified()).containsExactly("ops");

        timeline.at(30).reportEnded(JOB.failed(BUG), 10).deliver();
        assertThat(notified()).containsExactly("ops", "owner");

        timeline.at(5 * 3_600).review().report(Job.running("b", "orders", 5 * 3_600));
        assertThat(timeline.told("ops")).containsExactly(FIRING, RESOLVED);
        assertThat(timeline.told("owner")).containsExactly(FIRING, FIRING, RESOLVED);
    }

    @Test
    void anAlertThatResolvesBeforeItsCauseComesIsNotLost() {
        timeline.at(10).report(JOB.failed(null)).at(11).report(Job.running("b", "orders", 11));
        assertThat(timeline.firing()).isEmpty();

        timeline.at(12).reportEnded(JOB.failed(SLOTS), 10).at(20).review();

        assertThat(notified()).containsExactly("platform");
        assertThat(timeline.told("platform")).containsExactly(FIRING, RESOLVED);
    }

    @Test
    void norIsItLostIfTheCauseComesAfterTheHold() {
        timeline.at(10)
                .report(JOB.failed(null))
                .at(11)
                .report(Job.running("b", "orders", 11))
                .at(14)
                .review()
                .at(15)
                .review();
        assertThat(timeline.told("ops")).containsExactly(FIRING, RESOLVED);

        timeline.at(40).reportEnded(JOB.failed(BUG), 10);

        assertThat(notified()).containsExactly("ops", "owner");
        assertThat(timeline.told("owner")).containsExactly(FIRING, RESOLVED);
    }

    @Test
    void aReceiverOfEveryCategoryDoesNotWaitAndNoRouteIsMissedBeforeTheHoldEnds() {
        String[] byCategory = {
            Timeline.receiver("owner"),
            "alerts.routes.owner.match.categories=user-code",
            "alerts.routes.owner.receivers=owner"
        };
        timeline.replaceSettings(byCategory).at(10).report(JOB.failed(null));
        assertThat(timeline.column("SELECT kind FROM alert_event")).containsExactly("fired");
        timeline.at(14).review();
        assertThat(timeline.column("SELECT kind FROM alert_event ORDER BY number"))
                .containsExactly("fired", "unrouted");

        timeline.replaceSettings(String.join("\n", byCategory), "alerts.routes.all.receivers=ops");
        timeline.at(20).report(Job.running("b", "b", 0).failed(null));
        assertThat(notified()).containsExactly("ops");
    }

    @Test
    void anAlertThatIsNotAboutAFailureMatchesNoCategory() {
        timeline.replaceSettings(
                "alerts.routes.some.match.categories=unknown,external-system", "alerts.routes.some.receivers=ops");
        timeline.at(10).report(JOB).at(11).missed().at(100).heartbeat().at(110).review();

        assertThat(timeline.firing()).containsExactly("cluster-unreachable");
        assertThat(timeline.alerts().get(0).diagnosis()).isNull();
        assertThat(notified()).isEmpty();
    }

    @Test
    void aWrongCategoryIsRefusedWithTheRightOnes() {
        assertThatThrownBy(() -> timeline.replaceSettings(
                        "alerts.routes.x.match.categories=usercode", "alerts.routes.x.receivers=ops"))
                .hasMessageContainingAll("alerts.routes.x.match.categories", "user-code");
    }
}
