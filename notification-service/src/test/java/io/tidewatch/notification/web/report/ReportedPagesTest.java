package io.tidewatch.notification.web.report;

import static io.tidewatch.notification.Timeline.Job.running;
import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.messages.Report;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.web.LabelFilter;
import io.tidewatch.notification.web.query.ReportQueries;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReportedPagesTest {
    private final Timeline timeline = new Timeline();

    private List<Report.RuleCount> rules(String... labels) {
        return timeline.jdbi
                .inTransaction(handle -> ReportQueries.report(
                        handle,
                        time(0),
                        time(100),
                        LabelFilter.of(List.of(labels)),
                        Timeline.configuration().settings().retention(),
                        Timeline.policy().diagnoses(),
                        time(100)))
                .noisiestRules();
    }

    @Test
    void anAlertIsAPageOnceItHasArrived() {
        timeline.at(5).report(running("a", "orders", 0).failed("Boom"));
        assertThat(rules()).containsExactly(new Report.RuleCount("job-failed", 1, 0));

        timeline.deliver().jdbi.useHandle(handle -> handle.execute("DELETE FROM delivery"));
        assertThat(rules())
                .as("also after its delivery is deleted")
                .containsExactly(new Report.RuleCount("job-failed", 1, 1));
    }

    @Test
    void anAlertStaysWithTheTeamThatItWasFor() {
        timeline.at(5)
                .report(running("a", "orders", 0)
                        .labelled(Map.of("team", "old"))
                        .failed("Boom"))
                .deliver();
        timeline.at(20).report(running("b", "orders", 19).labelled(Map.of("team", "new")));

        assertThat(rules("team=old")).containsExactly(new Report.RuleCount("job-failed", 1, 1));
        assertThat(rules("team=new")).isEmpty();
    }
}
