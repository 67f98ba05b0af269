package io.tidewatch.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.tidewatch.system.rig.Hook;
import io.tidewatch.system.rig.Http;
import io.tidewatch.system.rig.Rig;
import io.tidewatch.system.rig.ScriptedCluster;
import io.tidewatch.system.rig.ScriptedJob;
import io.tidewatch.system.rig.Stores;
import io.tidewatch.system.rig.Wait;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Receivers that hang, refuse and come back. */
class DeliveryIT {
    private static final ScriptedCluster CLUSTER = new ScriptedCluster();
    private static final Hook FLAKY = new Hook();
    private static final Hook HANGING = new Hook();
    private static Rig rig;

    @BeforeAll
    static void start() {
        HANGING.answerWith(Http.HANG);
        rig = new Rig("delivery")
                .set("alerts.storm.after", "1000")
                .source("east", CLUSTER.url())
                .receiver("flaky", FLAKY)
                .set("alerts.receivers.flaky.timeout", "2s")
                .receiver("hanging", HANGING)
                .set("alerts.receivers.hanging.timeout", "1h")
                .start();
    }

    @AfterAll
    static void stop() throws IOException {
        try {
            assertThat(rig.logs()
                            + rig.api.get("deliveries")
                            + rig.api.request("/q/metrics").body())
                    .doesNotContain(Hook.PATH, Hook.SECRET);
        } finally {
            rig.close();
            FLAKY.close();
            HANGING.close();
            CLUSTER.close();
        }
    }

    @Test
    void aReceiverThatHangsDelaysNoOther() {
        FLAKY.answerWith(Hook.status(200));
        List<ScriptedJob> jobs = IntStream.range(0, 30)
                .mapToObj(n -> CLUSTER.submit("many-" + n))
                .toList();
        jobs.forEach(job -> job.fail("Boom"));
        jobs.forEach(job -> rig.hook.await(job.name, "job-failed firing"));
        assertThat(HANGING.requests()).isNotEmpty();
        assertThat(rig.api.list("deliveries?receiver=hanging"))
                .allMatch(delivery -> delivery.path("lastAnswer").isNull());
    }

    @Test
    @Tag("slow")
    void aReceiverThatDiesInAStormGetsEveryMessageLaterAndNeverMoreThanEightAtOnce() throws IOException {
        AtomicInteger answered = new AtomicInteger();
        AtomicInteger inProgress = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        FLAKY.answerWith(exchange -> {
            if (answered.incrementAndGet() <= 20) {
                most.accumulateAndGet(inProgress.incrementAndGet(), Math::max);
                LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
                inProgress.decrementAndGet();
                Http.reply(exchange, 200, "");
            }
        });
        List<ScriptedJob> jobs = IntStream.range(0, 120)
                .mapToObj(n -> CLUSTER.submit("storm-" + n))
                .toList();
        jobs.forEach(job -> job.fail("Boom"));
        jobs.forEach(job -> rig.hook.await(job.name, "job-failed firing"));
        Wait.until(() -> assertThat(rig.logs()).contains("Cannot deliver to flaky: no answer within 2000 ms"));

        FLAKY.answerWith(Hook.status(204));
        Wait.until(() -> assertThat(rig.api.list("deliveries?receiver=flaky&state=pending&limit=1000"))
                .noneMatch(delivery -> rig.api
                        .get("alerts/%s", delivery.path("alertId").asText())
                        .path("summary")
                        .asText()
                        .contains("storm-")));
        assertThat(jobs).allSatisfy(job -> Hook.assertOneMessageAndItsUpdates(FLAKY.withUpdatesAbout(job.name)));
        assertThat(most).hasValueBetween(1, 8);
    }

    @Test
    void aDeliveryIsRetriedAcrossARestartWithItsIdAndInOrder() {
        FLAKY.answerWith(Http.HANG);
        ScriptedJob job = CLUSTER.submit("retried");
        job.fail("Boom");
        awaitDelivery(
                "retried", delivery -> delivery.path("lastAnswer").asText().equals("no answer within 2000 ms"));
        CLUSTER.resubmit(job);
        rig.hook.await("retried", "job-failed firing", "job-failed resolved");

        rig.notification.kill();
        FLAKY.answerWith(Hook.status(200));
        Stores.start(rig.notification);

        Wait.until(() -> assertThat(FLAKY.told("retried")).endsWith("job-failed firing", "job-failed resolved"));
        List<Hook.Request> all = FLAKY.about("retried");
        assertThat(all).allMatch(Hook.Request::signed).hasSizeGreaterThan(2);
        assertThat(all.subList(0, all.size() - 1).stream()
                        .map(request -> request.id() + request.body())
                        .distinct())
                .hasSize(1);
    }

    @Test
    void respectsRetryAfterAndGivesUpAfterADay() {
        FLAKY.answerWith(exchange -> {
            exchange.getResponseHeaders().add("Retry-After", "3600");
            Http.reply(exchange, 429, "");
        });
        CLUSTER.submit("throttled").fail("Boom");
        JsonNode delivery = awaitDelivery(
                "throttled", seen -> seen.path("lastAnswer").asText().equals("HTTP 429"));
        assertThat(Instant.parse(delivery.path("nextAttemptAt").asText()))
                .isAfter(Instant.now().plusSeconds(3_400));

        for (int hours : List.of(23, 24)) {
            rig.sql(
                    "UPDATE notification.delivery SET created_at = now() - interval '%d h', due_at = now() WHERE id = '%s'"
                            .formatted(hours, delivery.path("id").asText()));
            awaitDelivery(
                    "throttled",
                    seen -> hours == 24
                            ? seen.path("state").asText().equals("failed")
                            : Instant.parse(seen.path("nextAttemptAt").asText())
                                    .isAfter(Instant.now().plusSeconds(3_400)));
        }
        assertThat(FLAKY.about("throttled")).hasSize(3);
    }

    @Test
    void http410IsNotRetried() {
        FLAKY.answerWith(Hook.status(410));
        CLUSTER.submit("gone").fail("Boom");
        assertThat(awaitDelivery("gone", seen -> seen.path("state").asText().equals("failed"))
                        .path("attempts")
                        .asInt())
                .isOne();
    }

    private static JsonNode awaitDelivery(String job, Predicate<JsonNode> wanted) {
        String alert = Wait.forOne(() -> rig.hook.about(job)).alert().path("id").asText();
        return Wait.forOne(() -> rig.api.list("deliveries?receiver=flaky&alert=%s", alert).stream()
                .filter(wanted)
                .toList());
    }
}
