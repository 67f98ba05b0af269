package io.tidewatch.notification.alerting.rules;

import static java.util.Objects.requireNonNull;

import io.tidewatch.events.JobState;
import io.tidewatch.notification.alerting.AlertChanges;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.settings.RuleDefinition;
import io.tidewatch.settings.RuleKey;
import io.tidewatch.settings.RuleValues;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A rule about one live run. Its alert resolves when the run ends. For a lost run, that is when it has an alert for that, or a successor. */
public abstract class RunRule extends Rule {
    abstract Optional<AlertRecord> check(RunContext run);

    /** Override it with a lower threshold, so that a run near the limit has one alert and not many. */
    boolean staysOpen(RunContext run, AlertRecord alert) {
        return check(run).isPresent();
    }

    /** Whether another rule is about to tell of this trouble, and knows more of it. */
    boolean leavesItToAnother(RunContext run) {
        return false;
    }

    /**
     * Rules that describe the same trouble. This one raises no alert while the run has an open alert of one of them that is
     * at least as severe.
     */
    Set<RuleDefinition> yieldsTo(RunContext run) {
        return Set.of();
    }

    /** Nobody can tell how well a job works while its cluster does not answer. */
    public boolean isMutedWhileUnreachable() {
        return true;
    }

    /** {@code open} are the run's open alerts. */
    public AlertChanges evaluate(RunContext run, List<AlertRecord> open) {
        boolean live = run.run().state().isLive();
        // Nearly every call ends here, and each checkpoint makes one for each rule.
        if (open.isEmpty() && (!live || check(run).isEmpty())) {
            return AlertChanges.NONE;
        }
        boolean mayComeBack = run.run().state() == JobState.LOST && run.run().needsAlert();
        Predicate<AlertRecord> stays = alert -> mayComeBack || (live && staysOpen(run, alert));
        boolean alerted = open.stream().anyMatch(alert -> owns(alert) && stays.test(alert));
        Stream<AlertRecord> found = live && !alerted ? check(run).stream() : Stream.empty();
        return changes(
                found.filter(alert -> !leavesItToAnother(run)
                        && open.stream()
                                .noneMatch(other -> yieldsTo(run).stream().anyMatch(other::isOf)
                                        && other.severity().compareTo(alert.severity()) >= 0)),
                open,
                stays);
    }

    <T> T setting(RunContext run, RuleKey<T> key) {
        return values(run).get(key);
    }

    RuleValues values(RunContext run) {
        return requireNonNull(run.settings().get(name()));
    }

    /** For another rule that sees the same trouble at the same moment. */
    boolean fires(RunContext run) {
        return values(run).enabled() && check(run).isPresent();
    }

    boolean firesAsSevereAs(RunRule other, RunContext run) {
        return fires(run) && values(run).severity().compareTo(other.values(run).severity()) >= 0;
    }

    /**
     * @param episode tells this alert from the run's earlier and later ones of the rule, such as when the problem began
     * @param problem completes "Job orders on east ..."
     * @param cause null for the run's own root cause
     */
    AlertRecord alert(RunContext run, Object episode, String problem, @Nullable String cause) {

        List<Run> runs = List.of(run.run());
        String summary = Wording.jobs(runs) + " on " + run.run().cluster() + " " + problem;
        return run.alerts()
                .create(this, run.run().id() + "@" + episode, summary, cause, runs)
                .withEpisode(episode.toString());
    }
}
