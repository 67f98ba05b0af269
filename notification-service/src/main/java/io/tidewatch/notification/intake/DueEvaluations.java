package io.tidewatch.notification.intake;

import io.quarkus.runtime.StartupEvent;
import io.tidewatch.database.Database;
import io.tidewatch.database.Sql;
import io.tidewatch.events.Text;
import io.tidewatch.service.Outages;
import io.tidewatch.service.Threads;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jboss.logging.Logger;

/**
 * Evaluates what heartbeats have made due, on a thread of its own, since that can be a whole fleet. What it does not get to
 * stays due in the database, and comes again with the next heartbeat.
 */
@Singleton
final class DueEvaluations {
    private static final Logger LOG = Logger.getLogger(DueEvaluations.class);

    /** A transaction should take about this long, since the events of its clusters wait for it. */
    private static final Duration USUAL_TIME = Duration.ofMillis(100);

    private static final Duration LOCK_TIMEOUT = Duration.ofMillis(300);
    private static final int MAX_CLUSTERS = 100;

    private final Set<String> waiting = new LinkedHashSet<>();
    private final Intake intake;
    private final FollowUps followUps;
    private final Database database;
    private final Outages outages;
    private final Clock clock;

    DueEvaluations(Intake intake, FollowUps followUps, Database database, Outages outages, Clock clock) {
        this.intake = intake;
        this.followUps = followUps;
        this.database = database;
        this.outages = outages;
        this.clock = clock;
    }

    synchronized void add(Collection<String> clusters) {
        if (waiting.addAll(clusters)) {
            notifyAll();
        }
    }

    void start(@Observes StartupEvent event) {
        Threads.start("due evaluations", () -> {
            int atOnce = 1;
            while (true) {
                List<String> clusters = take(atOnce);
                Instant began = clock.instant();
                evaluate(clusters);
                boolean quick = clock.instant().isBefore(began.plus(USUAL_TIME));
                atOnce = quick ? Math.min(MAX_CLUSTERS, 2 * clusters.size()) : Math.max(1, clusters.size() / 2);
            }
        });
    }

    private synchronized List<String> take(int most) throws InterruptedException {
        while (waiting.isEmpty()) {
            wait();
        }
        List<String> clusters = waiting.stream().limit(most).toList();
        clusters.forEach(waiting::remove);
        return clusters;
    }

    /** Halving finds the cluster that fails, or whose source is locked. */
    private void evaluate(List<String> clusters) {
        try {
            followUps.run(outages.outlast(
                    "evaluate the rules",
                    () -> database.transactionByIndex(handle -> Sql.withLockTimeout(
                            handle, LOCK_TIMEOUT, () -> intake.evaluateDue(handle, clusters, clock.instant())))));
        } catch (RuntimeException e) {
            if (clusters.size() > 1) {
                evaluate(clusters.subList(0, clusters.size() / 2));
                evaluate(clusters.subList(clusters.size() / 2, clusters.size()));
            } else if (!(e instanceof Sql.LockedException) && !Outages.isOutage(e)) {
                LOG.errorf("Cannot evaluate the rules for cluster %s: %s", clusters.get(0), Text.reason(e));
            }
        }
    }
}
