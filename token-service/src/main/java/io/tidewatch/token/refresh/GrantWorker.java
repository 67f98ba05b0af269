package io.tidewatch.token.refresh;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.tidewatch.events.Text;
import io.tidewatch.events.TokenReport;
import io.tidewatch.events.TokenTimes;
import io.tidewatch.hadoop.Credential;
import io.tidewatch.hadoop.TokenFile;
import io.tidewatch.service.Publisher;
import io.tidewatch.token.schedule.RenewalSchedule;
import java.time.Clock;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jboss.logging.Logger;
import org.jspecify.annotations.Nullable;

/** Refreshes one grant's tokens on its own thread, so that a server that hangs delays no other grant. */
final class GrantWorker {
    private static final Logger LOG = Logger.getLogger(GrantWorker.class);

    private final String grant;
    private final TokenFile file;
    private final Publisher publisher;
    private final Clock clock;
    private final MeterRegistry metrics;
    private final Map<Credential, TokenTimes> times = new LinkedHashMap<>();
    private final Semaphore wakeUps = new Semaphore(0);
    private final Gauge gauge;
    private volatile boolean owned;
    private volatile boolean stopped;
    private volatile @Nullable TokenReport latest;
    private @Nullable TokenReport sent;
    private CompletableFuture<Void> sending = CompletableFuture.completedFuture(null);
    private int failures;

    GrantWorker(String grant, TokenFile file, Publisher publisher, Clock clock, MeterRegistry metrics) {
        this.grant = grant;
        this.file = file;
        this.publisher = publisher;
        this.clock = clock;
        this.metrics = metrics;
        this.gauge = Gauge.builder("tidewatch.token.seconds.left", this, GrantWorker::secondsLeft)
                .tag("grant", grant)
                .register(metrics);
    }

    /** Its file stays, and its tokens work until they expire. */
    void stop() {
        stopped = true;
        metrics.remove(gauge);
        wakeUps.release();
    }

    void setOwned(boolean now) {
        if (owned != now) {
            owned = now;
            wakeUps.release();
        }
    }

    void run() throws InterruptedException {
        while (!stopped) {
            if (owned) {
                refresh();
            } else {
                // Another replica renews meanwhile.
                times.clear();
                failures = 0;
                latest = null;
            }
            Duration pause = RenewalSchedule.pause(List.copyOf(times.values()), failures);
            wakeUps.tryAcquire(pause.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    private void refresh() {
        try {
            refreshAndReport();
        } catch (RuntimeException e) {
            // An exception that ended this thread would restart the service, and so interrupt the other grants.
            failures++;
            LOG.warnf("Cannot report on grant %s, and will try again: %s", grant, Text.reason(e));
        }
    }

    private void refreshAndReport() {
        TokenRefresh refresh = new TokenRefresh(grant, file, times, clock);
        // Report that a failure has ended, even if there was nothing to renew.
        refresh.run()
                .or(() -> failures > 0 ? Optional.of(TokenReport.Action.RENEWED) : Optional.empty())
                .ifPresent(action -> report(action, refresh.fault()));
    }

    private void report(TokenReport.Action action, Optional<String> fault) {
        if (fault.isPresent() && failures == 0) {
            LOG.warnf("Cannot keep grant %s fresh, and will keep trying: %s", grant, fault.get());
        } else if (fault.isEmpty() && (failures > 0 || action != TokenReport.Action.RENEWED)) {
            LOG.infof("Grant %s has fresh tokens", grant);
        }
        failures = fault.isPresent() ? failures + 1 : 0;
        metrics.counter(
                        "tidewatch.token.rounds",
                        "grant",
                        grant,
                        "action",
                        action.name().toLowerCase(Locale.ROOT))
                .increment();
        latest = new TokenReport(
                grant, action, List.copyOf(times.values()), failures, fault.orElse(null), clock.instant());
        publish();
    }

    /** Never waits for Kafka: tokens are kept through its outage, and the latest report goes out after it. */
    synchronized void publish() {
        TokenReport report = latest;
        if (report != null && sending.isDone() && (!report.equals(sent) || sending.isCompletedExceptionally())) {
            sent = report;
            sending = publisher.send(report, UUID.randomUUID());
        }
    }

    private double secondsLeft() {
        return Optional.ofNullable(latest)
                .flatMap(TokenReport::diesAt)
                .map(time -> (double)
                        Math.max(0, Duration.between(clock.instant(), time).toSeconds()))
                .orElse(Double.NaN);
    }
}
