package io.tidewatch.notification.fleet.runs;

import io.tidewatch.events.JobReport;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * When a run started and ended by our clock. Its report has the engine's times, and those of two engines cannot be compared.
 *
 * @param endInferred its cluster never reported the end. We concluded it, from what YARN or Kubernetes said.
 */
public record Lifetime(Instant start, @Nullable Instant end, boolean endInferred) {
    static Lifetime of(JobReport report, Observation seen) {
        Instant end = report.endedAt();
        return new Lifetime(seen.onOurClock(report.startedAt()), end == null ? null : seen.onOurClock(end), false);
    }

    public boolean endedBefore(Instant time) {
        return end != null && end.isBefore(time);
    }
}
