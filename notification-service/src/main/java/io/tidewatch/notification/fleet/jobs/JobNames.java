package io.tidewatch.notification.fleet.jobs;

import static java.util.Objects.requireNonNullElse;

import io.tidewatch.events.Application;
import io.tidewatch.events.Cluster;
import io.tidewatch.events.Deployment;
import io.tidewatch.settings.SourceSettings;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Says which job a run belongs to. A source can take the name from a tag or a pattern, for names that carry a date. */
public record JobNames(Map<String, SourceSettings> sources) {
    /** Flink lists a failed job of this name in place of the real one, when an application's main() throws. */
    public static final String FAILED_MAIN = "(application driver)";

    public JobKey of(Cluster cluster, String runName) {
        Optional<SourceSettings.JobName> naming =
                Optional.ofNullable(sources.get(cluster.source())).map(SourceSettings::jobName);
        Application application = cluster.application();
        Optional<String> tagged = naming.flatMap(SourceSettings.JobName::tag).flatMap(key -> tagged(application, key));
        UnaryOperator<String> undated = name -> tagged.orElseGet(() -> naming.flatMap(SourceSettings.JobName::pattern)
                .map(pattern -> pattern.extract(name))
                .orElse(name));
        Deployment deployment = cluster.deployment();
        String scope = deployment == null ? "" : deployment.namespace() + "/" + nameOf(deployment);
        if (application != null) {
            // Where neither has a name of its own, as in Zeppelin, only the application tells whose job it is.
            boolean nameless = tagged.isEmpty()
                    && DefaultNames.isApplicationName(application.name())
                    && (DefaultNames.isJobName(runName) || runName.equals(application.name()));
            scope = application.user() + "/" + (nameless ? cluster.id() : undated.apply(application.name()));
        }
        return new JobKey(cluster.source(), scope, undated.apply(jobName(cluster, runName)));
    }

    /** The halves of a blue/green deployment take turns to run one job. */
    private static String nameOf(Deployment deployment) {
        return requireNonNullElse(deployment.blueGreen(), deployment.name());
    }

    /** The operator names a job after its FlinkDeployment, unless the job names itself. */
    private static String jobName(Cluster cluster, String runName) {
        Deployment deployment = cluster.deployment();
        if (runName.equals(FAILED_MAIN) && cluster.application() != null) {
            return cluster.application().name();
        }
        // A driver that fails at its start has told no name.
        return deployment != null
                        && (deployment.driverPod() != null
                                || runName.equals(FAILED_MAIN)
                                || runName.equals(deployment.name()))
                ? nameOf(deployment)
                : runName;
    }

    private static Optional<String> tagged(@Nullable Application application, String key) {
        return Stream.ofNullable(application)
                .flatMap(known -> known.tags().stream())
                .map(tag -> tag.split("[=:]", 2))
                .filter(pair -> pair.length == 2 && pair[0].equalsIgnoreCase(key) && !pair[1].isEmpty())
                .map(pair -> pair[1])
                .findFirst();
    }
}
