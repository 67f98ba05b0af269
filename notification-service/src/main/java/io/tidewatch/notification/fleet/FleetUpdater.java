package io.tidewatch.notification.fleet;

import static java.util.Objects.requireNonNull;

import io.tidewatch.events.ArchiveIngested;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.ClusterEnded;
import io.tidewatch.events.ClusterEvent;
import io.tidewatch.events.ClusterMissed;
import io.tidewatch.events.ClusterReached;
import io.tidewatch.events.ClusterRemoved;
import io.tidewatch.events.ContainersCounted;
import io.tidewatch.events.Deployment;
import io.tidewatch.events.Ending;
import io.tidewatch.events.Heartbeat;
import io.tidewatch.events.JobChanged;
import io.tidewatch.events.JobReport;
import io.tidewatch.events.JobState;
import io.tidewatch.events.Stamp;
import io.tidewatch.notification.fleet.clusters.ClusterState;
import io.tidewatch.notification.fleet.clusters.ShardState;
import io.tidewatch.notification.fleet.history.Interruption;
import io.tidewatch.notification.fleet.jobs.JobKey;
import io.tidewatch.notification.fleet.jobs.JobNames;
import io.tidewatch.notification.fleet.runs.Endings;
import io.tidewatch.notification.fleet.runs.ListedRun;
import io.tidewatch.notification.fleet.runs.Observation;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.notification.fleet.runs.RunIdentity;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;

/** Applies events to a {@link FleetState} in memory. It alone decides which run an event is about. */
public final class FleetUpdater {
    private final JobNames names;
    private final FleetState fleet;
    private final Map<Integer, ShardState> shards;
    private final Map<String, Instant> watchedSince;
    private final Instant deletedUntil;
    private final Predicate<Run> isOfASparkStream;

    /** A run that ended before {@code deletedUntil} may have been alerted on and deleted, so it pages nobody again. */
    public FleetUpdater(
            JobNames names,
            FleetState fleet,
            Map<Integer, ShardState> shards,
            Map<String, Instant> watchedSince,
            Instant deletedUntil,
            Predicate<Run> isOfASparkStream) {
        this.isOfASparkStream = isOfASparkStream;
        this.names = names;
        this.fleet = fleet;
        this.shards = new HashMap<>(shards);
        this.watchedSince = new HashMap<>(watchedSince);
        this.deletedUntil = deletedUntil;
    }

    private FleetChanges changes() {
        return fleet.changes();
    }

    private Instant historyEnd(Instant watched) {
        return watched.isAfter(deletedUntil) ? watched : deletedUntil;
    }

    public void apply(StampedEvent stamped) {
        Stamp stamp = stamped.stamp();
        ShardState shard = shards.get(stamp.shard());
        if (shard != null && stamp.isOutdatedBy(shard.stamp())) {
            return;
        }
        if (stamped.ahead() && stamped.event() instanceof ClusterEvent event) {
            // The shard keeps its stamp, or the events in between would count as duplicates.
            apply(event, stamp);
            return;
        }
        if (shard != null) {
            Interruption.between(shard, stamp).ifPresent(changes().interruptions()::add);
        }
        Instant beatAt = shard != null && shard.stamp().takenAt().equals(stamp.takenAt()) ? shard.beatAt() : null;
        if (stamped.event() instanceof Heartbeat heartbeat) {
            beatAt = heartbeat.observedAt();
            changes().heartbeats().put(stamp.shard(), heartbeat);
        } else if (stamped.event() instanceof ClusterEvent event) {
            apply(event, stamp);
        }
        ShardState next = new ShardState(stamp, beatAt);
        shards.put(stamp.shard(), next);
        changes().shards().put(stamp.shard(), next);
    }

    /** An archive ends the one run that it clearly matches. If it matches none, it is a new run. If in doubt, it is ignored. */
    public void apply(ArchiveIngested archive) {
        List<Run> sameJob = fleet.withJobId(archive.job().jobId()).stream()
                .filter(run -> run.name().equals(archive.job().name()))
                .filter(run -> mayWriteTo(archive, fleet.clusterOf(run)))
                .toList();
        List<Run> possible = RunIdentity.archivedAs(sameJob, archive.job());
        if (possible.isEmpty()) {
            addUnseen(archive);
        } else if (possible.size() == 1
                && RunIdentity.isSure(possible.get(0), fleet.clusterOf(possible.get(0)), archive.job())) {
            Run run = possible.get(0);
            fleet.put(run.updatedBy(
                    archive.job(),
                    new Observation(archive.observedAt(), run.clockOffset(), historyEnd(archive.watchedSince()))));
        }
    }

    private static boolean mayWriteTo(ArchiveIngested archive, ClusterState cluster) {
        String source = archive.directory().source();
        return !archive.sourceNamed()
                || cluster.isArchive()
                || cluster.cluster().source().equals(source);
    }

    /** YARN may report the same failure, earlier or later. Both use the same run id, so there is one alert. */
    private void addUnseen(ArchiveIngested archive) {
        Optional<String> application = Optional.ofNullable(archive.applicationId());
        ClusterState home = application.flatMap(fleet::cluster).orElse(ClusterState.ofArchives(archive.directory()));
        fleet.put(home);
        UUID job = jobOf(home.cluster(), archive.job());
        Optional<Run> first = application.map(Run::firstOf).flatMap(fleet::run);
        if (first.isPresent() && first.get().isPlaceholder()) {
            fleet.put(first.get().identifiedAs(job, archive.job()));
            return;
        }
        UUID id = application.isPresent() && first.isEmpty()
                ? Run.firstOf(application.get())
                : Run.idOf(home.id(), archive.job());
        Instant since = historyEnd(archive.watchedSince());
        fleet.add(
                Run.first(
                        id, job, home.id(), archive.job(), new Observation(archive.observedAt(), Duration.ZERO, since)),
                since);
    }

    private void apply(ClusterEvent event, Stamp stamp) {
        Instant since = historyEnd(watchedSince.computeIfAbsent(event.cluster().source(), source -> {
            changes().sources().put(source, stamp.takenAt());
            return stamp.takenAt();
        }));
        ClusterState before =
                fleet.cluster(event.key()).orElse(ClusterState.first(event.cluster(), stamp.shard(), null));
        if (!before.accepts(event)) {
            return;
        }
        ClusterState after = before.updatedBy(event, stamp);
        Interruption.between(before, after, event.observedAt())
                .ifPresent(changes().interruptions()::add);
        fleet.put(showsJobsWorking(event) ? after.withSteadyContainers() : after);
        if (event instanceof JobChanged changed) {
            track(changed, before, since);
        } else if (event instanceof ClusterReached reached && reached.complete()) {
            fleet.liveRuns(event.key()).stream()
                    .filter(run -> !reached.liveJobIds().contains(run.report().jobId()))
                    .forEach(run -> fleet.put(run.lost(event.observedAt(), before.answeredAt(), !isStopped(event))));
        } else if (event instanceof ClusterRemoved || (event instanceof ClusterMissed && isStopped(event))) {
            fleet.liveRuns(event.key())
                    .forEach(run -> fleet.put(run.lost(event.observedAt(), before.answeredAt(), false)));
        } else if (event instanceof ClusterEnded ended) {
            end(ended, before, requireNonNull(after.ending()), since);
        }
        noteVersion(event, after);
    }

    /** For an event about the run's whole cluster. If this is false, the run need not be in the {@link FleetState}. */
    static boolean mayChange(ClusterEvent event, ClusterState stored, ListedRun run) {
        return !(event instanceof ClusterReached reached
                && reached.liveJobIds().contains(run.engineJobId())
                && reached.cluster().equals(stored.cluster())
                && reached.setup() != null
                && Objects.equals(reached.setup().version(), run.engineVersion()));
    }

    /** A cluster at a fixed URL is upgraded between two runs, so each run keeps the version that it ran on. */
    private void noteVersion(ClusterEvent event, ClusterState cluster) {
        String version = cluster.setup() == null ? null : cluster.setup().version();
        List<Run> listed = event instanceof JobChanged changed
                ? fleet.withJobId(changed.job().jobId())
                : event instanceof ClusterReached ? fleet.liveRuns(event.key()) : List.of();
        listed.stream()
                .filter(run ->
                        version != null && run.state().isLive() && run.cluster().equals(event.key()))
                .forEach(run -> fleet.put(run.withEngineVersion(version)));
    }

    /** Its jobs are gone on request. LOST is not final, so an archive or a resumption still corrects it. */
    private static boolean isStopped(ClusterEvent event) {
        return event.cluster().phase() == Deployment.Phase.STOPPED;
    }

    /** A job has begun to work, or all that are live do. */
    private boolean showsJobsWorking(ClusterEvent event) {
        if (event instanceof JobChanged changed) {
            return changed.job().works()
                    && fleet.withJobId(changed.job().jobId()).stream()
                            .noneMatch(run -> run.report().works());
        }
        List<Run> live = event instanceof ContainersCounted ? fleet.liveRuns(event.key()) : List.of();
        return !live.isEmpty() && live.stream().allMatch(run -> run.report().works());
    }

    private void end(ClusterEnded event, ClusterState before, Ending onOurClock, Instant since) {
        // A lost run's end is when we noticed it.
        Ending ending = event.ending().outcome() == Ending.Outcome.UNKNOWN ? onOurClock : event.ending();
        boolean mayAlert = !onOurClock.at().isBefore(since) && !isStopped(event);
        boolean alerts = mayAlert && Endings.isWorthAnAlert(ending);
        JobState state = Endings.stateOf(ending, before.setup());
        fleet.runsOn(event.key())
                .filter(run -> Endings.contradictsThePlugin(run, ending, before))
                .toList()
                .forEach(run -> fleet.put(
                        run.endedAs(Endings.report(run.report(), state, ending), onOurClock.at(), null, alerts)));
        fleet.liveRuns(event.key())
                .forEach(run -> Endings.byLastReports(run, before, onOurClock, mayAlert, isOfASparkStream)
                        .ifPresent(fleet::put));
        fleet.liveRuns(event.key())
                .forEach(run -> fleet.put(run.endedAs(
                        Endings.report(run.report(), state, ending), onOurClock.at(), before.answeredAt(), alerts)));
        JobReport report = Endings.placeholder(event.cluster(), ending).orElse(null);
        // Killing an application that we polled, and that had no job, is only a clean-up.
        boolean noteworthy = state == JobState.FAILED
                || (ending.outcome() == Ending.Outcome.KILLED && before.confirmation() == null);
        if (report == null || !noteworthy || fleet.hasRuns(event.key())) {
            return;
        }
        Observation seen = new Observation(event.observedAt(), Duration.between(onOurClock.at(), ending.at()), since);
        Optional<Run> archived = fleet.run(Run.firstOf(event.key()));
        if (archived.isPresent()) {
            fleet.put(adopt(archived.get(), event.cluster(), seen));
            return;
        }

        fleet.add(
                newRun(Run.firstOf(event.key()), event, report, seen).endedAs(report, onOurClock.at(), null, alerts),
                since);
    }

    private Run newRun(UUID id, ClusterEvent event, JobReport report, Observation seen) {
        return Run.first(id, jobOf(event.cluster(), report), event.key(), report, seen);
    }

    private void track(JobChanged event, ClusterState cluster, Instant since) {
        JobReport report = event.job();
        List<Run> sameId = fleet.withJobId(report.jobId());
        List<Run> here =
                sameId.stream().filter(run -> run.cluster().equals(event.key())).toList();
        Observation seen = new Observation(event.observedAt(), Duration.ofMillis(event.clockOffsetMs()), since);
        Optional<Run> known = RunIdentity.find(here, report, seen);
        if (known.isPresent()) {
            fleet.put(joinBlueGreen(known.get(), event.cluster(), seen).updatedBy(report, seen));
            return;
        }
        here.stream()
                .filter(run -> run.state().isLive())
                .forEach(replaced -> fleet.put(replaced.lost(event.observedAt(), cluster.answeredAt(), true)));
        Optional<Run> archived = sameId.stream()
                .filter(run -> fleet.clusterOf(run).isArchive()
                        && run.name().equals(report.name())
                        && run.startedAt().equals(report.startedAt()))
                .findFirst();
        if (archived.isPresent()) {
            fleet.put(adopt(archived.get(), event.cluster(), seen).updatedBy(report, seen));
        } else {
            fleet.add(newRun(Run.idOf(event.key(), report), event, report, seen), since);
        }
    }

    /** Each half of a blue/green deployment is a job of its own, until the poller can see that they belong together. */
    private Run joinBlueGreen(Run run, Cluster cluster, Observation seen) {
        Deployment deployment = cluster.deployment();
        return deployment == null
                        || deployment.blueGreen() == null
                        || !run.state().isLive()
                ? run
                : run.adoptedBy(jobOf(cluster, run.report()), run.cluster(), seen);
    }

    private Run adopt(Run archived, Cluster real, Observation seen) {
        changes().adopted().put(archived.id(), real.id());
        return archived.adoptedBy(jobOf(real, archived.report()), real.id(), seen);
    }

    private UUID jobOf(Cluster cluster, JobReport report) {
        JobKey key = names.of(cluster, report.name());
        changes().jobs().put(key.id(), key);
        return key.id();
    }
}
