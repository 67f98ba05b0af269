package io.tidewatch.service;

import dev.failsafe.Failsafe;
import dev.failsafe.RetryPolicy;
import io.quarkus.runtime.ShutdownEvent;
import io.tidewatch.events.Text;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import org.jboss.logging.Logger;

/** Waits out an outage of Kafka or PostgreSQL, and says so once. */
@Singleton
public final class Outages {
    private static final Logger LOG = Logger.getLogger(Outages.class);

    /** The kinds of failure that have been told of each outage. One that changes its nature, as from no answer to no right, is told again. */
    private final Map<String, Set<Class<?>>> waitingFor = new ConcurrentHashMap<>();

    private volatile boolean stopping;

    /**
     * Blocks until the work succeeds. It throws only when the service stops.
     *
     * @param what completes "cannot ..."
     */
    public <T> T outlast(String what, Callable<T> work) {
        RetryPolicy<T> policy = RetryPolicy.<T>builder()
                .withMaxRetries(-1)
                .withBackoff(Duration.ofMillis(100), Duration.ofSeconds(2))
                .abortOn(failure -> stopping)
                .onRetry(attempt -> began(what, attempt.getLastException()))
                .onSuccess(result -> ended(what))
                .build();
        return Failsafe.with(policy).get(work::call);
    }

    public void began(String what, Throwable failure) {
        if (!stopping
                && waitingFor
                        .computeIfAbsent(what, unused -> ConcurrentHashMap.newKeySet())
                        .add(failure.getClass())) {
            LOG.warnf("Cannot %s, and will keep trying: %s", what, Text.reason(failure));
        }
    }

    public void ended(String what) {
        if (waitingFor.remove(what) != null) {
            LOG.infof("Can %s again", what);
        }
    }

    void stop(@Observes @Priority(0) ShutdownEvent event) {
        stopping = true;
    }
}
