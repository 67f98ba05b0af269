package io.tidewatch.notification.fleet.health;

import io.tidewatch.events.JobReport;
import io.tidewatch.events.JobState;
import io.tidewatch.events.Vitals;
import io.tidewatch.notification.fleet.runs.Observation;
import io.tidewatch.settings.RuleDefinition;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * When a run restarted. One incident counts once, however many regions of the job it restarts. A rescale does not count.
 *
 * @param baseline the run's last change of state when it was first seen. Restarts counted before the next change are old.
 * @param seen how often a poll saw RESTARTING. Flink's own count is updated later.
 * @param times of the latest, by our clock, oldest first
 * @param countedUntil by the engine's clock. A failure up to then has been counted, or is from before we watched.
 */
public record Restarts(
        @Nullable Instant baseline,
        int seen,
        int count,
        List<Instant> times,
        @Nullable Instant countedUntil) {
    private static final int MAX_TIMES = RuleDefinition.MAX_RESTARTS;

    static final Restarts NONE = new Restarts(null, 0, 0, List.of(), null);

    private static final Duration ONE_INCIDENT = Vitals.Failure.ONE_INCIDENT;

    /** Repeated failures that are closer together are of the same attempt. */
    private static final Duration FASTEST_RESTART = Duration.ofMillis(150);

    private static final Duration RESTART_DELAY = Duration.ofSeconds(60);

    public Restarts {
        times = List.copyOf(times.subList(Math.max(0, times.size() - MAX_TIMES), times.size()));
    }

    static Restarts first(JobReport report) {
        return NONE.startingFrom(report, Stream.empty());
    }

    /** {@code before} was still true at {@code lastSeen}. */
    Restarts after(JobReport before, JobReport next, Instant lastSeen, Observation now) {
        Instant changedAt = next.vitals().changedAt();
        List<Vitals.Failure> failures = next.vitals().failures();
        if (changedAt == null || baseline == null) {
            return startingFrom(next, Stream.empty());
        }
        // A job that is FAILING is not restarted. Flink 1.8 may restart it, and its failure is counted then.
        if (next.state() == JobState.FAILING) {
            return this;
        }
        // A JobManager that takes over gives the job a new start time, and knows of no failure.
        if (!next.startedAt().equals(before.startedAt()) && (failures == null || failures.isEmpty())) {
            return startingFrom(
                    next, isCounted(next.startedAt()) ? Stream.empty() : Stream.of(now.onOurClock(next.startedAt())));
        }
        if (failures != null) {
            return afterFailures(before, next, failures, now);
        }
        return changedAt.equals(baseline)
                ? startingFrom(next, Stream.empty())
                : afterCounts(before, next, lastSeen, now.onOurClock(changedAt, lastSeen));
    }

    /** Flink 1.8 also moves the start time when it restarts a job after a failure. */
    private boolean isCounted(Instant start) {
        return countedUntil != null
                && baseline != null
                && countedUntil.isAfter(baseline.plus(ONE_INCIDENT))
                && Duration.between(countedUntil, start).abs().compareTo(RESTART_DELAY) < 0;
    }

    private Restarts startingFrom(JobReport report, Stream<Instant> added) {
        return new Restarts(
                report.vitals().changedAt(), report.restarts(), report.restarts(), plus(added), explainedUntil(report));
    }

    private Restarts afterFailures(JobReport before, JobReport next, List<Vitals.Failure> failures, Observation now) {
        Instant until = countedUntil == null ? explainedUntil(before) : countedUntil;
        if (until != null && !next.startedAt().equals(before.startedAt())) {
            // Another JobManager has another clock.
            until = Collections.min(List.of(until, next.startedAt()));
        }
        List<Instant> incidents = new ArrayList<>();
        for (Vitals.Failure failure : failures) {
            if (until == null
                    || failure.at()
                            .isAfter(
                                    failure.repeated()
                                            ? until.minus(ONE_INCIDENT).plus(FASTEST_RESTART)
                                            : until)) {
                incidents.add(now.onOurClock(failure.at()));
                until = failure.at().plus(ONE_INCIDENT);
            }
        }
        int total = Math.max(count, next.restarts());
        return new Restarts(baseline, total, total, plus(incidents.stream()), until);
    }

    /** For when the engine does not say when its tasks failed. It only counts, and a restart can be over between two polls. */
    private Restarts afterCounts(JobReport before, JobReport next, Instant lastSeen, Instant newest) {
        int nowSeen = seen + (next.state() == JobState.RESTARTING && before.state() != JobState.RESTARTING ? 1 : 0);
        int total = Math.max(count, Math.max(nowSeen, next.restarts()));

        // Restarts between two reports are spread over that time, so that three in three days are not a loop.
        int added = total - count;
        Stream<Instant> dated = IntStream.range(Math.max(0, added - MAX_TIMES), added)
                .mapToObj(nth ->
                        lastSeen.plusMillis(Duration.between(lastSeen, newest).toMillis() * (nth + 1L) / added));
        return new Restarts(baseline, nowSeen, total, plus(dated), added == 0 ? countedUntil : explainedUntil(next));
    }

    /** The failures up to this time led to the state that the report shows. */
    private static @Nullable Instant explainedUntil(JobReport report) {
        Instant changedAt = report.vitals().changedAt();
        return changedAt == null || report.state() == JobState.RUNNING ? changedAt : changedAt.plus(ONE_INCIDENT);
    }

    private List<Instant> plus(Stream<Instant> added) {
        return Stream.concat(times.stream(), added).sorted().toList();
    }
}
