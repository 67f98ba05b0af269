package io.tidewatch.plugin.jobmanager;

import java.util.Collections;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.apache.flink.core.failure.FailureEnricher;

/** Signals each failure, whether or not Flink then restarts the job. It adds no label. */
public final class SignalEnricher implements FailureEnricher {
    private final Consumer<Signal> sender;

    SignalEnricher(Consumer<Signal> sender) {
        this.sender = sender;
    }

    @Override
    public Set<String> getOutputKeys() {
        return Collections.emptySet();
    }

    @Override
    public CompletableFuture<Map<String, String>> processFailure(Throwable cause, Context context) {
        sender.accept(Signal.about(context.getJobInfo().getJobId().toHexString())
                .with("failedAt", System.currentTimeMillis())
                .with("trace", cause));
        return CompletableFuture.completedFuture(Collections.emptyMap());
    }
}
