package io.tidewatch.notification.web.query;

import static io.tidewatch.notification.Timeline.Job.running;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.alerting.silences.KnownJobs;
import io.tidewatch.notification.alerting.silences.Silence;
import io.tidewatch.notification.fleet.jobs.LabelResolver;
import io.tidewatch.notification.web.LabelFilter;
import io.tidewatch.settings.Settings;
import java.time.Clock;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SilenceWarningsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    east | orders  | ana | pay |
    west |         |     |     |
    west | billing |     |     |
         |         |     |     |
    eats |         |     |     | No known source is named eats. Did you mean east?
         | Order   |     |     | No known job is named Order. Did you mean orders?
         | search  |     |     | No known job is named search.
         | orders  | ama |     | No known user is named ama. Did you mean ana?
    west | orders  |     |     | No known job matches all its fields.
         |         |     | pai | No known job matches all its fields.
    """)
    void aSilenceThatMatchesNothingKnownIsWarnedOf(
            String source, String job, String user, String team, String expected) {
        Timeline timeline = new Timeline("""
    sources.east.type=yarn
    sources.east.labels.team=pay
    sources.west.type=flink
    sources.west.url=http://127.0.0.1:1
    expected.billing.source=west
    expected.billing.job=billing
    """)
                .on(Timeline.onYarn("application_1", "ana", "orders"))
                .report(running("1", "orders", 0));
        SilenceWarnings warnings = new SilenceWarnings(
                null,
                timeline.settings.part(LabelResolver::of),
                timeline.settings.part(Settings::expected),
                Clock.systemUTC());
        KnownJobs known = timeline.jdbi.withHandle(handle -> warnings.knownJobs(handle, LabelFilter.NONE));

        Silence.Match match =
                Silence.Match.of(source, job, user, "job-failed", team == null ? Map.of() : Map.of("team", team));

        assertThat(known.warningFor(match).orElse(null))
                .isEqualTo(expected == null ? null : "This silence mutes nothing so far. " + expected);
    }
}
