package io.tidewatch.notification.fleet.runs;

import static java.util.Comparator.comparing;

import io.tidewatch.events.Loss;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A person's announcement that a job is about to be stopped and started.
 *
 * @param run the run to be replaced
 * @param newestStart the start of the job's newest run at the announcement. Only later runs are new, whatever the clocks say.
 * @param endsAt unless it is completed before
 * @param brought the runs that it brought, oldest first. There are several if one ended before its first checkpoint.
 */
public record Deploy(
        UUID id,
        UUID job,
        UUID run,
        Instant newestStart,
        @Nullable String announcedBy,
        Instant announcedAt,
        Instant endsAt,
        Set<Loss> accepted,
        List<Run> brought) {

    /** With those of the job's runs and successors that started in its time, up to the first that completes it. */
    Deploy bringing(Stream<Run> candidates) {
        List<Run> runs = new ArrayList<>();
        for (Run next :
                candidates.sorted(comparing(each -> each.lifetime().start())).toList()) {
            Instant start = next.lifetime().start();
            if (start.isAfter(newestStart)
                    && !start.isAfter(endsAt)
                    && runs.stream().noneMatch(Deploy::completes)) {
                runs.add(next);
            }
        }
        return new Deploy(id, job, run, newestStart, announcedBy, announcedAt, endsAt, accepted, List.copyOf(runs));
    }

    /** A DStream shows no checkpoints, and an idle query takes none. */
    private static boolean completes(Run run) {
        return run.hasOwnSnapshot() || run.isSparkStream();
    }

    /** Whether a run that it brought has completed a checkpoint. */
    public boolean isCompleted() {
        return brought.stream().anyMatch(Deploy::completes);
    }

    boolean hasBrought(Run other) {
        return brought.stream().anyMatch(each -> each.id().equals(other.id()));
    }

    /** The last run that it brought. */
    public @Nullable UUID newRun() {
        return brought.isEmpty() ? null : brought.get(brought.size() - 1).id();
    }
}
