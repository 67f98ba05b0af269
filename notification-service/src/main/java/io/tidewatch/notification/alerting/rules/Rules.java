package io.tidewatch.notification.alerting.rules;

import static java.util.Comparator.comparing;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Every rule. */
public final class Rules {
    /** Sorted by name, so the order of these lines means nothing. */
    public static final List<Rule> ALL = Stream.of(
                    new ArchiveUnreadable(),
                    new ArchivesNotKept(),
                    new Backpressure(),
                    new BatchFailed(),
                    new BatchesQueueing(),
                    new CheckpointsFailing(),
                    new CheckpointsSlow(),
                    new CheckpointsStalled(),
                    new ClusterUnreachable(),
                    new ContainersRunaway(),
                    new DataAtRisk(),
                    new DataLost(),
                    new DataSkew(),
                    new DeploymentRolledBack(),
                    new DriverBound(),
                    new DriverEnded(),
                    new JarsNotPersistent(),
                    new JarsVanished(),
                    new JobDuplicated(),
                    new JobFailed(),
                    new JobKilled(),
                    new JobLost(),
                    new JobManagerFailing(),
                    new JobMissing(),
                    new JobNotSubmitted(),
                    new JobRestarted(),
                    new JobStopped(),
                    new JobStuck(),
                    new KafkaUnreachable(),
                    new LateRecords(),
                    new MonitorBlind(),
                    new NoHighAvailability(),
                    new NoKeytab(),
                    new NoRecords(),
                    new NoRestorePoint(),
                    new QueryFailed(),
                    new QueryStalled(),
                    new RecoveryFailed(),
                    new RestartLoop(),
                    new RestoredFromOld(),
                    new RestoredFromOtherJob(),
                    new SettingsRejected(),
                    new SourceLag(),
                    new SourceUnreachable(),
                    new StartedWithoutState(),
                    new StateDropped(),
                    new StateGrowing(),
                    new StreamingMetricsOff(),
                    new TokenExpiring(),
                    new TokenRenewalFailing(),
                    new WatermarkStalled())
            .sorted(comparing(Rule::name))
            .toList();

    private Rules() {}

    /** Empty for a rule of a later release, whose alerts another replica may have stored. */
    public static Optional<Rule> named(String name) {
        return ALL.stream().filter(rule -> rule.name().equals(name)).findFirst();
    }

    public static <T> List<T> ofKind(Class<T> kind) {
        return ALL.stream().filter(kind::isInstance).map(kind::cast).toList();
    }
}
