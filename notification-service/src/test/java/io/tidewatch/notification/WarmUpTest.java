package io.tidewatch.notification;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Alert;
import io.tidewatch.events.Json;
import io.tidewatch.notification.alerting.messages.AlertMessages;
import io.tidewatch.notification.alerting.messages.AlertPresenter;
import io.tidewatch.notification.alerting.messages.PublicUrls;
import java.util.Collection;
import org.junit.jupiter.api.Test;

class WarmUpTest {
    @Test
    void itGetsAsFarAsAVerifiedMessageAndLeavesNothing() {
        Timeline timeline = new Timeline();
        AlertMessages messages =
                new AlertMessages(new AlertPresenter(() -> new PublicUrls("", ""), timeline.dispatcher.policy()));

        Collection<Alert> rendered =
                timeline.jdbi.inTransaction(handle -> WarmUp.run(handle, timeline.intake, messages, 3, Timeline.START));

        assertThat(rendered)
                .hasSize(3)
                .allSatisfy(alert -> assertThat(Json.write(alert)).contains("job-failed", "verified", "user-code"));
        assertThat(
                        timeline.column(
                                "SELECT (SELECT count(*) FROM run) + (SELECT count(*) FROM alert) + (SELECT count(*) FROM cluster) + (SELECT count(*) FROM shard) + (SELECT count(*) FROM source)"))
                .containsExactly("0");
    }
}
