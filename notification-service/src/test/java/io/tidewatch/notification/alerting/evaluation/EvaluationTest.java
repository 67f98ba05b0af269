package io.tidewatch.notification.alerting.evaluation;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Cluster;
import io.tidewatch.events.JobState;
import io.tidewatch.events.Vitals;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import java.util.ArrayList;
import java.util.List;
import org.jdbi.v3.core.statement.SqlLogger;
import org.jdbi.v3.core.statement.StatementContext;
import org.junit.jupiter.api.Test;

/** Only what has changed or is due is evaluated. */
class EvaluationTest {
    private static final Vitals NOT_RETAINED =
            Vitals.UNKNOWN.withCheckpointing(new Vitals.Checkpointing(60_000L, 600_000, false, false, false));

    private final Timeline timeline = new Timeline().at(1);

    private List<String> statementsOf(Runnable work) {
        List<String> statements = new ArrayList<>();
        timeline.jdbi.setSqlLogger(new SqlLogger() {
            @Override
            public void logAfterExecution(StatementContext context) {
                statements.add(context.getRawSql());
            }
        });
        try {
            work.run();
        } finally {
            timeline.jdbi.setSqlLogger(SqlLogger.NOP_SQL_LOGGER);
        }
        return statements;
    }

    @Test
    void aHeartbeatReadsNoAlertAndNoRunWhileNothingIsDue() {
        timeline.report(Job.running("a", "orders", 0).showing(NOT_RETAINED))
                .report(Job.running("b", "payments", 0).failed("Boom"))
                .live("a")
                .at(5)
                .heartbeat();
        assertThat(timeline.firing()).containsExactly("job-failed", "no-restore-point");
        assertThat(statementsOf(() -> timeline.at(10).heartbeat()))
                .anyMatch(sql -> sql.contains("FROM evaluation"))
                .noneMatch(sql -> sql.matches("(?s).*FROM (alert|run)\\b.*"));
    }

    @Test
    void adviceAloneIsNeverDue() {
        timeline.report(Job.running("a", "orders", 0).showing(NOT_RETAINED))
                .live("a")
                .at(5)
                .heartbeat();
        assertThat(timeline.firing()).containsExactly("no-restore-point");
        assertThat(timeline.column("SELECT id FROM evaluation")).isEmpty();
    }

    @Test
    void newSettingsApplyToARunThatDoesNotChange() {
        timeline.report(Job.running("a", "orders", 0).in(JobState.CREATED))
                .live("a")
                .at(100)
                .heartbeat();
        assertThat(timeline.firing()).isEmpty();
        timeline.replaceSettings("alerts.rules.job-stuck.after=1m").at(105).heartbeat();
        assertThat(timeline.firing()).containsExactly("job-stuck");
    }

    @Test
    void whatAnEarlierReleaseLeftOpenIsScheduledAtTheFirstHeartbeat() {
        timeline.report(Job.running("a", "orders", 0).failed("Boom"))
                .live()
                .column("DELETE FROM evaluation RETURNING id");
        timeline.at(5).heartbeat().at(90_000).heartbeat();
        assertThat(timeline.told()).containsExactly("job-failed firing", "job-failed resolved");
    }

    @Test
    void aSuccessorOnAnotherClusterResolvesAtTheNextHeartbeat() {
        timeline.report(Job.running("a", "orders", 0).failed("Boom"))
                .live()
                .at(5)
                .heartbeat();
        timeline.on(new Cluster("east-2", "east", "flink", "http://other"))
                .at(10)
                .report(Job.running("b", "orders", 9))
                .heartbeat();
        assertThat(timeline.told()).containsExactly("job-failed firing", "job-failed resolved");
    }
}
