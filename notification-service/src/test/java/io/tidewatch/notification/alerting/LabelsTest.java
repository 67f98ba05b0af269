package io.tidewatch.notification.alerting;

import static io.tidewatch.notification.Timeline.Job.running;
import static io.tidewatch.notification.Timeline.time;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.tidewatch.events.Alert;
import io.tidewatch.events.Application;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.Deployment;
import io.tidewatch.events.JobState;
import io.tidewatch.events.Json;
import io.tidewatch.notification.Timeline;
import io.tidewatch.notification.Timeline.Job;
import io.tidewatch.notification.alerting.silences.Silence;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LabelsTest {
    private static final String TEAMS = Stream.of("payments", "search")
            .map(team -> Timeline.receiver(team)
                    + "\nalerts.routes.%1$s.match.labels.team=%1$s\nalerts.routes.%1$s.receivers=%1$s".formatted(team))
            .collect(joining("\n", "", "\nalerts.routes.rest.fallback=true\nalerts.routes.rest.receivers=ops"));
    private static final Map<String, String> PAYMENTS = Map.of("team", "payments");
    private static final Job ORDERS = running("1", "orders", 0);

    private static Cluster onYarn(String... tags) {
        return new Cluster(
                "app",
                "east",
                "flink",
                "http://jm",
                new Application("app", "ana", "etl", List.of(tags), time(0), 1, false, "", "", null, null),
                null);
    }

    private static Cluster inKubernetes(Map<String, String> labels) {
        return new Cluster(
                "k8s",
                "east",
                "flink",
                "http://jm",
                null,
                new Deployment(
                        "shop",
                        "orders",
                        time(0),
                        Deployment.Phase.STEADY,
                        null,
                        null,
                        null,
                        false,
                        List.of(),
                        false,
                        labels,
                        null));
    }

    private static List<String> reached(Timeline timeline) {
        return timeline.column(
                "SELECT receiver FROM delivery WHERE receiver <> '(alerts topic)' AND alert_state = 'FIRING' ORDER BY number");
    }

    @Test
    void eachPlaceIsStrongerThanTheOneBefore() {
        Timeline timeline = new Timeline("""
                sources.east.type=yarn
                sources.east.labels.c=source
                sources.east.labels.d=source
                jobs.first.match.job=ord.*
                jobs.first.labels.d=first
                jobs.second.match.labels.b=tag
                jobs.second.labels.d=second
                jobs.second.labels.e=second
                jobs.second.runbook=https://wiki/pay#orders
                jobs.third.match.job=other
                jobs.third.labels.f=third
                """);
        timeline.on(onYarn("b=tag", "c:tag", "plain"))
                .at(5)
                .report(ORDERS.labelled(Map.of("a", "own", "b", "own")).failed("Boom"));

        Alert alert = timeline.alerts().get(0);
        assertThat(alert.labels())
                .isEqualTo(Map.of("a", "own", "b", "tag", "c", "source", "d", "first", "e", "second"));
        assertThat(alert.links()).contains(new Alert.Link("Runbook", "https://wiki/pay#orders"));
        assertThat(Json.read(timeline.column("SELECT labels FROM job").get(0), Map.class)
                        .toString())
                .isEqualTo(alert.labels().toString());
    }

    @Test
    void kubernetesGivesItsLabelsAndTheNamespaceAndAChangeReachesTheJob() {
        Timeline timeline = new Timeline(TEAMS).on(inKubernetes(PAYMENTS)).report(ORDERS);
        timeline.on(inKubernetes(Map.of("team", "search", "namespace", "forged")))
                .at(5)
                .live("1");
        assertThat(timeline.column("SELECT labels FROM job"))
                .containsExactly("{\"team\": \"search\", \"namespace\": \"shop\"}");

        assertThat(reached(timeline.report(ORDERS.failed("Boom")))).containsExactly("search");
    }

    @Test
    void anAlertAboutSeveralJobsReachesEachTeamAlsoWhereTheyShareAName() {
        Timeline timeline = new Timeline(TEAMS)
                .report(running("1", "Flink Streaming Job", 0).labelled(Map.of("team", "payments", "env", "prod")))
                .report(running("2", "Flink Streaming Job", 0).labelled(Map.of("team", "search", "env", "prod")));
        timeline.at(10).missed().at(80).heartbeat();

        assertThat(reached(timeline)).containsExactlyInAnyOrder("payments", "search");
        Alert alert = timeline.alerts().get(0);
        assertThat(alert.labels()).isEqualTo(Map.of("env", "prod"));
        assertThat(alert.runs())
                .extracting(run -> run.jobId() + run.labels().get("team"))
                .containsExactlyInAnyOrder("1payments", "2search");
    }

    @Test
    void aRunThatFailsAtItsStartKeepsTheLabelsOfTheRunBeforeButOneWithoutLabelsDoesNot() {
        Timeline timeline =
                new Timeline(TEAMS).at(5).report(ORDERS.labelled(PAYMENTS).in(JobState.CANCELED));
        timeline.at(10).report(running("2", "orders", 8).failed("Cannot restore"));
        timeline.at(20)
                .report(running("3", "orders", 15).labelled(Map.of()))
                .report(running("3", "orders", 15).failed("Boom"));

        assertThat(reached(timeline)).containsExactly("payments", "ops");
    }

    @Test
    void labelsThatComeLateOrByAReloadBringAnOpenAlertToItsTeamAndToNobodyTwice() {
        Timeline timeline = new Timeline(TEAMS).at(5).report(ORDERS.failed("Boom"));
        timeline.at(6).report(ORDERS.labelled(PAYMENTS).failed("Boom")).review();
        assertThat(reached(timeline)).containsExactly("ops", "payments");

        timeline.replaceSettings(TEAMS, "jobs.all.labels.team=search");
        timeline.jdbi.useTransaction(handle -> timeline.dispatcher.applySettings(handle, time(7)));
        timeline.at(9).review();
        assertThat(reached(timeline)).containsExactly("ops", "payments", "search");
    }

    @Test
    void anOverrideAndASilenceSelectByLabel() {
        Timeline timeline = new Timeline(
                        "alerts.overrides.a.match.labels.env=test",
                        "alerts.overrides.a.rules.job-failed.severity=warning")
                .silence(new Silence(
                        UUID.randomUUID(),
                        Silence.Match.of(null, null, null, null, PAYMENTS),
                        "Upgrade",
                        null,
                        time(0),
                        time(60),
                        null));
        timeline.at(5)
                .report(ORDERS.labelled(PAYMENTS).failed("Boom"))
                .report(running("2", "trial", 0).labelled(Map.of("env", "test")).failed("Boom"));

        assertThat(timeline.alerts())
                .extracting(alert -> alert.severity() + " " + (alert.muted() != null))
                .containsExactly("CRITICAL true", "WARNING false");
    }

    @Test
    void aJobsOwnLabelsAndTagsSelectNoRecoveryPolicyAndGiveNoRightsEvenThroughTheSettings() {
        List<Map<String, String>> limits = List.of(Map.of("owner", "payments"));
        Timeline timeline = new Timeline("""
                jobs.derived.match.labels.team=payments
                jobs.derived.labels.owner=payments
                recovery.p.match.labels.owner=payments
                recovery.p.restore-from=hdfs:///state
                recovery.p.command[0]=flink
                """)
                .silence(new Silence(
                        UUID.randomUUID(),
                        new Silence.Match("east", null, null, null, null, null, null, null, Map.of(), limits),
                        "Ours",
                        "ana",
                        time(0),
                        time(60),
                        null));
        timeline.at(5)
                .report(running("1", "claims", 0)
                        .labelled(Map.of("team", "payments", "owner", "payments"))
                        .failed("Boom"));
        timeline.on(onYarn("team=payments", "owner=payments"))
                .at(6)
                .report(running("3", "tagged", 0).failed("Boom"));
        timeline.on(inKubernetes(PAYMENTS)).at(7).report(running("2", "is", 0).failed("Boom"));

        assertThat(timeline.alerts())
                .extracting(
                        alert -> alert.job().name(),
                        alert -> alert.labels().get("owner"),
                        alert -> alert.recovery() != null,
                        alert -> alert.muted() != null)
                .containsExactly(
                        tuple("claims", "payments", false, false),
                        tuple("tagged", "payments", false, false),
                        tuple("is", "payments", true, true));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
    recovery.p.match.tags=prod                                                                     | false
    recovery.p.match.labels.team=payments                                                          | false
    recovery.p.match.labels.owner=a jobs.j.match.tags=prod jobs.j.labels.owner=a                   | false
    recovery.p.match.tags=prod recovery.p.match.users=bob                                          | false
    recovery.p.match.tags=prod sources.east.filter.users=ana,bob                                   | false
    recovery.p.match.tags=prod recovery.p.match.users=ana                                          | true
    recovery.p.match.labels.team=payments recovery.p.match.users=ana                               | true
    recovery.p.match.labels.team=payments sources.east.filter.users=ana                            | true
    recovery.p.match.labels.owner=a jobs.j.match.tags=prod jobs.j.match.users=ana jobs.j.labels.owner=a | true
    """)
    void tagsSelectAPolicyOnlyAmongTheJobsOfNamedUsers(String keys, boolean selected) {
        Timeline timeline = new Timeline(keys.replace(' ', '\n'), """
    sources.east.type=yarn
    recovery.p.restore-from=hdfs:///state
    recovery.p.webhook.url=http://127.0.0.1:1/
    recovery.p.webhook.secret=c2VjcmV0LW9mLXRoZS1wbGF0Zm9ybS13ZWJob29r
    """);

        timeline.on(onYarn("prod", "team=payments")).at(5).report(ORDERS.failed("Boom"));

        assertThat(timeline.alerts().get(0).recovery() != null).isEqualTo(selected);
    }
}
