package io.tidewatch.notification.web.report;

import static io.tidewatch.notification.Timeline.Job.running;
import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Cluster;
import io.tidewatch.events.JobState;
import io.tidewatch.events.JobType;
import io.tidewatch.events.Vitals;
import io.tidewatch.messages.Report;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import io.tidewatch.notification.alerting.silences.Silence;
import io.tidewatch.notification.web.LabelFilter;
import io.tidewatch.notification.web.query.ReportQueries;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** One week, with each figure worked out by hand. Times are in seconds. */
class ReportTest {
    private static final int HOUR = 3_600;
    private static final int DAY = 24 * HOUR;
    private static final int WEEK = 7 * DAY;
    private static final Cluster WEST = new Cluster("west", "west", "flink", "http://west");
    private static final String REFUSED = "java.net.ConnectException: Connection refused: payments-db:5432";

    private static Timeline timeline;

    @BeforeAll
    static void playTheWeek() {
        timeline = new Timeline("jobs.pay.match.job=orders|billing", "jobs.pay.labels.team=payments");
        Job first = running("a", "orders", 0);
        Job second = running("b", "orders", DAY + 1_800);
        Job billing = running("d", "billing", 0);
        Job query = running("e", "=query", 6 * DAY).showing(Vitals.UNKNOWN.withType(JobType.BATCH));
        timeline.report(first)
                .report(billing)
                .on(WEST)
                .report(running("f", "clicks", 0)
                        .showing(Vitals.UNKNOWN.withCheckpointing(
                                new Vitals.Checkpointing(60_000L, 60_000, false, false, false))))
                .live("f")
                .on(Timeline.CLUSTER);
        // Day 2: orders is down for 30 min, and its page is acknowledged after 5 min.
        timeline.at(DAY)
                .report(first.failed("java.lang.OutOfMemoryError: Java heap space"))
                .deliver()
                .at(DAY + 300)
                .acknowledge("job-failed");
        timeline.at(DAY + 1_800).report(second.restarted(0, DAY + 1_800));
        // Day 3: it restarts, which takes 2 min.
        timeline.at(2 * DAY)
                .report(second.restarted(1, 2 * DAY).in(JobState.RESTARTING))
                .at(2 * DAY + 120)
                .report(second.restarted(1, 2 * DAY + 120));
        // Day 4: it is down for 10 min, and acknowledged after 100 s.
        timeline.at(3 * DAY)
                .report(second.restarted(1, 3 * DAY).failed(REFUSED))
                .deliver()
                .at(3 * DAY + 100)
                .acknowledge("job-failed");
        timeline.at(3 * DAY + 600).report(running("c", "orders", 3 * DAY + 600));
        // Day 5: the cluster of clicks does not answer for 2 h. That is a page which nobody acknowledges.
        timeline.on(WEST)
                .at(4 * DAY)
                .missed()
                .at(4 * DAY + 90)
                .heartbeat()
                .deliver()
                .at(4 * DAY + 2 * HOUR)
                .live("f")
                .on(Timeline.CLUSTER);
        // Day 6: no poller runs for 1 h.
        timeline.at(5 * DAY).heartbeat().at(5 * DAY + HOUR).newPoller().heartbeat();
        // Day 7: a batch job fails after 10 min. At noon billing fails during a silence, and stays down.
        timeline.at(6 * DAY)
                .report(query)
                .at(6 * DAY + 600)
                .report(query.failed(REFUSED))
                .deliver();
        timeline.silence(new Silence(
                UUID.randomUUID(),
                Silence.Match.of(null, "billing", null, null, Map.of()),
                "Move",
                null,
                time(6 * DAY),
                time(8 * DAY),
                null));
        timeline.at(WEEK - 12 * HOUR).report(billing.failed(REFUSED)).at(WEEK).heartbeat();
    }

    private static Report report(int since, int until, int now, String... labels) {
        return timeline.jdbi.inTransaction(handle -> ReportQueries.report(
                handle,
                time(since),
                time(until),
                LabelFilter.of(List.of(labels)),
                Timeline.configuration().settings().retention(),
                Timeline.policy().diagnoses(),
                time(now)));
    }

    /** The name, then the seconds up, down and unknown, then the failures, restarts and pages. */
    private static List<String> figures(Report report) {
        return report.items().stream()
                .map(job -> "%s %d %d %d %d %d %d"
                        .formatted(
                                job.name(),
                                job.uptimeMs() / 1_000,
                                job.downtimeMs() / 1_000,
                                job.unknownMs() / 1_000,
                                job.failures(),
                                job.restarts(),
                                job.pages()))
                .toList();
    }

    @Test
    void eachJobsFigures() {
        Report week = report(0, WEEK, WEEK);

        assertThat(figures(week))
                .containsExactly(
                        "=query 600 0 0 1 0 1",
                        // 604,800 - 43,200 - 3,600
                        "billing 558000 43200 3600 1 0 0",
                        // 604,800 - 7,200 - 3,600
                        "clicks 594000 0 10800 0 0 1",
                        // 604,800 - (1,800 + 120 + 600) - 3,600
                        "orders 598680 2520 3600 2 1 2");
        assertThat(week.items())
                .extracting(Report.Item::availability)
                .containsExactly(1.0, 558_000 / 601_200.0, 1.0, 598_680 / 601_200.0);
        Report.Item orders = week.items().get(3);
        assertThat(orders.categories()).isEqualTo(Map.of("memory", 1, "external-system", 1));
        assertThat(List.of(orders.timeToAcknowledgeMs(), orders.timeToRecoverMs()))
                .containsExactly(200_000L, 1_200_000L);
    }

    @Test
    void theFleetsFigures() {
        Report week = report(0, WEEK, WEEK);

        assertThat(week.totals())
                .isEqualTo(new Report.Totals(
                        4,
                        4,
                        1,
                        4,
                        45_720_000,
                        18_000_000,
                        1_751_280 / 1_797_000.0,
                        Map.of("memory", 1, "external-system", 3),
                        200_000L,
                        1_200_000L));
        assertThat(week.worstJobs())
                .extracting(Report.Item::name)
                .containsExactly("billing", "orders", "=query", "clicks");
        assertThat(week.noisiestRules())
                .containsExactly(
                        new Report.RuleCount("job-failed", 4, 3), new Report.RuleCount("cluster-unreachable", 1, 1));
        assertThat(week.notRestorable())
                .extracting(job -> job.name() + ": " + job.reason())
                .containsExactly("clicks: Its checkpoints are deleted when it ends.");
        assertThat(week.series())
                .extracting(day -> day.failures() + "/" + day.pages())
                .containsExactly("0/0", "1/1", "0/0", "1/1", "0/1", "0/0", "2/1");
    }

    @Test
    void aLabelSelectsTheJobsAndTheirAlerts() {
        Report team = report(0, WEEK, WEEK, "team=payments");

        assertThat(team.items()).extracting(Report.Item::name).containsExactly("billing", "orders");
        assertThat(team.noisiestRules()).containsExactly(new Report.RuleCount("job-failed", 3, 2));
        assertThat(team.notRestorable()).isEmpty();
    }

    @Test
    void aShorterTimeHasOnlyItsPartOfEachRunAndEachDowntime() {
        // From 10 min into the first downtime, until 1 min into the restart: 1,200 + 60 down, of 85,860.
        assertThat(figures(report(DAY + 600, 2 * DAY + 60, WEEK)))
                .contains("orders 84600 1260 0 0 1 0")
                .hasSize(3);
    }

    @Test
    void timeSinceTheLastHeartbeatIsUnknownAlsoForAJobThatWasDown() {
        assertThat(figures(report(WEEK, WEEK + HOUR, WEEK + HOUR)))
                .containsExactly("billing 0 0 3600 0 0 0", "clicks 0 0 3600 0 0 0", "orders 0 0 3600 0 0 0");
        assertThat(report(WEEK, WEEK + HOUR, WEEK + HOUR).totals().availability())
                .isNull();
    }

    @Test
    void inCsvANameStaysText() {
        Report week = report(0, WEEK, WEEK);
        assertThat(ReportCsv.of(week).lines())
                .hasSize(5)
                .contains(
                        "name,source,scope,labels,failures,restarts,pages,uptimeMs,downtimeMs,unknownMs,availability,timeToAcknowledgeMs,timeToRecoverMs,categories");

        List<Report.Item> hostile = Stream.of("=1+1", "+1", "-1", "@SUM(A1)", "\t=1", "a,\"b\"\n=1")
                .map(name -> new Report.Item(
                        null, null, name, "east", "", Map.of(), 0, 0, 0, 0, 0, 0, null, Map.of(), null, null))
                .toList();
        assertThat(ReportCsv.of(new Report(null, null, null, hostile, null, null, null, null, List.of(), List.of()))
                        .replaceAll("(?m)^name.*\n|,east.*", ""))
                .isEqualTo("\"'=1+1\"\n\"'+1\"\n\"'-1\"\n\"'@SUM(A1)\"\n\"'\t=1\"\n\"a,\"\"b\"\"\n=1\"\n");
    }

    @Test
    void theDigestHasTheSameFigures() {
        Report week = report(0, WEEK, WEEK);

        assertThat(DigestText.title(week, Map.of())).isEqualTo("Report of the last 7d: 4 jobs, availability 97.45%");
        assertThat(DigestText.text(week))
                .contains(
                        "Failures: 4. Restarts: 1. Pages: 4.",
                        "- billing: down for 12h 0m",
                        "- job-failed: pages: 3",
                        "- clicks: Its checkpoints");
    }
}
