package io.tidewatch.notification.restore;

import static java.util.stream.Collectors.toSet;

import io.tidewatch.database.Database;
import io.tidewatch.events.CheckAnswered;
import io.tidewatch.notification.fleet.runs.RelatedRunStore;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.fleet.runs.RunStore;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Finds the checkpoint directories of ended runs, and what still uses each. */
@Singleton
public record LeftoverFinder(Database database, RestoreChecks checks) {
    private static final Duration TIMEOUT = Duration.ofSeconds(20);

    /** {@code unchecked} counts the runs whose storage could not be read. */
    public record Found(List<Leftover> leftovers, int unchecked) {}

    /** Empty if the archive service does not answer. */
    public Optional<Found> find(List<Run> runs) {
        // The next run of a Spark job uses the same directory.
        List<Run> ended = runs.stream().filter(run -> !run.isSparkStream()).toList();
        Set<UUID> jobs = ended.stream().map(Run::job).collect(toSet());
        List<Run> users = ended.isEmpty() ? ended : database.read(handle -> possibleUsers(handle, ended));
        Stream<Run> toCheck = Stream.concat(
                ended.stream(), users.stream().filter(run -> Leftover.PossibleUser.needsACheck(run, jobs)));
        Map<UUID, CheckAnswered> answers = checks.ask(toCheck.distinct().toList(), true, TIMEOUT);
        List<Leftover.PossibleUser> checkedUsers = database.read(handle -> users.stream()
                .map(run -> withAnswer(handle, run, answers.get(run.id())))
                .toList());

        // Runs that share a job id share a directory.
        Map<String, Leftover> byPath = new LinkedHashMap<>();
        int unchecked = 0;
        for (Run run : ended) {
            CheckAnswered answer = answers.get(run.id());
            if (answer != null && answer.footprint() != null) {
                byPath.putIfAbsent(answer.footprint().path(), Leftover.of(run, answer.footprint(), checkedUsers));
            } else if (!Leftover.PossibleUser.isComplete(answer)) {
                unchecked++;
            }
        }
        return answers.isEmpty() && !ended.isEmpty()
                ? Optional.empty()
                : Optional.of(new Found(List.copyOf(byPath.values()), unchecked));
    }

    static List<Run> possibleUsers(Handle handle, List<Run> ended) {
        Set<UUID> notResumed = new RelatedRunStore(handle).notResumed(ended);
        return Stream.concat(
                        new RunStore(handle)
                                .mayUseFilesOf(ended.stream().map(Run::job).collect(toSet())).stream(),
                        ended.stream().filter(run -> notResumed.contains(run.id())))
                .distinct()
                .toList();
    }

    static Leftover.PossibleUser withAnswer(Handle handle, Run run, @Nullable CheckAnswered answer) {
        Optional<Set<String>> ancestors =
                Leftover.PossibleUser.isComplete(answer) || run.snapshots().restored() == null
                        ? Optional.empty()
                        : Ancestors.of(run.report().jobId(), new RelatedRunStore(handle)::originsOf);
        return new Leftover.PossibleUser(run, Optional.ofNullable(answer), ancestors);
    }
}
