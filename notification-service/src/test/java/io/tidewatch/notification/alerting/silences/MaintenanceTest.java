package io.tidewatch.notification.alerting.silences;

import static io.tidewatch.notification.Timeline.Job.running;
import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;

/** The timeline starts at 13:00 in Berlin. */
class MaintenanceTest {
    private static final int HOUR = 3_600;
    private static final Job ORDERS = running("1", "orders", 0);
    private static final String WINDOW = """
            alerts.maintenance.daily.match.job=orders
            alerts.maintenance.daily.cron=0 14 * * *
            alerts.maintenance.daily.duration=1h
            alerts.maintenance.daily.zone=Europe/Berlin
            """;

    @Test
    void whatStillFiresAtItsEndIsSentThenAndOtherJobsAtOnce() {
        Timeline timeline = new Timeline(WINDOW).at(HOUR).report(ORDERS.failed("Boom"));
        assertThat(timeline.alerts().get(0).muted()).isEqualTo("maintenance window daily");
        assertThat(timeline.at(2 * HOUR - 1).review().told("ops")).isEmpty();
        assertThat(timeline.report(running("2", "clicks", 0).failed("Boom")).told("ops"))
                .hasSize(1);

        assertThat(timeline.at(2 * HOUR).review().told("ops")).hasSize(2);
    }

    @Test
    void whatHasResolvedByItsEndIsNeverSent() {
        Timeline timeline = new Timeline(WINDOW).at(HOUR + 5).report(ORDERS.failed("Boom"));
        timeline.at(HOUR + 60).report(running("2", "orders", HOUR + 50));

        assertThat(timeline.at(2 * HOUR).review().told("ops")).isEmpty();
        assertThat(timeline.told()).containsExactly("job-failed firing", "job-failed resolved");
    }

    @Test
    void anOpenAlertIsMutedAtItsStartAndNotSentAgainAtItsEnd() {
        Timeline timeline =
                new Timeline(WINDOW).at(5).report(ORDERS.failed("Boom")).deliver();

        assertThat(timeline.at(HOUR).review().alerts().get(0).muted()).isNotNull();
        assertThat(timeline.at(2 * HOUR).review().alerts().get(0).muted()).isNull();
        assertThat(timeline.told("ops")).hasSize(1);
    }

    @Test
    void aPlannedSilenceMutesOnlyFromItsStart() {
        Timeline timeline = new Timeline("alerts.repeat-interval=70m")
                .silence(new Silence(
                        UUID.randomUUID(),
                        Silence.Match.of("east", null, null, null, Map.of()),
                        "Move",
                        null,
                        time(HOUR),
                        time(2 * HOUR),
                        null));
        assertThat(timeline.at(5).report(ORDERS.failed("Boom")).deliver().told("ops"))
                .hasSize(1);
        assertThat(timeline.at(HOUR).review().alerts().get(0).muted()).endsWith("Move");
        assertThat(timeline.at(2 * HOUR - 1).review().told("ops")).hasSize(1);

        assertThat(timeline.at(2 * HOUR).review().told("ops")).hasSize(2);
    }
}
