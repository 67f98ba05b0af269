package io.tidewatch.notification.restore;

import io.tidewatch.notification.fleet.runs.RelatedRunStore.Origin;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Follows a job's restores back in time. Its checkpoints can use files only of the jobs on that way. */
final class Ancestors {
    private static final Pattern CHECKPOINT = Pattern.compile("/(\\p{XDigit}{32})/chk-\\d+(/|/_metadata)?$");

    /** A savepoint has its own copy of every file. */
    private static final Pattern SAVEPOINT = Pattern.compile("/savepoint-[^/]+(/|/_metadata)?$");

    private Ancestors() {}

    /** Their job ids, with its own. Empty if a restore on the way was not seen. */
    static Optional<Set<String>> of(String jobId, Function<String, List<Origin>> originsOf) {
        Set<String> found = new HashSet<>(Set.of(jobId));
        Deque<String> open = new ArrayDeque<>(found);
        while (!open.isEmpty()) {
            List<Origin> origins = originsOf.apply(open.remove());
            if (origins.isEmpty()) {
                return Optional.empty();
            }
            for (Origin origin : origins) {
                if (origin.path() == null || SAVEPOINT.matcher(origin.path()).find()) {
                    continue;
                }
                Matcher checkpoint = CHECKPOINT.matcher(origin.path());
                // A restart from its own checkpoint hides what the run was submitted with, unless it was seen before.
                if (!checkpoint.find()
                        || (checkpoint.group(1).equals(origin.jobId()) && !origin.checkpointedBefore())) {
                    return Optional.empty();
                }
                if (found.add(checkpoint.group(1))) {
                    open.add(checkpoint.group(1));
                }
            }
        }
        return Optional.of(found);
    }
}
