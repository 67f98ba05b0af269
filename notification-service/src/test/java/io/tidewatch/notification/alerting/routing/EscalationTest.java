package io.tidewatch.notification.alerting.routing;

import static io.tidewatch.notification.Timeline.Job.running;
import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Alert;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import io.tidewatch.notification.alerting.messages.AlertMessages;
import io.tidewatch.notification.alerting.messages.AlertPresenter;
import io.tidewatch.notification.alerting.messages.PublicUrls;
import io.tidewatch.notification.alerting.silences.Silence;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class EscalationTest {
    private static final Job FAILED = running("1", "orders", 0).failed("Boom");
    private static final String LEAD =
            Timeline.receiver("lead") + "\nalerts.routes.lead.receivers=lead\nalerts.routes.lead.after=15m";
    private static final String REST = "alerts.routes.rest.receivers=ops\nalerts.routes.rest.fallback=true";

    @Test
    void itCountsAfterItsTimeAndLeavesTheFallbackInPlace() {
        Timeline timeline = new Timeline(LEAD, REST).at(100).report(FAILED);
        assertThat(timeline.told("ops")).hasSize(1);
        assertThat(timeline.at(999).review().told("lead")).isEmpty();
        assertThat(timeline.at(1_000).review().deliver().told("lead")).hasSize(1);

        timeline.at(2_000).review().report(running("2", "orders", 1_990));
        assertThat(timeline.told("lead"))
                .containsExactly("job-failed firing", "job-failed resolved")
                .isEqualTo(timeline.told("ops"));
    }

    @Test
    void anAcknowledgedOrResolvedAlertIsNotEscalated() {
        assertThat(new Timeline(LEAD, REST)
                        .at(100)
                        .report(FAILED)
                        .at(900)
                        .acknowledge("job-failed")
                        .at(2_000)
                        .review()
                        .told("lead"))
                .isEmpty();
        assertThat(new Timeline(LEAD, REST)
                        .at(100)
                        .report(FAILED)
                        .at(900)
                        .report(running("2", "orders", 890))
                        .at(2_000)
                        .review()
                        .told("lead"))
                .isEmpty();
    }

    @Test
    void theTimeDoesNotStartWhileTheAlertIsMuted() {
        Timeline timeline = new Timeline(LEAD, REST)
                .silence(new Silence(
                        UUID.randomUUID(),
                        Silence.Match.of("east", null, null, null, Map.of()),
                        "Move",
                        null,
                        time(0),
                        time(5_000),
                        null));
        timeline.at(100).report(FAILED).at(5_000).review();

        assertThat(timeline.at(5_899).review().told("lead")).isEmpty();
        assertThat(timeline.at(5_900).review().told("lead")).hasSize(1);
    }

    @Test
    void aloneItCountsFromTheAlertsStartAndIsRepeated() {
        Timeline timeline =
                new Timeline(LEAD, "alerts.repeat-interval=5m").at(100).report(FAILED);

        assertThat(IntStream.of(999, 1_000, 1_299, 1_300)
                        .map(second -> timeline.at(second)
                                .review()
                                .deliver()
                                .told("lead")
                                .size()))
                .containsExactly(0, 1, 1, 2);
    }

    @Test
    void aReceiverThatHasTheAlertGetsItOnceMoreWithTheLaterRoutesMentions() {
        Timeline timeline = new Timeline("""
                alerts.routes.team.receivers=ops
                alerts.routes.team.mentions=@U1
                alerts.routes.lead.receivers=ops
                alerts.routes.lead.after=15m
                alerts.routes.lead.mentions=U2
                """).at(100).report(FAILED).deliver();
        AlertMessages messages =
                new AlertMessages(new AlertPresenter(() -> new PublicUrls("", ""), timeline.dispatcher.policy()));
        Alert alert = timeline.alerts().get(0);
        BiFunction<Alert, Integer, Alert.Message> message = (shown, second) -> timeline.jdbi
                .withHandle(handle -> messages.customize(handle, shown, "ops", time(second)))
                .message();

        assertThat(IntStream.of(999, 1_000, 2_000)
                        .map(second -> timeline.at(second)
                                .review()
                                .deliver()
                                .told("ops")
                                .size()))
                .containsExactly(1, 2, 2);
        assertThat(message.apply(alert, 101).mentions()).containsExactly("U1");
        assertThat(message.apply(alert, 1_000).mentions()).containsExactlyInAnyOrder("U1", "U2");
        assertThat(message.apply(alert.withUpdate(true), 1_000)).isNull();
    }
}
