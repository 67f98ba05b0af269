package io.tidewatch.notification.alerting.evaluation;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.groupingBy;

import io.tidewatch.events.CheckAnswered;
import io.tidewatch.events.CheckRequested;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.DataChecked;
import io.tidewatch.events.Flow;
import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Streaming;
import io.tidewatch.events.Vitals;
import io.tidewatch.notification.alerting.AlertChanges;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.AlertStore;
import io.tidewatch.notification.alerting.routing.Dispatcher;
import io.tidewatch.notification.alerting.rules.AlertFactory;
import io.tidewatch.notification.alerting.rules.DataContext;
import io.tidewatch.notification.alerting.rules.DataRule;
import io.tidewatch.notification.alerting.rules.Rules;
import io.tidewatch.notification.fleet.FleetChanges;
import io.tidewatch.notification.fleet.clusters.ClusterState;
import io.tidewatch.notification.fleet.clusters.ClusterStore;
import io.tidewatch.notification.fleet.health.RunData;
import io.tidewatch.notification.fleet.health.RunDataStore;
import io.tidewatch.notification.fleet.history.FlowStore;
import io.tidewatch.notification.fleet.runs.DeployStore;
import io.tidewatch.notification.fleet.runs.LineageStore;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.fleet.runs.RunStore;
import io.tidewatch.notification.restore.JobBrokers;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** Keeps what is known of each run's data, evaluates the rules about it, and says which runs to check again. */
@Singleton
public record DataEvaluation(Supplier<JobBrokers> brokers, Dispatcher dispatcher) {
    private static final List<DataRule> RULES = Rules.ofKind(DataRule.class);
    private static final Duration LONG_OVERDUE = Duration.ofMinutes(1);
    private static final Duration BATCH_OVERDUE = Duration.ofSeconds(10);

    /** {@code watches} are the checks to ask for, by run id. */
    public record Outcome(AlertChanges alerts, Map<UUID, CheckRequested.Watch> watches) {}

    /** It only marks the runs, so that a batch of polls costs one statement more. */
    public void afterChanges(Handle handle, FleetChanges changes, Instant now) {
        boolean anyBroker = !brokers.get().all().isEmpty();
        Stream<UUID> started = changes.runs().values().stream()
                .filter(run -> run.state().isLive()
                        && changes.changedJobs().contains(run.job())
                        && (run.origin() != null
                                || (anyBroker
                                        && (run.hasOwnSnapshot()
                                                || !run.queries().isEmpty()))))
                .map(Run::id);
        Stream<UUID> behind = changes.flow().stream()
                .filter(read -> (anyBroker && read.flow().mayBeBehind())
                        || read.flow().isNearTheLogStart()
                        || (read.before() != null && read.before().isNearTheLogStart()))
                .map(FleetChanges.FlowReading::run);
        new RunDataStore(handle).makeDue(Stream.concat(started, behind).toList(), changes.changedJobs(), now);
    }

    public Outcome afterChecks(Handle handle, List<CheckAnswered> ofEnded, List<DataChecked> ofLive, Instant now) {
        Map<UUID, List<CheckAnswered>> answers = ofEnded.stream()
                .filter(answer -> answer.data() != null && !answer.runState().isLive())
                .collect(groupingBy(CheckAnswered::runId));
        Map<UUID, List<DataChecked>> checks = ofLive.stream().collect(groupingBy(DataChecked::runId));
        Map<UUID, RunData> known = new RunDataStore(handle)
                .lock(
                        Stream.concat(answers.keySet().stream(), checks.keySet().stream())
                                .toList(),
                        now);
        return evaluate(handle, known, false, now, (run, before) -> {
            RunData facts = before;
            for (DataChecked check : checks.getOrDefault(run.id(), List.of())) {
                facts = isNews(facts, check.requestedAt())
                        ? facts.after(
                                check,
                                run.streaming()
                                        .map(streaming -> seen(run, streaming, check, now))
                                        .orElseGet(() -> seen(run, now)))
                        : facts;
                if (run.isSparkStream() && check.position() != null) {
                    new FlowStore(handle)
                            .setLatestBacklog(run.id(), check.position().data().replayRecords());
                }
            }
            for (CheckAnswered answer : answers.getOrDefault(run.id(), List.of())) {
                facts = isNews(facts, answer.requestedAt())
                        ? facts.withAskedAt(answer.requestedAt())
                                .withAnsweredAt(answer.requestedAt())
                                .withData(answer.data())
                        : facts;
            }
            return facts;
        });
    }

    public Outcome evaluateDue(Handle handle, Instant now) {
        return evaluate(
                handle,
                new RunDataStore(handle).lockDue(now),
                true,
                now,
                (run, facts) -> Optional.ofNullable(run.report().vitals().flow())
                        .map(facts::after)
                        .orElse(facts));
    }

    private static boolean isNews(RunData facts, Instant requestedAt) {
        return facts.answeredAt() == null || !requestedAt.isBefore(facts.answeredAt());
    }

    private static RunData.Seen seen(Run run, Instant now) {
        Vitals vitals = run.report().vitals();
        long intervalMs = Optional.ofNullable(vitals.checkpointing())
                .map(Vitals.Checkpointing::intervalMs)
                .orElse(0L);
        Instant quietSince = requireNonNullElse(run.health().quietSince(), now);
        return new RunData.Seen(
                Optional.ofNullable(vitals.flow()).map(Flow::recordsPerSecond).orElse(0.0),
                intervalMs > 0
                        && now.isAfter(quietSince.plusMillis(3 * intervalMs).plus(LONG_OVERDUE)),
                Optional.ofNullable(run.snapshots().restored())
                        .filter(restored -> Objects.equals(restored.path(), run.origin()))
                        .map(Snapshot::completedAt)
                        .map(time -> time.minus(run.clockOffset()))
                        .orElse(run.lifetime().start()),
                false);
    }

    /** The rate is that of the last batch, so it counts only until the next one is overdue. */
    private static RunData.Seen seen(Run run, Streaming streaming, DataChecked check, Instant now) {
        boolean down = streaming.downSince().isPresent();
        boolean stalled = down
                || (check.position() != null
                        && now.isAfter(check.position()
                                .snapshotAt()
                                .plus(streaming.longestTrigger().multipliedBy(2))
                                .plus(longestBatch(streaming))
                                .plus(BATCH_OVERDUE)));
        return new RunData.Seen(
                stalled ? 0 : seen(run, now).rate(),
                stalled,
                streaming.resumedAt().orElse(run.lifetime().start()),
                down);
    }

    private static Duration longestBatch(Streaming streaming) {
        return Duration.ofMillis(streaming.queries().stream()
                .mapToLong(Streaming.Query::latencyMs)
                .max()
                .orElse(0));
    }

    private Outcome evaluate(
            Handle handle,
            Map<UUID, RunData> known,
            boolean mayAsk,
            Instant now,
            BiFunction<Run, RunData, RunData> update) {
        List<Run> runs = known.isEmpty() ? List.of() : new RunStore(handle).byId(known.keySet());
        Map<String, ClusterState> clusters = new ClusterStore(handle).of(runs);
        Map<UUID, List<AlertRecord>> open = new AlertStore(handle)
                .openAboutRuns(known.keySet(), RULES).stream()
                        .collect(groupingBy(alert -> alert.runs().get(0)));
        JobBrokers settings = brokers.get();
        List<AlertChanges> changes = new ArrayList<>();
        List<RunDataStore.Row> rows = new ArrayList<>();
        Map<UUID, CheckRequested.Watch> watches = new HashMap<>();
        for (Run run : runs) {
            ClusterState state = requireNonNull(clusters.get(run.cluster()));
            Cluster cluster = state.cluster();
            RunData facts = update.apply(run, requireNonNull(known.get(run.id())));
            boolean hasBroker = !state.removed() && !settings.of(run, cluster).isEmpty();
            List<AlertRecord> own = open.getOrDefault(run.id(), List.of());
            // An open alert waits until the successor's tasks run.
            boolean succeeded = state.removed()
                    || state.isDeletedWith(run)
                    || (!run.state().isLive()
                            && (hasBroker || !own.isEmpty())
                            && new LineageStore(handle)
                                    .successorOf(run)
                                    .filter(next -> own.isEmpty()
                                            || next.ran()
                                            || !next.state().isLive())
                                    .isPresent());
            // The snapshots of a run whose cluster does not answer are old news, and say nothing of where it is.
            boolean visible = !run.state().isLive() || state.isReachable();
            DataContext context = new DataContext(
                    run,
                    facts,
                    succeeded,
                    loss -> new DeployStore(handle).accepted(run).contains(loss),
                    new AlertFactory(
                            cluster, settings.names(), dispatcher.policy().get(), now));
            AlertChanges found = FleetEvaluation.askEach(RULES, rule -> rule.evaluate(context, own), run.id());
            changes.add(found);
            DataSchedule schedule = new DataSchedule(run, facts, hasBroker, succeeded, settings.interval(), now);
            if (mayAsk
                    && schedule.nextCheck().filter(time -> !time.isAfter(now)).isPresent()) {
                facts = facts.withAskedAt(now);
                if (visible) {
                    watches.put(run.id(), schedule.watch());
                }
            }
            Optional<Instant> next =
                    new DataSchedule(run, facts, hasBroker, succeeded, settings.interval(), now).nextCheck();
            Optional<Instant> review = Optional.of(now.plus(settings.interval()))
                    .filter(unused ->
                            own.size() + found.fired().size() > found.resolved().size());
            rows.add(new RunDataStore.Row(
                    run.id(),
                    facts,
                    Stream.concat(next.stream(), review.stream())
                            .min(Instant::compareTo)
                            .orElse(null)));
        }
        new RunDataStore(handle).save(rows);
        AlertChanges all = AlertChanges.merged(changes);
        return new Outcome(all.isEmpty() ? all : dispatcher.record(handle, all, now), watches);
    }
}
