package io.tidewatch.notification.restore;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tidewatch.events.CheckAnswered;
import io.tidewatch.events.RestorePoint;
import io.tidewatch.events.Snapshot;
import io.tidewatch.notification.fleet.runs.Run;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The checkpoint directory of an ended run.
 *
 * @param usedBy what still needs it, or may
 */
public record Leftover(
        String path,
        long bytes,
        Instant modifiedAt,
        UUID runId,
        String name,
        String jobId,
        Use use,
        List<String> usedBy) {
    public enum Use {
        @JsonProperty("in-use")
        IN_USE,
        /** A job that may need it could not be checked. */
        @JsonProperty("unknown")
        UNKNOWN,
        @JsonProperty("unused")
        UNUSED
    }

    /**
     * A live run, a job's newest, or one that no later run was restored from, with what a look at its storage found.
     *
     * @param ancestors the job ids whose files it can have taken over; empty if they are not known
     */
    public record PossibleUser(Run run, Optional<CheckAnswered> answer, Optional<Set<String>> ancestors) {
        /** Whether the answer lists all directories that the run needs. */
        static boolean isComplete(@Nullable CheckAnswered answer) {
            return answer != null && (answer.status() != RestorePoint.Status.UNVERIFIED || answer.snapshot() != null);
        }

        private boolean needs(Run owner, String directory) {
            boolean writesThere = run.state().isLive()
                    && run.report().jobId().equals(owner.report().jobId());
            return writesThere
                    || answer.stream()
                            .flatMap(known -> known.uses().stream())
                            .anyMatch(used -> (used + "/").startsWith(directory + "/"));
        }

        /** Whether only a check can say if it uses files of one of these ended runs. */
        public static boolean needsACheck(Run run, Set<UUID> jobsOfOwners) {
            return jobsOfOwners.contains(run.job())
                    || run.report().snapshots() == null
                    || run.snapshots().restored() != null;
        }

        /** Only a restored run can use another job's files, and only on the file system that it came from. */
        private boolean mayNeed(Run owner, String directory) {
            if (isComplete(answer.orElse(null))) {
                return false;
            }
            Snapshot restored = run.snapshots().restored();
            String scheme = directory.substring(0, directory.indexOf(':') + 1);
            return run.job().equals(owner.job())
                    || (restored != null
                            && ancestors
                                    .map(ids -> ids.contains(owner.report().jobId()))
                                    .orElse(true)
                            && restored.path() != null
                            && (restored.path().startsWith(scheme)
                                    || restored.path().startsWith("/")));
        }

        private String describe() {
            return (run.state().isLive() ? "the live job " : "the restore point of ") + run.name();
        }
    }

    public static Leftover of(Run owner, CheckAnswered.Footprint footprint, List<PossibleUser> candidates) {
        List<PossibleUser> sure = candidates.stream()
                .filter(user -> user.needs(owner, footprint.path()))
                .toList();
        List<PossibleUser> users = sure.isEmpty()
                ? candidates.stream()
                        .filter(user -> user.mayNeed(owner, footprint.path()))
                        .toList()
                : sure;
        return new Leftover(
                footprint.path(),
                footprint.bytes(),
                footprint.modifiedAt(),
                owner.id(),
                owner.name(),
                owner.report().jobId(),
                !sure.isEmpty() ? Use.IN_USE : users.isEmpty() ? Use.UNUSED : Use.UNKNOWN,
                users.stream().map(PossibleUser::describe).distinct().limit(10).toList());
    }
}
