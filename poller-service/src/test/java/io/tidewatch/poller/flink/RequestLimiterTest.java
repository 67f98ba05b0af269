package io.tidewatch.poller.flink;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RequestLimiterTest {
    private final Deque<Map.Entry<String, Runnable>> tasks = new ArrayDeque<>();

    @ParameterizedTest
    @CsvSource({"true, false, immediate", "true, true, yielding", "false, false, throttled", "false, true, throttled"})
    void aFailuresRequestWaitsOnlyInAStormAndNeverBehindRoutineOnes(boolean failure, boolean storm, String executor) {
        RequestLimiter limiter =
                new RequestLimiter(named("immediate"), named("yielding"), named("throttled"), () -> storm);
        List<String> startedOn = new ArrayList<>();

        limiter.submit(failure, Instant.EPOCH, request -> {
            startedOn.add(tasks.element().getKey());
            return Future.succeededFuture();
        });
        while (!tasks.isEmpty()) {
            tasks.element().getValue().run();
            tasks.remove();
        }

        assertThat(startedOn).containsExactly(executor);
    }

    private Executor named(String name) {
        return task -> tasks.add(Map.entry(name, task));
    }
}
