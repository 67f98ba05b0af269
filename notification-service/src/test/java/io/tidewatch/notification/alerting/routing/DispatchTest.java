package io.tidewatch.notification.alerting.routing;

import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.tidewatch.events.Alert;
import io.tidewatch.events.JobState;
import io.tidewatch.events.Severity;
import io.tidewatch.events.TokenReport;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.AlertStore;
import io.tidewatch.notification.alerting.messages.AlertMessages;
import io.tidewatch.notification.alerting.messages.AlertPresenter;
import io.tidewatch.notification.alerting.messages.PublicUrls;
import io.tidewatch.notification.alerting.silences.Silence;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DispatchTest {
    private static final int HOUR = 3_600;
    private static final Job ORDERS = Job.running("a", "orders (eu)", 0);

    private Timeline timeline;

    private void startWith(String... settings) {
        timeline = new Timeline(settings).at(1).report(ORDERS).live("a");
    }

    private void silence(String job, int from, int to) {
        Silence.Match match = Silence.Match.of(null, job, null, null, Map.of());
        timeline.silence(new Silence(UUID.randomUUID(), match, "Upgrade", null, time(from), time(to), null));
    }

    private AlertRecord alert(String where) {
        return timeline.jdbi.withHandle(handle -> handle.select("SELECT * FROM alert WHERE " + where)
                .mapTo(AlertRecord.class)
                .one());
    }

    private List<String> kinds() {
        return timeline.column("SELECT kind FROM alert_event ORDER BY number");
    }

    private void failMany(String prefix, int count, int second) {
        timeline.at(second)
                .together(IntStream.range(0, count)
                        .mapToObj(n -> Job.running(prefix + n, prefix + n, 2).failed("Boom"))
                        .toList());
    }

    @Test
    void whatASilenceKeptBackIsSentAtItsEnd() {
        startWith();
        silence("orders (eu)", 5, 100);
        timeline.at(10).report(ORDERS.failed("Boom")).at(99).review();
        assertThat(timeline.told("ops")).isEmpty();

        timeline.at(100).review();
        assertThat(timeline.told("ops")).containsExactly("job-failed firing");
        assertThat(kinds()).containsExactly("fired", "muted", "unmuted");
    }

    @Test
    void whatBeginsAndEndsInASilenceIsNeverSent() {
        startWith();
        silence("orders (eu)", 5, 100);
        timeline.at(10)
                .report(ORDERS.failed("Boom"))
                .at(20)
                .report(Job.running("b", "orders (eu)", 20))
                .at(200)
                .review();

        assertThat(timeline.told("ops")).isEmpty();
        assertThat(timeline.told()).containsExactly("job-failed firing", "job-failed resolved");
    }

    @Test
    void aSilenceStopsRepeatsButNotTheResolvedOfWhatWasSent() {
        startWith();
        timeline.at(10).report(ORDERS.failed("Boom")).deliver();
        silence("orders (eu)", 20, 10 * HOUR);
        timeline.at(5 * HOUR).review().report(Job.running("b", "orders (eu)", 5 * HOUR));

        assertThat(timeline.told("ops")).containsExactly("job-failed firing", "job-failed resolved");
    }

    @Test
    void oneJobsSilenceDoesNotHideItsClustersOtherJobs() {
        startWith();
        silence("orders (eu)", 5, HOUR);
        timeline.at(6)
                .report(Job.running("b", "payments", 6))
                .live("a", "b")
                .at(10)
                .missed()
                .at(70)
                .heartbeat();

        assertThat(timeline.told("ops")).containsExactly("cluster-unreachable firing");
    }

    @Test
    void anUnreachableClusterMutesHealthButNoOutcome() {
        startWith("alerts.repeat-interval=1h");
        timeline.at(2)
                .report(ORDERS.in(JobState.CREATED))
                .report(Job.running("b", "payments", 2).failed("Boom"));
        timeline.at(400)
                .heartbeat()
                .missed()
                .at(500)
                .heartbeat()
                .deliver()
                .at(HOUR + 450)
                .review()
                .deliver();
        assertThat(timeline.told("ops"))
                .containsExactly(
                        "job-failed firing", "job-stuck firing", "cluster-unreachable firing", "job-failed firing");
        assertThat(timeline.column("SELECT rule FROM alert WHERE muted IS NOT NULL"))
                .containsExactly("job-stuck");

        timeline.at(HOUR + 460).live("a").at(HOUR + 465).review();
        assertThat(timeline.told("ops")).endsWith("cluster-unreachable resolved", "job-stuck firing");
    }

    @Test
    void repeatsDoNotPileUpAndEndWithAnAcknowledgement() {
        startWith("alerts.receivers.ops.repeat-interval=1h", "alerts.receivers.ops.send-resolved=false");
        timeline.at(10)
                .report(ORDERS.failed("Boom"))
                .at(2 * HOUR)
                .review()
                .deliver()
                .at(3 * HOUR - 1)
                .review();
        assertThat(timeline.told("ops")).hasSize(1);

        timeline.at(3 * HOUR).review().deliver();
        AlertRecord alert = alert("true");
        timeline.jdbi.useTransaction(
                handle -> timeline.dispatcher.acknowledge(handle, List.of(alert), "alice", null, time(3 * HOUR)));
        timeline.at(9 * HOUR).review();
        timeline.jdbi.useTransaction(
                handle -> timeline.dispatcher.close(handle, List.of(alert), "alice", null, time(9 * HOUR)));
        timeline.heartbeat();

        assertThat(timeline.told("ops")).containsExactly("job-failed firing", "job-failed firing");
        assertThat(kinds()).containsExactly("fired", "repeated", "acknowledged", "closed");
    }

    @Test
    void aClosedAlertStaysClosedWhileItsConditionLasts() {
        startWith();
        timeline.at(2).report(ORDERS.in(JobState.CREATED)).at(400).heartbeat();
        AlertRecord alert = alert("true");
        timeline.jdbi.useTransaction(handle ->
                timeline.dispatcher.close(handle, new AlertStore(handle).withItsAlerts(alert), null, null, time(401)));
        timeline.at(900).heartbeat();

        assertThat(timeline.told("ops")).containsExactly("job-stuck firing", "job-stuck resolved");
    }

    @Test
    void turningARuleOffResolvesItsAlerts() {
        startWith();
        timeline.at(10).report(ORDERS.failed("Boom"));
        timeline.replaceSettings("alerts.rules.job-failed.enabled=false");
        timeline.jdbi.useTransaction(handle -> timeline.dispatcher.applySettings(handle, time(20)));

        assertThat(timeline.firing()).isEmpty();
    }

    @Test
    void aStormIsOneIncidentWithOneMoreMessageForLatecomersAndOneEnd() {
        startWith();
        failMany("early-", 30, 10);
        failMany("soon-", 30, 12);
        assertThat(timeline.told("ops")).hasSize(11);

        timeline.deliver();
        failMany("late-", 5, 40);
        failMany("later-", 5, 60);
        assertThat(timeline.told("ops")).hasSize(12);
        assertThat(timeline.column("SELECT count(*) FROM alert WHERE storm IS NOT NULL"))
                .containsExactly("60");

        timeline.deliver().at(5 * HOUR).review().deliver();
        assertThat(timeline.told("ops")).as("ten repeats, and the storm's").hasSize(23);

        timeline.at(25 * HOUR).heartbeat().review();
        assertThat(timeline.firing()).isEmpty();
        assertThat(timeline.told("ops"))
                .filteredOn("job-failed resolved"::equals)
                .hasSize(11);
    }

    @Test
    void oneTeamsStormDoesNotSwallowAnothersFailureAndListsOnlyItsOwn() {
        startWith(
                Timeline.receiver("small"),
                "alerts.storm.after=2",
                "alerts.routes.all.receivers=ops",
                "alerts.routes.small.match.job=mine-.*",
                "alerts.routes.small.receivers=small");
        failMany("theirs-", 20, 10);
        failMany("mine-", 2, 11);
        assertThat(timeline.column(
                        "SELECT summary FROM delivery JOIN alert ON alert.id = alert WHERE receiver = 'small'"))
                .containsExactlyInAnyOrder("Job mine-0 failed on east", "Job mine-1 failed on east");

        failMany("mine-too-", 2, 12);
        UUID storm = alert("cluster IS NULL").id();
        AlertMessages messages =
                new AlertMessages(new AlertPresenter(() -> new PublicUrls("", ""), timeline.dispatcher.policy()));
        Alert forSmall =
                timeline.jdbi.withHandle(handle -> messages.render(handle, List.of(storm), Alert.State.FIRING, "small")
                        .get(storm));
        assertThat(forSmall.summary()).isEqualTo("2 more job-failed on east (mine-too-0, mine-too-1)");
        assertThat(forSmall.cause()).isEqualTo("Boom");
    }

    @Test
    void aSilenceTouchesOnlyTheAlertsThatItMatches() {
        startWith();
        failMany("job-", 3, 10);
        silence("job-1", 20, 100);
        assertThat(timeline.column("SELECT summary FROM alert WHERE review_at <= '" + time(20) + "'"))
                .containsExactly("Job job-1 failed on east");
        assertThat(timeline.at(20).review().column("SELECT summary FROM alert WHERE muted IS NOT NULL"))
                .containsExactly("Job job-1 failed on east");

        UUID silence = UUID.fromString(timeline.column("SELECT id FROM silence").get(0));
        timeline.jdbi.useTransaction(handle -> timeline.dispatcher.endSilence(handle, silence, "alice", time(30)));
        assertThat(timeline.at(30).review().column("SELECT summary FROM alert WHERE muted IS NOT NULL"))
                .isEmpty();
    }

    @Test
    void severityIsSetForAllJobsOrByOverrideAndDecidesWhoIsNotified() {
        startWith(
                "alerts.rules.job-failed.severity=warning",
                "alerts.overrides.tests.match.job=test-.*",
                "alerts.overrides.tests.rules.job-failed.severity=info");
        failMany("test-", 1, 10);
        failMany("prod-", 1, 10);
        assertThat(timeline.column("SELECT summary || ' ' || severity FROM alert"))
                .containsExactlyInAnyOrder("Job test-0 failed on east INFO", "Job prod-0 failed on east WARNING");
        assertThat(timeline.told("ops")).hasSize(1);
    }

    @Test
    void aStormOfWarningsDoesNotGroupACriticalAlert() {
        startWith(
                "alerts.storm.after=1",
                "alerts.overrides.tests.match.job=test-.*",
                "alerts.overrides.tests.rules.job-failed.severity=warning");
        failMany("test-", 3, 10);
        failMany("prod-", 1, 11);
        assertThat(alert("cluster IS NULL").severity()).isEqualTo(Severity.WARNING);
        assertThat(alert("severity = 'CRITICAL'").storm()).isNull();
    }

    @Test
    void anAlertOfAnUnknownRuleIsRepeatedRenderedAndLeftOpen() {
        startWith();
        timeline.at(10).report(ORDERS.failed("Boom")).deliver();
        timeline.column("UPDATE alert SET rule = 'from-a-later-release' RETURNING id");
        timeline.jdbi.useTransaction(handle -> timeline.dispatcher.applySettings(handle, time(20)));
        timeline.at(5 * HOUR)
                .report(Job.running("b", "orders (eu)", 20))
                .heartbeat()
                .review();

        assertThat(timeline.told("ops")).containsExactly("from-a-later-release firing", "from-a-later-release firing");
        AlertRecord unknown = alert("resolved_at IS NULL");
        List<Alert> shown = timeline.jdbi.withHandle(
                handle -> new AlertPresenter(() -> new PublicUrls("", ""), timeline.dispatcher.policy())
                        .present(handle, List.of(unknown)));
        assertThat(shown).extracting(Alert::severity, Alert::cause).containsExactly(tuple(Severity.CRITICAL, "Boom"));
    }

    @Test
    void theAlertOfAGrantThatLeftTheSettingsResolves() {
        startWith("grants.etl.user=etl", "grants.etl.file=hdfs://lake/tokens");
        timeline.say(new TokenReport("etl", TokenReport.Action.FAILED, List.of(), 2, "refused", time(1)));
        timeline.jdbi.useTransaction(handle -> timeline.dispatcher.applySettings(handle, time(2)));
        assertThat(timeline.firing()).containsExactly("token-renewal-failing");
        timeline.replaceSettings().jdbi.useTransaction(handle -> timeline.dispatcher.applySettings(handle, time(3)));
        assertThat(timeline.firing()).isEmpty();
    }

    @Test
    void failuresThatAreFarApartAreNoStorm() {
        startWith("alerts.storm.after=2");
        IntStream.rangeClosed(1, 6).forEach(minute -> failMany(minute + "-", 1, minute * 61));

        assertThat(timeline.column("SELECT id FROM alert WHERE storm IS NOT NULL"))
                .isEmpty();
        assertThat(timeline.told("ops")).hasSize(6);
    }
}
