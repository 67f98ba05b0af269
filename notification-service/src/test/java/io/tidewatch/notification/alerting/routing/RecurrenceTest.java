package io.tidewatch.notification.alerting.routing;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Vitals;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import io.tidewatch.notification.alerting.AlertStore;
import io.tidewatch.settings.RuleDefinition;
import org.junit.jupiter.api.Test;

class RecurrenceTest {
    private static final Job ORDERS = Job.running("a", "orders", 0);

    private final Timeline timeline = new Timeline();

    private void retainsCheckpoints(int second, boolean retained, int checkpoint) {
        Vitals.Checkpointing settings = new Vitals.Checkpointing(60_000L, 600_000, retained, false, false);
        timeline.at(second)
                .report(ORDERS.checkpoint(checkpoint, second).showing(Vitals.UNKNOWN.withCheckpointing(settings)));
    }

    @Test
    void aProblemThatComesBackIsANewAlertEachTime() {
        for (int round = 1; round <= 3; round++) {
            retainsCheckpoints(round * 100, false, round * 3);
            retainsCheckpoints(round * 100 + 10, false, round * 3 + 1);
            assertThat(timeline.firing()).containsExactly("no-restore-point");
            retainsCheckpoints(round * 100 + 20, true, round * 3 + 2);
        }
        assertThat(timeline.told()).hasSize(6);
    }

    @Test
    void anAlertThatAPersonClosedStaysClosed() {
        retainsCheckpoints(100, false, 1);
        timeline.jdbi.useTransaction(handle -> timeline.dispatcher.close(
                handle,
                new AlertStore(handle).openOf(RuleDefinition.NO_RESTORE_POINT),
                null,
                null,
                Timeline.time(101)));
        retainsCheckpoints(110, false, 2);
        assertThat(timeline.firing()).isEmpty();
    }
}
