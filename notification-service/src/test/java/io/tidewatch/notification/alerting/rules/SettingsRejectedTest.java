package io.tidewatch.notification.alerting.rules;

import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.SettingsStatus;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.alerting.AlertStore;
import io.tidewatch.settings.RuleDefinition;
import java.util.List;
import org.junit.jupiter.api.Test;

class SettingsRejectedTest {
    private final Timeline timeline = new Timeline();

    private List<String> evaluate(int second, SettingsStatus.Problem... problems) {
        timeline.jdbi.useTransaction(handle -> {
            GeneralContext context = new GeneralContext(
                    new AlertStore(handle).openOf(RuleDefinition.SETTINGS_REJECTED), Timeline.policy(), time(second));
            timeline.dispatcher.record(
                    handle, new SettingsRejected().evaluate(List.of(problems), context), time(second));
        });
        return timeline.told("ops");
    }

    private static SettingsStatus.Problem wrong(int since) {
        return new SettingsStatus.Problem(time(since), "tidewatch.pol-interval is not a setting", false);
    }

    @Test
    void allServicesShareOneAlertUntilTheLastHasTheRightFileAndTheSameMistakeAlertsAgain() {
        evaluate(1, wrong(0));
        evaluate(5, wrong(0), wrong(3));
        assertThat(evaluate(20, wrong(3))).containsExactly("settings-rejected firing");
        assertThat(timeline.alerts().get(0).summary()).endsWith("tidewatch.pol-interval is not a setting");
        evaluate(25);

        assertThat(evaluate(60, wrong(59)))
                .containsExactly("settings-rejected firing", "settings-rejected resolved", "settings-rejected firing");
    }
}
