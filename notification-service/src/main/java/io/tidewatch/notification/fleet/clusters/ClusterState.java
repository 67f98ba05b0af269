package io.tidewatch.notification.fleet.clusters;

import static java.util.Comparator.comparing;

import io.soabase.recordbuilder.core.RecordBuilder;
import io.tidewatch.events.Application;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.ClusterEnded;
import io.tidewatch.events.ClusterEvent;
import io.tidewatch.events.ClusterMissed;
import io.tidewatch.events.ClusterReached;
import io.tidewatch.events.ClusterRemoved;
import io.tidewatch.events.ContainersCounted;
import io.tidewatch.events.Deployment;
import io.tidewatch.events.Ending;
import io.tidewatch.events.JobChanged;
import io.tidewatch.events.Masking;
import io.tidewatch.events.Setup;
import io.tidewatch.events.Stamp;
import io.tidewatch.events.TokenTimes;
import io.tidewatch.notification.fleet.runs.Endings;
import io.tidewatch.notification.fleet.runs.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What is known of a cluster.
 *
 * @param confirmation null until a poller has said whether it answers
 * @param answeredAt when its list of live jobs was last published
 * @param unreachable null while it answers
 */
@RecordBuilder
public record ClusterState(
        Cluster cluster,
        int shard,
        @Nullable Confirmation confirmation,
        @Nullable Instant answeredAt,
        @Nullable Unreachable unreachable,
        Reachability reachability,
        @Nullable String checkpointRoot,
        @Nullable Setup setup,
        @Nullable UploadedJars jars,
        @Nullable Containers containers,
        @Nullable Ending ending,
        boolean removed)
        implements ClusterStateBuilder.With {
    /** After a restart, a poller needs this long to find the successors of an ended cluster's jobs. */
    private static final Duration POLLER_WARM_UP = Duration.ofSeconds(30);

    /** The poller that took the shard at {@code by} first polled the cluster, or reached it again, at {@code at}. */
    public record Confirmation(Instant by, Instant at) {}

    public record Unreachable(Instant since, String cause) {
        public Unreachable {
            cause = Masking.of(cause);
        }
    }

    public ClusterState {
        checkpointRoot = checkpointRoot == null ? null : Masking.ofPath(checkpointRoot);
    }

    public static ClusterState first(Cluster cluster, int shard, @Nullable Confirmation confirmation) {
        return new ClusterState(
                cluster, shard, confirmation, null, null, Reachability.UNKNOWN, null, null, null, null, null, false);
    }

    /** An archive directory counts as the cluster of the runs that no poller has seen. */
    public static ClusterState ofArchives(Cluster directory) {
        return first(directory, Stamp.ARCHIVES, new Confirmation(Instant.EPOCH, Instant.EPOCH));
    }

    public String id() {
        return cluster.id();
    }

    public boolean isArchive() {
        return shard == Stamp.ARCHIVES;
    }

    public boolean isWatched() {
        return ending == null && !removed;
    }

    /**
     * Whether the run has ended, and a person has deleted its deployment. Without the operator, Flink may delete its own
     * cluster after a failure, and a Service that goes away under a live run may be a mistake.
     */
    public boolean isDeletedWith(Run run) {
        Deployment deployment = cluster.deployment();
        Instant end = run.lifetime().end();
        if (cluster.engine().equals(Cluster.SPARK)) {
            return deployment != null && ending != null && ending.outcome() == Ending.Outcome.CANCELED;
        }
        return ending != null
                && deployment != null
                && end != null
                && (deployment.operated()
                        // A JobManager that cannot start deletes nothing.
                        || deployment.trouble() != null
                        || (setup != null && !setup.hidesOutcome() && end.isBefore(ending.at())));
    }

    public boolean isReachable() {
        return unreachable == null && isWatched();
    }

    /**
     * The time up to which this state is known to be true: the latest heartbeat of a poller that has polled the cluster.
     * Rules measure time with it, so that our own downtime or lag raises no alert about a cluster.
     */
    public Optional<Instant> knownUntil(ShardState owner) {
        Instant takenAt = owner.stamp().takenAt();
        return Optional.ofNullable(owner.beatAt())
                .filter(beat -> ending != null
                        ? beat.isAfter(takenAt.plus(POLLER_WARM_UP))
                        : confirmation != null && confirmation.by().equals(takenAt) && beat.isAfter(confirmation.at()));
    }

    /** When its jobs' HDFS token expires, if nothing brings them a new one. */
    public Optional<Instant> tokenExpiry() {
        Application application = cluster.application();
        if (setup == null || application == null || application.tokenLimits() == null || !isWatched()) {
            return Optional.empty();
        }
        return switch (setup.tokenSupply()) {
            case KEYTAB, PLUGIN -> Optional.empty();
            case RENEWED -> Optional.of(application.tokenLimits().endsAt());
            case UNRENEWED -> Optional.of(application.tokenLimits().lapsesAt());
        };
    }

    /** Of the tokens that the plugin cannot replace, the one that ends first. */
    public Optional<TokenTimes> uncoveredToken() {
        return Stream.ofNullable(setup)
                .filter(known -> isWatched() && known.tokenSupply() == Setup.TokenSupply.PLUGIN)
                .flatMap(known -> known.uncoveredTokens().stream())
                .min(comparing(TokenTimes::endsAt));
    }

    /**
     * An ended cluster ignores events, since a new poller can read its old entry in the work list. The exceptions are a
     * new deployment under the same name, and an answer after an end whose outcome was unknown.
     */
    public boolean accepts(ClusterEvent event) {
        Deployment before = cluster.deployment();
        Deployment now = event.cluster().deployment();
        return ending == null
                || (before != null && now != null && now.createdAt().isAfter(before.createdAt()))
                || (ending.outcome() == Ending.Outcome.UNKNOWN
                        && (event instanceof ClusterReached || event instanceof JobChanged));
    }

    public ClusterState updatedBy(ClusterEvent event, Stamp stamp) {
        if (event instanceof JobChanged) {
            return withReachability(reachability.withAJob());
        }
        if (event instanceof ContainersCounted counted) {
            return withContainers(
                    containers == null
                            ? Containers.steady(counted.containers())
                            : containers.counted(counted.containers(), counted.observedAt()));
        }
        ClusterReached reached = event instanceof ClusterReached answer ? answer : null;
        Setup reported = reached == null ? null : reached.setup();
        boolean stillConfirmed = confirmation != null
                && confirmation.by().equals(stamp.takenAt())
                && (unreachable == null || reached == null);
        return new ClusterState(
                event.cluster(),
                stamp.shard(),
                stillConfirmed ? confirmation : new Confirmation(stamp.takenAt(), event.observedAt()),
                reached == null ? answeredAt : event.observedAt(),
                event instanceof ClusterMissed missed ? unreachableAfter(missed) : null,
                reachabilityAfter(event),
                reached == null || reached.checkpointRoot() == null ? checkpointRoot : reached.checkpointRoot(),
                reported == null ? setup : reported.withUploads(null),
                reported == null || reported.uploads() == null
                        ? jars
                        : UploadedJars.after(jars, reported.uploads(), event.observedAt()),
                reached != null || event instanceof ClusterMissed ? containers : null,
                event instanceof ClusterEnded ended ? Endings.onOurClock(ended, this, stamp) : null,
                event instanceof ClusterRemoved);
    }

    private Reachability reachabilityAfter(ClusterEvent event) {
        if (!(event instanceof ClusterReached reached)) {
            return unreachable == null ? reachability.wentDown(event.observedAt()) : reachability;
        }
        Reachability up = unreachable == null && answeredAt != null
                ? reachability
                : reachability.cameUp(
                        unreachable == null || cluster.phase() != Deployment.Phase.STEADY ? null : unreachable.since(),
                        event.observedAt());
        return reached.liveJobIds().isEmpty() ? up : up.withAJob();
    }

    /** The time starts again in each phase of a deployment. */
    private Unreachable unreachableAfter(ClusterMissed missed) {
        boolean samePhase = cluster.phase() == missed.cluster().phase();
        return new Unreachable(
                unreachable != null && samePhase ? unreachable.since() : missed.observedAt(), missed.cause());
    }

    /** For when its jobs work: the containers that it has then are those that they need. */
    public ClusterState withSteadyContainers() {
        return containers == null ? this : withContainers(Containers.steady(containers.count()));
    }
}
