package io.tidewatch.notification;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.toMap;

import io.tidewatch.events.Alert;
import io.tidewatch.events.Application;
import io.tidewatch.events.ArchiveEvent;
import io.tidewatch.events.ArchiveIngested;
import io.tidewatch.events.Cause;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.ClusterEnded;
import io.tidewatch.events.ClusterMissed;
import io.tidewatch.events.ClusterReached;
import io.tidewatch.events.ContainersCounted;
import io.tidewatch.events.Ending;
import io.tidewatch.events.Event;
import io.tidewatch.events.Heartbeat;
import io.tidewatch.events.JobChanged;
import io.tidewatch.events.JobDefinition;
import io.tidewatch.events.JobReport;
import io.tidewatch.events.JobState;
import io.tidewatch.events.Loss;
import io.tidewatch.events.RecoveryOrdered;
import io.tidewatch.events.Setup;
import io.tidewatch.events.Snapshot;
import io.tidewatch.events.Snapshots;
import io.tidewatch.events.Stamp;
import io.tidewatch.events.TokenReport;
import io.tidewatch.events.Vitals;
import io.tidewatch.notification.alerting.AlertPolicy;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.AlertStore;
import io.tidewatch.notification.alerting.evaluation.DataEvaluation;
import io.tidewatch.notification.alerting.evaluation.RuleEvaluator;
import io.tidewatch.notification.alerting.messages.AlertPresenter;
import io.tidewatch.notification.alerting.messages.PublicUrls;
import io.tidewatch.notification.alerting.routing.Dispatcher;
import io.tidewatch.notification.alerting.routing.NotificationLog;
import io.tidewatch.notification.alerting.silences.Silence;
import io.tidewatch.notification.delivery.Delivery;
import io.tidewatch.notification.delivery.receivers.TopicReceiver;
import io.tidewatch.notification.fleet.StampedEvent;
import io.tidewatch.notification.fleet.jobs.JobNames;
import io.tidewatch.notification.fleet.jobs.LabelResolver;
import io.tidewatch.notification.fleet.runs.DeployStore;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.fleet.runs.RunStore;
import io.tidewatch.notification.intake.FollowUp;
import io.tidewatch.notification.intake.Intake;
import io.tidewatch.notification.recovery.Policies;
import io.tidewatch.notification.recovery.Recoveries;
import io.tidewatch.notification.restore.JobBrokers;
import io.tidewatch.service.CurrentSettings;
import io.tidewatch.settings.Configuration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jdbi.v3.core.Jdbi;

/** Plays a poller's part on a given clock, in seconds, against the real intake, rules and database. */
public final class Timeline {
    public static final Instant START = Instant.parse("2026-03-01T12:00:00Z");
    public static final Cluster CLUSTER = new Cluster("east", "east", "flink", "http://jm");

    public final Jdbi jdbi = TestDatabase.emptied();

    public final CurrentSettings settings;
    public final Dispatcher dispatcher;
    public final Intake intake;
    public final DataEvaluation data;
    public final Recoveries recoveries;

    /** What would have been sent to the recovery service, and the runs whose storage would have been checked. */
    public final List<RecoveryOrdered> orders = new ArrayList<>();

    public final List<UUID> checksAsked = new ArrayList<>();

    private final List<List<StampedEvent>> batches = new ArrayList<>();
    private FollowUp lastFollowUp;
    private int second;
    private Stamp stamp = new Stamp(0, 1, START, 0);

    private Cluster cluster = CLUSTER;

    /** Settings are given as key=value, without the leading "tidewatch.". There is always the receiver "ops". */
    public Timeline(String... keys) {
        settings = new CurrentSettings(withOps(keys));
        dispatcher = new Dispatcher(settings.partWithRules(AlertPolicy::of));
        Supplier<JobNames> names = settings.part(all -> new JobNames(all.sources()));
        recoveries = new Recoveries(settings.part(Policies::of), dispatcher);
        data = new DataEvaluation(settings.part(JobBrokers::of), dispatcher);
        intake = new Intake(
                names, settings.part(LabelResolver::of), new RuleEvaluator(names, dispatcher), data, recoveries);
    }

    private static Configuration withOps(String... keys) {
        return configuration(
                Stream.concat(Stream.of(receiver("ops")), Stream.of(keys)).toArray(String[]::new));
    }

    public Timeline replaceSettings(String... keys) {
        settings.replace(withOps(keys));
        return this;
    }

    public static AlertPolicy policy(String... keys) {
        Configuration configuration = configuration(keys);
        return AlertPolicy.of(configuration.settings(), configuration.rules());
    }

    public static Configuration configuration(String... keys) {
        return Configuration.of(
                Stream.of(keys)
                        .flatMap(String::lines)
                        .map(pair -> pair.split("=", 2))
                        .collect(toMap(pair -> "tidewatch." + pair[0], pair -> pair[1])),
                Map.of());
    }

    public static String receiver(String name) {
        return "alerts.receivers.%1$s.type=webhook\nalerts.receivers.%1$s.url=http://127.0.0.1:1/".formatted(name);
    }

    /** What the service does by itself every second. */
    public Timeline review() {
        jdbi.useTransaction(handle -> dispatcher.reviewDue(handle, time(second)));
        return this;
    }

    public Timeline silence(Silence silence) {
        jdbi.useTransaction(handle -> dispatcher.startSilence(handle, silence, time(second)));
        return this;
    }

    /** "ana" announces a deploy of the run with this job id. */
    public Timeline deploying(String jobId, int seconds, Loss... accepted) {
        jdbi.useTransaction(handle -> {
            Run run = new RunStore(handle).candidates(jobId, null).get(0);
            RuleEvaluator.evaluateJobAgain(handle, run.job());
            new DeployStore(handle).announce(run, Set.of(accepted), "ana", time(second), time(second + seconds));
        });
        return this;
    }

    /** Of the open alerts of this rule, the newest. */
    public Timeline acknowledge(String rule) {
        jdbi.useTransaction(handle -> dispatcher.acknowledge(
                handle,
                new AlertStore(handle)
                        .withItsAlerts(Collections.max(
                                new AlertStore(handle).open(rule, null), comparing(AlertRecord::startedAt))),
                null,
                null,
                time(second)));
        return this;
    }

    /** From now on the events are about this cluster. */
    public Timeline on(Cluster next) {
        cluster = next;
        return this;
    }

    public Timeline end(Ending.Outcome outcome, String diagnostics) {
        return end(Ending.of(outcome, diagnostics, time(second)));
    }

    public Timeline end(Ending ending) {
        return say(new ClusterEnded(cluster, ending, time(second)));
    }

    public Timeline containers(int count) {
        return say(new ContainersCounted(cluster, count, time(second)));
    }

    public Timeline setUp(Setup setup, String... jobIds) {
        return say(new ClusterReached(cluster, Set.of(jobIds), true, null, setup, time(second)));
    }

    /** A report of one job, as a cluster would give it. */
    public record Job(
            String id,
            String name,
            JobState state,
            int start,
            Snapshots snapshots,
            String cause,
            boolean provisional,
            int restarts,
            Vitals vitals) {
        public static Job running(String id, String name, int start) {
            return new Job(id, name, JobState.RUNNING, start, Snapshots.NONE, null, false, 0, Vitals.UNKNOWN);
        }

        public JobReport report(int end) {
            return new JobReport(
                    id,
                    name,
                    state,
                    0,
                    restarts,
                    time(start),
                    time(end),
                    cause == null ? null : Cause.of(cause, null),
                    snapshots,
                    provisional,
                    vitals,
                    false);
        }

        public Job in(JobState next) {
            return new Job(id, name, next, start, snapshots, cause, provisional, restarts, vitals);
        }

        /** Its last change of state was at that second. */
        public Job restarted(int count, int second) {
            return new Job(
                    id,
                    name,
                    state,
                    start,
                    snapshots,
                    cause,
                    provisional,
                    count,
                    vitals.updatedBy(Vitals.UNKNOWN.withChangedAt(time(second))));
        }

        public Job showing(Vitals next) {
            return new Job(id, name, state, start, snapshots, cause, provisional, restarts, vitals.updatedBy(next));
        }

        public Job labelled(Map<String, String> own) {
            return showing(vitals.withLabels(own));
        }

        public Job defined(JobDefinition definition) {
            return showing(vitals.withDefinition(definition));
        }

        public Job failed(String rootCause) {
            return new Job(id, name, JobState.FAILED, start, snapshots, rootCause, rootCause == null, restarts, vitals);
        }

        public Job with(Snapshots next) {
            return new Job(id, name, state, start, next, cause, provisional, restarts, vitals);
        }

        public Job restoredFrom(Job earlier) {
            Snapshot last = earlier.snapshots.checkpoint();
            return with(new Snapshots(
                    null, null, new Snapshot(last.kind(), last.checkpointId(), last.path(), time(start), false)));
        }

        public Job checkpoint(int number, int second) {
            return with(new Snapshots(snapshot(Snapshot.Kind.CHECKPOINT, number, second, false), null, null));
        }
    }

    public static Snapshot snapshot(Snapshot.Kind kind, int number, int second, boolean discarded) {
        return new Snapshot(kind, number, "hdfs:/" + kind.name().charAt(0) + number, time(second), discarded);
    }

    public static Instant time(int second) {
        return START.plusSeconds(second);
    }

    public Timeline at(int next) {
        second = next;
        return this;
    }

    public Timeline report(Job job) {
        return reportEnded(job, second);
    }

    /** An end that only the plugin has told of. */
    public Timeline signal(Job job) {
        return say(new JobChanged(cluster, job.report(second).withEndSignalled(true), time(second), 0));
    }

    public static Cluster onYarn(String id, String user, String name) {
        return new Cluster(
                id,
                "east",
                "flink",
                "http://jm",
                new Application(name, user, "default", List.of(), time(0), 1, false, "", "", null, null),
                null);
    }

    /** In one batch. */
    public Timeline together(List<Job> jobs) {
        return apply(
                jobs.stream()
                        .map(job -> stamped(new JobChanged(cluster, job.report(second), time(second), 0)))
                        .toList(),
                time(second));
    }

    /** Every receiver takes what is pending. */
    public Timeline deliver() {
        jdbi.useHandle(handle -> handle.select(
                        "UPDATE delivery SET state = 'DELIVERED', ended_at = ? WHERE state = 'PENDING' RETURNING *",
                        time(second))
                .mapTo(Delivery.class)
                .list()
                .forEach(delivery ->
                        new NotificationLog(handle).markReached(List.of(delivery.alert()), delivery.receiver())));
        return this;
    }

    public StampedEvent stamped(Event event) {
        stamp = new Stamp(0, stamp.generation(), stamp.takenAt(), stamp.sequence() + 1);
        return new StampedEvent(event, stamp);
    }

    public Timeline reportEnded(Job job, int end) {
        return say(new JobChanged(cluster, job.report(end), time(second), 0));
    }

    /** From a JobManager whose clock is {@code ahead} seconds ahead. The job's times and {@code end} are by that clock. */
    public Timeline reportAhead(int ahead, Job job, int end) {
        return say(new JobChanged(cluster, job.report(end), time(second), ahead * 1_000L));
    }

    public Timeline live(String... jobIds) {
        return say(new ClusterReached(cluster, Set.of(jobIds), true, null, null, time(second)));
    }

    public Timeline missed() {
        return say(new ClusterMissed(cluster, "Connection refused", time(second)));
    }

    public Timeline heartbeat() {
        return say(new Heartbeat(Heartbeat.POLLER, List.of(), time(second), null));
    }

    public Timeline newPoller() {
        stamp = new Stamp(0, stamp.generation() + 1, time(second), 0);
        return this;
    }

    public Timeline say(Event event) {
        if (event instanceof ArchiveEvent archived) {
            jdbi.useTransaction(handle -> intake.applyArchives(handle, List.of(archived), time(second)));
            return this;
        }
        if (event instanceof TokenReport report) {
            jdbi.useTransaction(handle -> intake.applyTokens(handle, List.of(report), time(second)));
            return this;
        }
        batches.add(List.of(stamped(event)));
        return apply(batches.get(batches.size() - 1), time(second));
    }

    public Timeline apply(List<StampedEvent> batch, Instant now) {
        FollowUp stored = jdbi.inTransaction(handle -> intake.applyPolls(handle, batch, now));
        return follow(
                stored.dueClusters().isEmpty()
                        ? stored
                        : stored.and(jdbi.<FollowUp, RuntimeException>inTransaction(
                                handle -> intake.evaluateDue(handle, stored.dueClusters(), now))));
    }

    public FollowUp lastFollowUp() {
        return lastFollowUp;
    }

    public Timeline follow(FollowUp followUp) {
        lastFollowUp = followUp;
        orders.addAll(followUp.orders());
        checksAsked.addAll(followUp.runsToCheck());
        return this;
    }

    /** From a directory that has been watched since the start, and names no source. */
    public Timeline archive(Job job, int end) {
        Cluster directory = new Cluster("archives:done", "done", "flink", "hdfs:///done");
        return say(new ArchiveIngested(
                directory,
                false,
                START,
                "hdfs:///done/" + job.id(),
                job.report(end),
                cluster.application() == null ? null : cluster.id(),
                time(second)));
    }

    public List<StampedEvent> said() {
        return batches.stream().flatMap(List::stream).toList();
    }

    /** What the alerts topic, which gets advice too, is to be told, in order. */
    public List<String> told() {
        return told(TopicReceiver.NAME);
    }

    public List<String> told(String receiver) {
        return column(
                "SELECT rule || ' ' || lower(alert_state) FROM delivery JOIN alert ON alert.id = alert WHERE receiver = '%s' ORDER BY number"
                        .formatted(receiver));
    }

    /** The alerts as the API shows them, oldest first. */
    public List<Alert> alerts() {
        AlertPresenter presenter = new AlertPresenter(() -> new PublicUrls("", ""), dispatcher.policy());
        return jdbi.withHandle(handle -> presenter.present(
                handle,
                handle.select("SELECT * FROM alert ORDER BY started_at, rule, summary")
                        .mapTo(AlertRecord.class)
                        .list()));
    }

    /** With a cause that has a time or a task. */
    public Timeline report(Job job, Cause cause) {
        JobReport told = job.report(second);
        return say(new JobChanged(
                cluster,
                new JobReport(
                        told.jobId(),
                        told.name(),
                        told.state(),
                        0,
                        told.restarts(),
                        told.startedAt(),
                        told.endedAt(),
                        cause,
                        told.snapshots(),
                        false,
                        told.vitals(),
                        false),
                time(second),
                0));
    }

    public List<String> firing() {
        return column("SELECT rule FROM alert WHERE resolved_at IS NULL ORDER BY rule");
    }

    public List<String> runs() {
        return column("SELECT engine_job_id || ' ' || state FROM run ORDER BY started_at, engine_job_id");
    }

    public List<String> column(String sql) {
        return jdbi.withHandle(
                handle -> handle.createQuery(sql).mapTo(String.class).list());
    }
}
