package io.tidewatch.poller.flink;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidewatch.poller.loop.ThrottledExecutor;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestLimiterTest {
    private final Deque<Map.Entry<String, Runnable>> tasks = new ArrayDeque<>();

    @ParameterizedTest
    @CsvSource({"true, false, immediate", "true, true, yielding", "false, false, throttled", "false, true, throttled"})
    void aFailuresRequestWaitsOnlyInAStormAndNeverBehindRoutineOnes(boolean failure, boolean storm, String executor) {
        RequestLimiter limiter = new RequestLimiter(
                named("immediate"), new ThrottledExecutor(named("yielding")), named("throttled"), () -> storm);
        List<String> startedOn = new ArrayList<>();

        limiter.submit(failure, Instant.EPOCH, request -> {
            startedOn.add(tasks.element().getKey());
            return Future.succeededFuture();
        });
        runTasks();

        assertThat(startedOn).containsExactly(executor);
    }

    @Test
    void inAStormAClusterThatAnswersKeepsItsTurnFor32Requests() {
        ThrottledExecutor yielding = new ThrottledExecutor(named("yielding"));
        RequestLimiter limiter = new RequestLimiter(Runnable::run, yielding, named("throttled"), () -> true);
        List<String> order = new ArrayList<>();

        for (int failure = 0; failure < 40; failure++) {
            limiter.submit(true, Instant.EPOCH, request -> {
                order.add("own");
                return Future.succeededFuture();
            });
        }
        yielding.execute(() -> order.add("another cluster's"));
        runTasks();

        assertThat(order).hasSize(41).element(32).isEqualTo("another cluster's");
    }

    private void runTasks() {
        while (!tasks.isEmpty()) {
            tasks.element().getValue().run();
            tasks.remove();
        }
    }

    private Executor named(String name) {
        return task -> tasks.add(Map.entry(name, task));
    }
}
