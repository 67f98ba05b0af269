package io.tidewatch.notification.alerting.evaluation;

import static java.util.Comparator.naturalOrder;
import static java.util.Objects.requireNonNull;
import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import io.tidewatch.events.Cluster;
import io.tidewatch.events.JobState;
import io.tidewatch.notification.alerting.AlertChanges;
import io.tidewatch.notification.alerting.AlertPolicy;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.AlertStore;
import io.tidewatch.notification.alerting.evaluation.EvaluationStore.Evaluation;
import io.tidewatch.notification.alerting.rules.AlertFactory;
import io.tidewatch.notification.alerting.rules.ClusterContext;
import io.tidewatch.notification.alerting.rules.ClusterRule;
import io.tidewatch.notification.alerting.rules.JobContext;
import io.tidewatch.notification.alerting.rules.Rule;
import io.tidewatch.notification.alerting.rules.RuleClock;
import io.tidewatch.notification.alerting.rules.Rules;
import io.tidewatch.notification.alerting.rules.RunContext;
import io.tidewatch.notification.alerting.rules.RunRule;
import io.tidewatch.notification.fleet.clusters.ClusterState;
import io.tidewatch.notification.fleet.clusters.ClusterStore;
import io.tidewatch.notification.fleet.clusters.ShardState;
import io.tidewatch.notification.fleet.clusters.ShardStore;
import io.tidewatch.notification.fleet.health.RunData;
import io.tidewatch.notification.fleet.health.RunDataStore;
import io.tidewatch.notification.fleet.jobs.JobNames;
import io.tidewatch.notification.fleet.runs.JobRunStore;
import io.tidewatch.notification.fleet.runs.LineageStore;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.fleet.runs.RunStore;
import io.tidewatch.settings.RuleDefinition;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jboss.logging.Logger;
import org.jdbi.v3.core.Handle;

/** One evaluation of some clusters and runs: loads what their rules need, asks the rules, and stores when each is next due. */
final class FleetEvaluation {
    private static final Logger LOG = Logger.getLogger(FleetEvaluation.class);
    private static final List<ClusterRule> CLUSTER_RULES = Rules.ofKind(ClusterRule.class);
    private static final List<RunRule> RUN_RULES = Rules.ofKind(RunRule.class);

    /** For a cluster that awaits a successor, in case {@link EvaluationStore#makeDue} missed it. */
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(10);

    /** After that, a run that was once fenced costs no query at each checkpoint. */
    private static final Duration FENCING_MATTERS_FOR = Duration.ofHours(1);

    private final Handle handle;
    private final JobNames names;
    private final AlertPolicy policy;
    private final Instant now;
    private final Map<Integer, ShardState> shards;
    private final Map<String, ClusterState> clusters = new TreeMap<>();
    private final Map<UUID, Run> runs = new TreeMap<>();

    /** They have just failed. The table does not say that they need an alert: see {@link RunStore#save}. */
    private final Map<UUID, Run> failed = new HashMap<>();

    private final Set<UUID> jobs = new HashSet<>();
    private final Map<String, ClusterState> clustersOfRuns = new HashMap<>();
    private final Set<UUID> evaluated = new HashSet<>();
    private final List<Evaluation> next = new ArrayList<>();
    private final List<AlertChanges> results = new ArrayList<>();

    FleetEvaluation(Handle handle, JobNames names, AlertPolicy policy, Instant now) {
        this.handle = handle;
        this.names = names;
        this.policy = policy;
        this.now = now;
        this.shards = new ShardStore(handle).all();
    }

    void add(ClusterState cluster) {
        clusters.put(cluster.id(), cluster);
        evaluated.add(EvaluationStore.idOf(cluster.id()));
    }

    void add(Run run, ClusterState cluster) {
        runs.put(run.id(), run);
        clustersOfRuns.put(cluster.id(), cluster);
        evaluated.add(run.id());
        if (run.needsAlertAtOnce()) {
            failed.put(run.id(), run);
            add(cluster);
        }
    }

    void addJob(UUID job) {
        jobs.add(job);
        evaluated.add(job);
    }

    /** What is due on these clusters at their shards' latest heartbeats. The runs of one that does not answer stay due. */
    void addDue(Collection<String> clusterIds) {
        Map<String, ClusterState> locked = new ClusterStore(handle).lock(clusterIds);
        List<Evaluation> due = locked.values().stream()
                .collect(groupingBy(this::beatOf, mapping(ClusterState::id, toList())))
                .entrySet()
                .stream()
                .flatMap(atBeat -> new EvaluationStore(handle).due(atBeat.getValue(), atBeat.getKey()).stream())
                .toList();
        List<UUID> dueRuns = new ArrayList<>();
        for (Evaluation evaluation : due) {
            ClusterState cluster = requireNonNull(locked.get(evaluation.cluster()));
            if (evaluation.id().equals(EvaluationStore.idOf(cluster.id()))) {
                add(cluster);
            } else if (cluster.unreachable() == null) {
                dueRuns.add(evaluation.id());
            }
        }
        Map<UUID, Run> found = new RunStore(handle).mapById(dueRuns);
        found.values().forEach(run -> add(run, requireNonNull(locked.get(run.cluster()))));
        dueRuns.stream().filter(id -> !found.containsKey(id)).forEach(this::addJob);
    }

    List<UUID> evaluatedClusters() {
        return clusters.keySet().stream().map(EvaluationStore::idOf).toList();
    }

    AlertChanges run() {
        if (!clusters.isEmpty()) {
            evaluateClusters();
        }
        Map<UUID, List<AlertRecord>> open = new AlertStore(handle)
                .openAboutRuns(runs.keySet(), RUN_RULES).stream()
                        .collect(groupingBy(alert -> alert.runs().get(0)));
        Map<UUID, RunData> data = new RunDataStore(handle).of(policy.hasBrokers() ? runs.keySet() : Set.of());
        runs.values()
                .forEach(run -> evaluate(
                        run, data.getOrDefault(run.id(), RunData.NONE), open.getOrDefault(run.id(), List.of())));
        new JobEvaluation(handle, this::knownUntil, this::factory)
                .contextsOf(jobs)
                .forEach(this::evaluate);
        new EvaluationStore(handle).replace(evaluated, next);
        return AlertChanges.merged(results);
    }

    private void evaluateClusters() {
        RunStore store = new RunStore(handle);
        List<AlertRecord> open = new AlertStore(handle).openOnClusters(clusters.keySet(), CLUSTER_RULES);
        List<Run> needed = new ArrayList<>(failed.values());
        needed.addAll(store.needingAnAlert(clusters.keySet()));
        needed.addAll(
                store.byId(open.stream().flatMap(alert -> alert.runs().stream()).toList()));
        needed.addAll(store.live(clusters.values().stream()
                .filter(ClusterContext::needsLiveRuns)
                .map(ClusterState::id)
                .toList()));
        List<Run> ended = needed.stream().filter(run -> !run.state().isLive()).toList();
        Map<UUID, List<Run>> later = store.laterThan(ended.stream().map(Run::id).toList());
        Map<UUID, List<Run>> restored = new LineageStore(handle).restoredSuccessorsOf(ended);
        Map<String, Map<UUID, Run>> runsByCluster =
                needed.stream().collect(groupingBy(Run::cluster, toMap(Run::id, run -> run, (run, again) -> run)));
        Map<String, List<AlertRecord>> openByCluster =
                open.stream().collect(groupingBy(alert -> requireNonNull(alert.cluster())));

        Set<UUID> dealtWith = new HashSet<>();
        List<UUID> gone = new ArrayList<>();
        clusters.forEach((id, state) -> {
            ClusterContext cluster = new ClusterContext(
                    state,
                    new RuleClock(knownUntil(state)),
                    runsByCluster.getOrDefault(id, Map.of()),
                    later,
                    restored,
                    openByCluster.getOrDefault(id, List.of()),
                    factory(state),
                    new TreeSet<>());
            AlertChanges changes = askEach(CLUSTER_RULES, rule -> rule.evaluate(cluster), id);
            List<UUID> done = cluster.runsDealtWith(changes.fired());
            dealtWith.addAll(done);
            done.stream()
                    .filter(run -> requireNonNull(cluster.runs().get(run)).state() == JobState.LOST)
                    .forEach(gone::add);
            keep(changes, state, cluster::runsOf);
            // Some rules wait while another's alert is open, so look again once that has resolved.
            Optional<Instant> dueAt = Stream.of(
                            cluster.clock().nextDue().orElse(null),
                            cluster.awaitedJobs().isEmpty() ? null : now.plus(LONGEST_WAIT),
                            changes.resolved().isEmpty() ? null : Instant.EPOCH)
                    .filter(Objects::nonNull)
                    .min(naturalOrder());
            schedule(EvaluationStore.idOf(id), state, dueAt, List.copyOf(cluster.awaitedJobs()));
        });
        store.setNeedsAlert(dealtWith.stream().filter(not(failed::containsKey)).toList(), false);
        store.setNeedsAlert(
                failed.keySet().stream().filter(not(dealtWith::contains)).toList(), true);
        // A deletion ends the alerts about a cluster's jobs too, though none of their runs may have changed.
        List<String> deleted = clusters.values().stream()
                .filter(state -> state.ending() != null && state.cluster().deployment() != null)
                .map(ClusterState::id)
                .toList();
        if (!deleted.isEmpty()) {
            new AlertStore(handle)
                    .openOnClusters(deleted, JobEvaluation.RULES)
                    .forEach(alert -> addJob(requireNonNull(alert.job())));
        }
        // Their alerts were kept open in case they came back.
        store.byId(gone).forEach(run -> add(run, requireNonNull(clusters.get(run.cluster()))));
    }

    private void evaluate(Run run, RunData data, List<AlertRecord> open) {
        ClusterState state = requireNonNull(clustersOfRuns.get(run.cluster()));
        Run fencedBy = fencedBy(run).orElse(null);
        if (fencedBy != null) {
            addJob(run.job());
        }
        RunContext context = RunContext.of(run, data, fencedBy, state, knownUntil(state), factory(state));
        AlertChanges changes = askEach(RUN_RULES, rule -> rule.evaluate(context, open), run.id());
        keep(changes, state, alert -> Stream.of(run));
        // As for a cluster, a rule may have waited for an alert that has now resolved.
        boolean lookAgain = !changes.resolved().isEmpty() && run.state().isLive();
        schedule(
                run.id(),
                state,
                lookAgain ? Optional.of(Instant.EPOCH) : context.clock().nextDue(),
                List.of());
    }

    private Optional<Run> fencedBy(Run run) {
        List<Instant> restarts = run.health().restarts().times();
        return Optional.of(restarts)
                .filter(times -> !times.isEmpty() && run.isFenced())
                .map(times -> times.get(times.size() - 1))
                .filter(last -> last.plus(FENCING_MATTERS_FOR).isAfter(now))
                .flatMap(last -> new JobRunStore(handle).copyOf(run, last));
    }

    private void evaluate(JobContext job) {
        Run newest = job.runs().get(0);
        results.add(askEach(JobEvaluation.RULES, rule -> rule.evaluate(job), newest.job()));
        schedule(
                newest.job(),
                requireNonNull(job.clusters().get(newest.cluster())),
                job.clock().nextDue(),
                List.of());
    }

    /** A bug in one rule must not stop the alerts of the others. */
    static <R extends Rule> AlertChanges askEach(List<R> rules, Function<R, AlertChanges> question, Object about) {
        List<AlertChanges> answers = new ArrayList<>();
        for (R rule : rules) {
            try {
                AlertChanges answer = question.apply(rule);
                if (!answer.isEmpty()) {
                    answers.add(answer);
                }
            } catch (RuntimeException e) {
                LOG.error("A bug stopped the rule " + rule.name() + " for " + about, e);
            }
        }
        return answers.isEmpty() ? AlertChanges.NONE : AlertChanges.merged(answers);
    }

    /** A company runs thousands of Spark applications that are not streams, and their schedulers watch those. */
    private void keep(AlertChanges changes, ClusterState cluster, Function<AlertRecord, Stream<Run>> runsOf) {
        boolean spark = cluster.cluster().engine().equals(Cluster.SPARK);
        List<AlertRecord> fired = changes.fired().stream()
                .filter(alert -> !spark
                        || alert.isOf(RuleDefinition.SOURCE_UNREACHABLE)
                        || runsOf.apply(alert).anyMatch(new RunStore(handle)::isOfASparkStream))
                .toList();
        results.add(new AlertChanges(fired, changes.resolved()));
    }

    private void schedule(UUID id, ClusterState cluster, Optional<Instant> dueAt, List<UUID> awaitedJobs) {
        dueAt.filter(time -> !cluster.removed())
                .ifPresent(time -> next.add(new Evaluation(id, cluster.id(), cluster.shard(), time, awaitedJobs)));
    }

    private Instant beatOf(ClusterState cluster) {
        return Optional.ofNullable(shards.get(cluster.shard()))
                .map(ShardState::beatAt)
                .orElse(Instant.EPOCH);
    }

    private Optional<Instant> knownUntil(ClusterState cluster) {
        return Optional.ofNullable(shards.get(cluster.shard())).flatMap(cluster::knownUntil);
    }

    private AlertFactory factory(ClusterState cluster) {
        return new AlertFactory(cluster.cluster(), names, policy, now);
    }
}
