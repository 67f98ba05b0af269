package io.tidewatch.notification.delivery.receivers;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidewatch.events.Alert;
import io.tidewatch.events.Diagnosis;
import io.tidewatch.events.Json;
import io.tidewatch.events.RestorePoint;
import io.tidewatch.events.Severity;
import io.tidewatch.events.StormGroup;
import io.tidewatch.messages.Message;
import io.tidewatch.notification.Timeline;
import io.tidewatch.settings.AlertSettings;
import io.tidewatch.settings.ReceiverSettings;
import java.io.IOException;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class VendorsTest {
    private static final String PATH = "hdfs://lake/检查点/a_b*c/c3200f55280f44addc9d8fac0558f0d6/chk-20";
    private static final String LINK = "https://tidewatch.example.com/api/v1/alerts/1";
    private static final String HOSTILE = "<!channel> @all <at user_id=\"all\">x</at> <@U1> [a](http://b)\nBcc: x";

    @Retention(RetentionPolicy.RUNTIME)
    @ParameterizedTest
    @EnumSource(names = {"SLACK", "TEAMS", "PAGERDUTY", "DINGTALK", "FEISHU", "WECOM"})
    private @interface ForEachVendor {}

    private volatile Instant now = Timeline.START;
    private FakeVendor vendor;
    private Receiver receiver;

    private void start(ReceiverSettings.Type type, String... more) throws IOException {
        vendor = new FakeVendor(type, () -> now);
        connect(type, vendor.address(), more);
    }

    private void connect(ReceiverSettings.Type type, String address, String... more) {
        String key = "alerts.receivers.it.";
        AlertSettings alerts = Timeline.configuration(
                        key + "type=" + type.name().toLowerCase(Locale.ROOT),
                        key + "url=" + address + FakeVendor.PATH,
                        switch (type) {
                            case DINGTALK, FEISHU -> key + "secret=" + FakeVendor.SECRET;
                            case PAGERDUTY -> key + "routing-key=" + FakeVendor.ROUTING_KEY;
                            default -> "";
                        },
                        String.join("\n", more))
                .settings()
                .alerts();
        InstantSource source = () -> now;
        receiver = Receivers.of(alerts.receivers().get("it"), alerts, mail -> null, source.withZone(ZoneOffset.UTC));
    }

    @AfterEach
    void stop() {
        vendor.close();
    }

    private static Alert alert(Alert.State state, String name, String cause, String path, int runs) {
        UUID id = new UUID(0, 1);
        RestorePoint point = new RestorePoint(
                RestorePoint.Status.VERIFIED,
                path,
                null,
                null,
                null,
                id,
                null,
                false,
                false,
                null,
                null,
                false,
                false,
                null);
        return new Alert(
                id,
                "job-failed",
                Severity.CRITICAL,
                state,
                "Job " + name + " failed on east",
                Timeline.START,
                state == Alert.State.FIRING ? null : Timeline.START,
                new Alert.Job(name, "a", "east"),
                cause,
                runs == 1 ? point : null,
                Collections.nCopies(
                        Math.min(runs, Alert.MAX_RUNS), new Alert.AffectedRun(id, name, "a", point, Map.of())),
                runs,
                LINK,
                List.of(new Alert.Link("Logs", "javascript:alert(1)")),
                "east",
                null,
                null,
                null,
                false,
                null,
                List.of(),
                null,
                null,
                Map.of(),
                List.of(),
                null,
                null,
                null,
                null);
    }

    private static Alert failure(String name, String cause) {
        return alert(Alert.State.FIRING, name, cause, PATH, 1);
    }

    private String send(Alert alert) throws InterruptedException {
        now = now.plus(receiver.rules().minInterval());
        assertThat(receiver.send(UUID.randomUUID(), alert)).isInstanceOf(Outcome.Delivered.class);
        return vendor.accepted.get(vendor.accepted.size() - 1).toString();
    }

    private static Alert customized(Alert alert, String text, String... mentions) {
        Message.Template template = Timeline.configuration(
                        Timeline.receiver("it"),
                        "alerts.receivers.it.template.title={{labels.team}}: {{rule}}",
                        "alerts.receivers.it.template.text=" + text)
                .settings()
                .alerts()
                .receivers()
                .get("it")
                .template();
        return Message.customized(alert.withLabels(Map.of("team", "payments")), template, List.of(mentions));
    }

    @ForEachVendor
    void aTemplateReplacesTheWordsButNotTheStateAndTheLinkAndAJobStillMentionsNobody(ReceiverSettings.Type type)
            throws Exception {
        start(type);
        String text =
                "{{#firing}}{{#restorePoint}}Use {{path}} for{{/restorePoint}} {{job.name}}{{diagnosis.title}}{{labels.none}}{{runs.name}}{{summary.rule}}{{#source}}{{^.}}?{{/.}}{{/source}}.{{/firing}}";

        assertThat(send(customized(failure("orders", "Boom"), text)))
                .contains("[CRITICAL] payments: job-failed", "Use " + PATH + " for orders.", LINK)
                .doesNotContain("Boom");
        assertThat(send(customized(failure(HOSTILE, "Boom"), text)))
                .doesNotContain("\\nBcc")
                .matches(sent -> !sent.contains("<!channel>")
                        || type == ReceiverSettings.Type.TEAMS
                        || type == ReceiverSettings.Type.PAGERDUTY);
        assertThat(send(customized(failure("orders", "x".repeat(1_900)), "{{cause}}".repeat(12))))
                .contains(PATH + " (verified)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SLACK     | U1 SAB2 all       | <@U1>  <!subteam^SAB2>  <!channel>
            TEAMS     | ana@example.com   | "text":"<at>ana@example.com</at>"
            DINGTALK  | 13800000000       | "atMobiles":["13800000000"]
            DINGTALK  | all               | "isAtAll":true
            FEISHU    | ou_1              | <at user_id=\\"ou_1\\"></at>
            WECOM     | ana all           | "mentioned_list":["ana","@all"]
            PAGERDUTY | ana               | "labels":{"team":"payments"}
            """)
    void mentionsAndLabelsAreInTheVendorsOwnForm(ReceiverSettings.Type type, String mentions, String expected)
            throws Exception {
        start(type);

        assertThat(send(customized(failure("orders", "Boom"), "{{summary}}", mentions.split(" ", -1))))
                .contains(expected);
    }

    @Test
    void alertmanagerGetsLabelsThatNeitherReplaceOursNorChangeLater() throws Exception {
        start(ReceiverSettings.Type.ALERTMANAGER);
        Alert first = failure("orders", "Boom").withLabels(Map.of("example.com/team", "payments", "severity", "info"));
        send(receiver.rules().keepingIdentity(first, first.withLabels(Map.of("team", "search"))));

        assertThat(vendor.accepted.get(0).at("/0/labels").toString())
                .contains("\"example_com_team\":\"payments\"", "\"severity\":\"critical\"")
                .doesNotContain("search");
    }

    @ForEachVendor
    void aMessageHasTheJobTheCauseTheRestorePointAndALink(ReceiverSettings.Type type) throws Exception {
        start(type);

        assertThat(send(failure("orders", "java.io.IOException: Boom")))
                .contains(
                        "[CRITICAL] Job orders failed on east", "java.io.IOException: Boom", PATH + " (verified)", LINK)
                .doesNotContain("javascript:");
        assertThat(send(alert(Alert.State.RESOLVED, "orders", "Boom", PATH, 1)))
                .containsIgnoringCase("resolve")
                .doesNotContain(PATH);
    }

    private static Alert diagnosed(Alert alert, String summary, String where, String advice) {
        return alert.withDiagnosis(new Diagnosis(
                Diagnosis.Category.STORAGE, "NameNode in safe mode", summary, where, where, where, true, advice));
    }

    @ForEachVendor
    void aMessageLeadsWithTheDiagnosisAndSaysItsCauseOnce(ReceiverSettings.Type type) throws Exception {
        start(type);

        assertThat(send(diagnosed(failure("orders", "java.io.EOFException"), "Cannot create /a", "sink", "Wait.")))
                .containsSubsequence(
                        "Diagnosis: storage, NameNode in safe mode",
                        "Cause: Cannot create /a",
                        "Where: operator sink, worker sink, at sink",
                        "Advice: Wait.",
                        "Root cause: java.io.EOFException",
                        PATH);
        assertThat(send(diagnosed(
                        failure("orders", "java.io.IOException: Cannot create /a"),
                        "IOException: Cannot create /a",
                        null,
                        "Wait.")))
                .doesNotContain("Root cause", "Where");
    }

    @ForEachVendor
    void theSummaryOfADiagnosisIsNeverCut(ReceiverSettings.Type type) throws Exception {
        start(type);

        for (String unit : List.of("订", "🚀", "&", "a")) {
            String summary = unit.repeat(297 / unit.length()) + "END";
            for (int runs : List.of(1, 500)) {
                Alert huge = alert(Alert.State.FIRING, unit.repeat(240), "长".repeat(2_000), PATH, runs);

                assertThat(send(diagnosed(huge, summary, unit.repeat(250), unit.repeat(990)))
                                .replace("&amp;", "&"))
                        .contains(
                                "Diagnosis: storage", "Cause: " + summary, LINK, runs == 1 ? PATH : "more at the link");
            }
        }
    }

    @Test
    void aStormsGroupsAreNotCutWithItsNames() throws Exception {
        start(ReceiverSettings.Type.WECOM);
        List<StormGroup> groups =
                List.of(new StormGroup(212, Diagnosis.Category.STORAGE, "NameNode in safe mode", null));
        ObjectNode storm = Json.MAPPER.valueToTree(
                alert(Alert.State.FIRING, "a", null, PATH, 212).withGroups(groups));
        storm.put("summary", "212 more job-failed on east (" + "订".repeat(900) + "). " + StormGroup.inWords(groups));

        assertThat(send(Json.read(storm.toString(), Alert.class)))
                .contains("212 jobs: storage, NameNode in safe mode.");
    }

    @ParameterizedTest
    @CsvSource({"PAGERDUTY, /dedup_key, /payload/summary", "ALERTMANAGER, /0/labels, /0/annotations/description"})
    void aLateDiagnosisKeepsThePagersIdentity(ReceiverSettings.Type type, String identity, String text)
            throws Exception {
        start(type);
        send(failure("orders", null));

        send(diagnosed(failure("orders", "Boom"), "Cannot create /a", null, "Wait.")
                .withUpdate(true));

        JsonNode update = vendor.accepted.get(1);
        assertThat(update.at(identity).toString())
                .isNotEmpty()
                .isEqualTo(vendor.accepted.get(0).at(identity).toString());
        assertThat(update.at(text).asText()).contains("storage", "Cannot create /a");
    }

    @ForEachVendor
    void onlyAnUpdateIsMarkedAsOne(ReceiverSettings.Type type) throws Exception {
        start(type);

        assertThat(send(failure("orders", null))).doesNotContain("UPDATE");
        assertThat(send(failure("orders", "Boom").withUpdate(true)))
                .contains("[UPDATE] [CRITICAL] Job orders failed", "Boom");
    }

    @ForEachVendor
    void tooManyBytesAreCutBetweenCharactersAndThePathAndTheLinkStay(ReceiverSettings.Type type) throws Exception {
        start(type);
        for (String unit : List.of("订", "🚀", "&", "a🚀")) {
            assertThat(send(failure(unit.repeat(240), unit.repeat(990))))
                    .contains(PATH, LINK)
                    .doesNotContain("\uFFFD")
                    .doesNotContainPattern("\\p{Cs}");
        }
        String longest = "hdfs:/" + "长".repeat(1_990);

        assertThat(send(alert(Alert.State.FIRING, "orders", "Boom", longest, 1)).replace(longest, ""))
                .contains(LINK)
                .doesNotContain("长");
        assertThat(send(alert(Alert.State.FIRING, "订".repeat(500), "Boom", longest, 500)))
                .contains(LINK, "more at the link");
    }

    @ForEachVendor
    void itsPaceKeepsWithinTheRateLimit(ReceiverSettings.Type type) throws Exception {
        start(type);
        for (int i = 0; i < 125; i++) {
            send(failure("orders", "Boom"));
        }

        assertThat(vendor.accepted).hasSize(125);
    }

    @ParameterizedTest
    @EnumSource(names = {"DINGTALK", "FEISHU", "WECOM"})
    void aChatThatParsesPlainTextGetsNoMention(ReceiverSettings.Type type) throws Exception {
        start(type);

        assertThat(send(diagnosed(failure("orders", "Boom"), HOSTILE, HOSTILE, HOSTILE)))
                .doesNotContain("<", "@all", "\\nBcc");
        assertThat(send(alert(Alert.State.FIRING, HOSTILE, HOSTILE, "hdfs:/<@U1>/@all", 1)))
                .doesNotContain("<", "@all", "\\nBcc", "hdfs:");
    }

    @Test
    void pagerDutyGetsAnUpdateUnderTheSameKeyAndOnlyInTheFirstMinute() throws Exception {
        start(ReceiverSettings.Type.PAGERDUTY);
        send(failure("orders", null));
        send(failure("orders", "Boom").withUpdate(true));

        assertThat(vendor.accepted.get(1).path("dedup_key"))
                .isEqualTo(vendor.accepted.get(0).path("dedup_key"));
        assertThat(receiver.rules().whyNoUpdate(now, now.plusSeconds(60))).isEmpty();
        assertThat(receiver.rules().whyNoUpdate(now, now.plusSeconds(61))).isPresent();
    }

    @Test
    void alertmanagerGetsAnUpdateWithTheSameLabelsThoughItsJobsHaveChanged() throws Exception {
        start(ReceiverSettings.Type.ALERTMANAGER);
        Alert first = failure("orders", null);
        send(first);
        send(receiver.rules()
                .keepingIdentity(first, failure("orders", "Boom").withJob(null).withUpdate(true)));

        JsonNode update = vendor.accepted.get(1).path(0);
        assertThat(update.path("labels")).isEqualTo(vendor.accepted.get(0).at("/0/labels"));
        assertThat(update.at("/annotations/description").asText()).startsWith("[UPDATE]\nCause: Boom");
    }

    @Test
    void slackGetsNamesOnlyEscapedAndAsPlainText() throws Exception {
        start(ReceiverSettings.Type.SLACK);
        assertThat(send(failure(HOSTILE, HOSTILE)))
                .contains("&lt;!channel&gt;", "\"mrkdwn\":false")
                .doesNotContain("<!", "<@");

        assertThat(vendor.accepted.get(0).path("blocks").valueStream().map(block -> block.path("text")))
                .filteredOn(text -> text.path("text").asText().contains("@all"))
                .extracting(text -> text.path("type").asText())
                .containsExactly("plain_text", "plain_text");
    }

    @Test
    void teamsGetsNamesOnlyWhereNoMarkdownIsRead() throws Exception {
        start(ReceiverSettings.Type.TEAMS);
        send(failure(HOSTILE, HOSTILE));

        assertThat(vendor.accepted.get(0).findParents("text"))
                .extracting(node -> node.path("type").asText())
                .containsOnly("TextRun");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            DINGTALK  | 200 | {"errcode":310000,"errmsg":"T0PSECRET"} | Refused | HTTP 200, errcode 310000
            DINGTALK  | 200 | {"errcode":-1}                          | Failed  | HTTP 200, errcode -1
            DINGTALK  | 200 | {"errcode":410100}                      | Failed  | HTTP 200, errcode 410100
            DINGTALK  | 200 | {"errcode":660026}                      | Failed  | HTTP 200, errcode 660026
            DINGTALK  | 403 | {"errcode":130101}                      | Failed  | HTTP 403, errcode 130101
            FEISHU    | 400 | {"code":9499,"msg":"too many request"}  | Failed  | HTTP 400, code 9499
            FEISHU    | 200 | {"code":9499,"msg":"too many request"}  | Failed  | HTTP 200, code 9499
            FEISHU    | 400 | {"code":9499,"msg":"Bad Request"}       | Refused | HTTP 400
            FEISHU    | 400 | {"code":99991400}                       | Failed  | HTTP 400, code 99991400
            FEISHU    | 400 | {"code":0}                              | Refused | HTTP 400
            WECOM     | 200 | {"errcode":45033}                       | Failed  | HTTP 200, errcode 45033
            WECOM     | 400 | {"errcode":45009}                       | Failed  | HTTP 400, errcode 45009
            FEISHU    | 200 | {"code":19021,"StatusCode":0}           | Refused | HTTP 200, code 19021
            FEISHU    | 200 | {"code":11232}                          | Failed  | HTTP 200, code 11232
            WECOM     | 200 | {"errcode":93000}                       | Refused | HTTP 200, errcode 93000
            WECOM     | 200 | {"errcode":45009}                       | Failed  | HTTP 200, errcode 45009
            WECOM     | 200 | <html>Log in, T0PSECRET</html>          | Failed  | HTTP 200 without errcode: something else answered
            TEAMS     | 200 | Endpoint returned HTTP error 429        | Failed  | HTTP 200, HTTP error 429
            TEAMS     | 200 | Endpoint returned HTTP error 413        | Refused | HTTP 200, HTTP error 413
            SLACK     | 404 | channel_not_found                       | Refused | HTTP 404 channel_not_found
            SLACK     | 500 | Cannot serve /hook/T0PSECRET            | Failed  | HTTP 500
            PAGERDUTY | 400 | {}                                      | Refused | HTTP 400
            PAGERDUTY | 429 | {}                                      | Failed  | HTTP 429
            WEBHOOK   | 404 | {}                                      | Failed  | HTTP 404
            """)
    void aRefusalIsRetriedOnlyIfItsCodeAllowsAndQuotesNoSecret(
            ReceiverSettings.Type type, int status, String body, String kind, String answer) throws Exception {
        start(type);
        vendor.forced = new FakeVendor.Reply(status, body);

        Outcome outcome = receiver.send(UUID.randomUUID(), failure("orders", "Boom"));

        assertThat(List.of(outcome.getClass().getSimpleName(), outcome.answer()))
                .containsExactly(kind, answer);
    }

    @ForEachVendor
    void aServerThatIsDownIsNotNamed(ReceiverSettings.Type type) throws Exception {
        start(type);
        vendor.close();

        assertThat(receiver.send(UUID.randomUUID(), failure("orders", "Boom")))
                .isEqualTo(new Outcome.Failed("cannot connect", Duration.ZERO));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theProxyIsUsedUnlessAReceiverSaysNot(boolean use) throws Exception {
        start(ReceiverSettings.Type.WEBHOOK);
        try (FakeVendor proxy = new FakeVendor(ReceiverSettings.Type.WEBHOOK, () -> now)) {
            connect(
                    ReceiverSettings.Type.WEBHOOK,
                    vendor.address(),
                    "alerts.proxy=" + proxy.address(),
                    "alerts.receivers.it.use-proxy=" + use);
            receiver.send(UUID.randomUUID(), failure("orders", "Boom"));

            assertThat(use ? proxy.targets : vendor.targets)
                    .containsExactly((use ? vendor.address() : "") + FakeVendor.PATH);
            assertThat(use ? vendor.targets : proxy.targets).isEmpty();
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            120                           | 120
            Sun, 01 Mar 2026 12:05:00 GMT | 300
            Sun, 01 Mar 2026 11:00:00 GMT | 0
            soon                          | 0
            """)
    void retryAfterIsSecondsOrADate(String header, int seconds) throws IOException {
        start(ReceiverSettings.Type.WEBHOOK);

        assertThat(HttpReceiver.retryAfter(header, now)).hasSeconds(seconds);
    }
}
