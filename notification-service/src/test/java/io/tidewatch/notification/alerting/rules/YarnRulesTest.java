package io.tidewatch.notification.alerting.rules;

import static io.tidewatch.notification.Timeline.time;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.events.Application;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.ClusterEnded;
import io.tidewatch.events.Crashes;
import io.tidewatch.events.Ending;
import io.tidewatch.events.JobState;
import io.tidewatch.events.Setup;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class YarnRulesTest {
    private static final Job ORDERS = Job.running("a", "orders", 0).checkpoint(5, 1);
    private static final String AM_DIED = "Application failed 1 times due to AM Container exited with exitCode: 137";

    private final Timeline timeline = new Timeline(
                    "sources.lake.type=yarn",
                    "sources.lake.job-name.tag=job",
                    "sources.lake.job-name.pattern=(.*)-[0-9]{8}")
            .on(application(1, "etl"))
            .at(1);

    private static Cluster application(int number, String name, String... tags) {
        Application.TokenLimits limits = new Application.TokenLimits(time(1_000), time(7_000));
        return new Cluster(
                "application_1_" + number,
                "lake",
                "flink",
                "http://node:1",
                new Application(
                        name,
                        "alice",
                        "root.default",
                        List.of(tags),
                        time(0),
                        1,
                        false,
                        "http://rm/app",
                        "http://node/logs",
                        limits,
                        null),
                null);
    }

    @Test
    void anApplicationThatDiesWithItsJobManagerAlertsOnceWithItsDiagnostics() {
        timeline.report(ORDERS).live("a").at(10).missed().at(12).end(Ending.Outcome.FAILED, AM_DIED);
        timeline.at(20)
                .newPoller()
                .missed()
                .end(Ending.Outcome.FAILED, AM_DIED)
                .at(200)
                .heartbeat();
        assertThat(timeline.told()).containsExactly("job-failed firing");
        assertThat(timeline.column("SELECT cause ->> 'summary' FROM run")).containsExactly(AM_DIED);

        timeline.on(application(2, "etl"))
                .at(300)
                .report(Job.running("b", "orders", 300))
                .at(305)
                .heartbeat();
        assertThat(timeline.told()).containsExactly("job-failed firing", "job-failed resolved");
    }

    @Test
    void aJobThatComesBackInTheNextAttemptIsNotLost() {
        timeline.report(ORDERS)
                .live("a")
                .at(10)
                .missed()
                .at(30)
                .live()
                .at(35)
                .report(Job.running("b", "orders", 35).restoredFrom(ORDERS))
                .live("b")
                .at(500)
                .heartbeat();
        assertThat(timeline.runs()).containsExactly("a LOST", "b RUNNING");
        assertThat(timeline.told()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "FINISHED, false, FINISHED, ''",
        "FINISHED, true, CANCELED, ''",
        "CANCELED, false, CANCELED, ''",
        "KILLED, false, CANCELED, job-killed firing",
        "UNKNOWN, false, LOST, job-lost firing"
    })
    void eachEndGivesItsStateAndItsAlert(Ending.Outcome outcome, boolean session, JobState state, String told) {
        timeline.report(ORDERS)
                .setUp(
                        new Setup(
                                session,
                                Setup.TokenSupply.KEYTAB,
                                true,
                                null,
                                false,
                                false,
                                null,
                                null,
                                false,
                                List.of()),
                        "a")
                .at(10)
                .end(outcome, "")
                .at(65)
                .heartbeat();
        assertThat(timeline.told()).isEmpty();
        timeline.at(611).heartbeat().at(616).heartbeat();
        assertThat(timeline.runs()).containsExactly("a " + state);
        assertThat(String.join(",", timeline.told())).isEqualTo(told);
    }

    @Test
    void anUnknownEndIsSettledByTheArchive() {
        timeline.report(ORDERS)
                .live("a")
                .at(10)
                .end(Ending.Outcome.UNKNOWN, "")
                .at(20)
                .archive(ORDERS.in(JobState.FINISHED), 9)
                .at(200)
                .heartbeat();
        assertThat(timeline.runs()).containsExactly("a FINISHED");
        assertThat(timeline.told()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "etl, orders, '', etl, orders, '', false",
        "etl-20260301, orders-20260301, '', etl-20260302, orders-20260302, '', false",
        "one, first, job=orders, two, second, job:orders, false",
        "etl, orders, '', other, orders, '', true"
    })
    void aKillIsNoAlertIfTheSameJobRunsAgain(
            String app, String job, String tag, String nextApp, String nextJob, String nextTag, boolean alerts) {
        timeline.on(application(1, app, tag))
                .report(Job.running("a", job, 0))
                .live("a")
                .at(10)
                .end(Ending.Outcome.KILLED, "killed by alice");
        timeline.on(application(2, nextApp, nextTag))
                .at(600)
                .report(Job.running("b", nextJob, 600))
                .live("b")
                .at(700)
                .heartbeat();
        assertThat(timeline.told()).isEqualTo(alerts ? List.of("job-killed firing") : List.of());
    }

    @Test
    void aPollerThatWasAwayLooksForTheSuccessorFirst() {
        timeline.report(ORDERS)
                .live("a")
                .at(10)
                .end(Ending.Outcome.KILLED, "")
                .at(900)
                .newPoller()
                .heartbeat();
        timeline.on(application(2, "etl"))
                .at(905)
                .report(Job.running("b", "orders", 60).restoredFrom(ORDERS))
                .live("b")
                .at(960)
                .heartbeat();
        assertThat(timeline.told()).isEmpty();
    }

    @Test
    void anApplicationThatFailsBeforeItsJobIsSeenAlertsUntilItsNextOneRuns() {
        timeline.at(10).missed().at(15).end(Ending.Outcome.FAILED, AM_DIED);
        assertThat(timeline.runs()).containsExactly("application_1_1 FAILED");
        timeline.on(application(2, "etl"))
                .at(100)
                .report(Job.running("b", "orders", 100))
                .at(105)
                .heartbeat();
        assertThat(timeline.told()).containsExactly("job-failed firing", "job-failed resolved");
    }

    @ParameterizedTest
    @ValueSource(strings = {"archive end", "end archive", "seen archive end"})
    void yarnAndTheArchiveTellOfOneFailure(String order) {
        for (String step : order.split(" ", -1)) {
            switch (step) {
                case "seen" -> timeline.at(5).missed();
                case "archive" -> timeline.at(20).archive(ORDERS.failed("Boom"), 10);
                default -> timeline.at(20).end(Ending.Outcome.FAILED, "");
            }
        }
        assertThat(timeline.told()).containsExactly("job-failed firing");
        assertThat(timeline.column("SELECT concat_ws(' ', engine_job_id, cluster, cause ->> 'summary') FROM run"))
                .containsExactly("a application_1_1 Boom");
    }

    @Test
    void whatEndedBeforeTheSourceWasWatchedIsHistory() {
        timeline.at(100)
                .newPoller()
                .say(new ClusterEnded(
                        application(1, "etl"), Ending.of(Ending.Outcome.FAILED, AM_DIED, time(50)), time(100)));
        assertThat(timeline.runs()).hasSize(1);
        assertThat(timeline.told()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "CREATED, 1 2 3 2 5, true",
        "CREATED, 1 2 3, false",
        "CREATED, 1 2 3 5 1, false",
        "RUNNING, 1 2 3 4 5, false"
    })
    void containersRunAwayOnlyIfTheyKeepGrowingAndTheJobDoesNotRun(JobState state, String counts, boolean alerts) {
        timeline.report(ORDERS.in(state)).live("a");
        Stream.of(counts.split(" ")).forEach(count -> timeline.at(10).containers(Integer.parseInt(count)));
        assertThat(timeline.at(305).heartbeat().told()).doesNotContain("containers-runaway firing");
        timeline.at(315).heartbeat().report(ORDERS);
        assertThat(timeline.told())
                .filteredOn(told -> told.startsWith("containers"))
                .isEqualTo(alerts ? List.of("containers-runaway firing", "containers-runaway resolved") : List.of());
    }

    @ParameterizedTest
    @CsvSource({"UNRENEWED, 1000", "RENEWED, 7000"})
    void aJobWithoutAKeytabIsToldWhenItWillDie(Setup.TokenSupply supply, int death) {
        timeline.report(ORDERS)
                .setUp(new Setup(false, supply, true, null, false, false, null, null, false, List.of()), "a")
                .at(death * 3 / 4)
                .heartbeat();
        assertThat(timeline.told()).containsExactly("no-keytab firing");
        timeline.at(death * 3 / 4 + 5).heartbeat().end(Ending.Outcome.CANCELED, "");
        assertThat(timeline.told())
                .containsExactly(
                        "no-keytab firing", "token-expiring firing", "no-keytab resolved", "token-expiring resolved");
        assertThat(timeline.column("SELECT summary || cause FROM alert"))
                .allMatch(text -> text.contains(time(death).toString()) && text.matches(".*login.keytab.*plugin.*"));
    }

    @ParameterizedTest
    @EnumSource(names = {"KEYTAB", "PLUGIN"})
    void aJobThatGetsNewTokensIsNotWarned(Setup.TokenSupply supply) {
        assertThat(timeline.report(ORDERS)
                        .setUp(new Setup(false, supply, true, null, false, false, null, null, false, List.of()), "a")
                        .at(9_000)
                        .heartbeat()
                        .told())
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {-600, 600})
    void theResourceManagersClockNeitherHidesAKillNorMovesItsAlert(int skew) {
        timeline.report(ORDERS).live("a").at(10).missed().at(12);
        timeline.say(new ClusterEnded(
                application(1, "etl"), Ending.of(Ending.Outcome.KILLED, "", time(10 + skew)), time(12)));

        assertThat(timeline.at(609).heartbeat().told()).isEmpty();
        assertThat(timeline.at(612).heartbeat().told()).containsExactly("job-killed firing");
    }

    @Test
    void attemptAfterAttemptIsAnAlertThoughNoneEverAnswers() {
        Crashes crashes = new Crashes(3, List.of(time(10), time(20), time(30)), null, null);
        Application looping =
                new Application("etl", "alice", "default", List.of(), time(0), 4, false, "", "", null, crashes);
        timeline.on(new Cluster("application_1_1", "lake", "flink", "", looping, null))
                .at(30)
                .missed()
                .at(2_000)
                .heartbeat();
        assertThat(timeline.told()).containsExactly("jobmanager-failing firing");

        assertThat(timeline.end(Ending.Outcome.CANCELED, "").firing()).isEmpty();
    }
}
