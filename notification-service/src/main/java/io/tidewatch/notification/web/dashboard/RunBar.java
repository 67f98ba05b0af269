package io.tidewatch.notification.web.dashboard;

import static java.util.Objects.requireNonNullElse;

import io.tidewatch.notification.fleet.runs.Origins;
import io.tidewatch.notification.fleet.runs.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A run on its job's timeline.
 *
 * @param left and {@code width} are percent of the time that the shown runs span
 * @param origin the path that it began from
 * @param parent the run that left that path, if it is known
 */
public record RunBar(
        Run run,
        double left,
        double width,
        @Nullable String origin,
        @Nullable Run parent) {

    /** So that a short run is still visible. */
    private static final double MIN_WIDTH = 0.8;

    /** {@code all} are a job's runs, newest first, of which the first {@code shown} get a bar. */
    static List<RunBar> of(List<Run> all, int shown, Instant now) {
        List<Run> runs = all.subList(0, Math.min(shown, all.size()));
        Instant start = runs.get(runs.size() - 1).startedAt();
        Instant end = Collections.max(runs.stream().map(run -> endOf(run, now)).toList());
        double onePercent = Math.max(1, Duration.between(start, end).toMillis()) / 100.0;
        List<RunBar> bars = new ArrayList<>();
        for (Run run : runs) {
            Run parent = all.stream()
                    .filter(earlier -> wroteOriginOf(earlier, run))
                    .findFirst()
                    .orElse(null);
            // A restart from its own checkpoint is not an origin.
            boolean own = run.origin() != null && parent == null && Origins.isOwn(run.origin(), run);
            double left = Math.min(
                    100 - MIN_WIDTH, Duration.between(start, run.startedAt()).toMillis() / onePercent);
            double width = Math.max(MIN_WIDTH, run.durationMs(now) / onePercent);
            bars.add(new RunBar(run, left, width, own ? null : run.origin(), parent));
        }
        return bars;
    }

    private static Instant endOf(Run run, Instant now) {
        return requireNonNullElse(run.report().endedAt(), now);
    }

    /** Flink puts a job's id in the path of its checkpoints, and the start of it in that of its savepoints. */
    private static boolean wroteOriginOf(Run earlier, Run later) {
        String origin = later.origin();
        if (origin == null || !earlier.startedAt().isBefore(later.startedAt())) {
            return false;
        }
        String path = origin.replaceFirst("/(_metadata)?$", "");
        String id = earlier.report().jobId();
        boolean reported = Stream.of(
                        earlier.snapshots().checkpoint(), earlier.snapshots().savepoint())
                .anyMatch(snapshot -> snapshot != null && path.equals(snapshot.path()));
        boolean named = path.contains("/" + id + "/")
                || path.contains("/savepoint-" + id.substring(0, Math.min(6, id.length())) + "-");
        return reported || (named && !id.equals(later.report().jobId()));
    }
}
