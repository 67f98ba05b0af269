package io.tidewatch.notification.recovery;

import static java.util.stream.Collectors.joining;

import io.tidewatch.events.Cluster;
import io.tidewatch.events.RecoveryOrdered;
import io.tidewatch.events.Text;
import io.tidewatch.notification.alerting.Labels;
import io.tidewatch.notification.fleet.jobs.JobNames;
import io.tidewatch.notification.fleet.jobs.LabelResolver;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.orders.FlinkConfiguration;
import io.tidewatch.orders.RecoveryArguments;
import io.tidewatch.orders.RecoveryPolicy;
import io.tidewatch.settings.JobAttributes;
import io.tidewatch.settings.RecoverySettings;
import io.tidewatch.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The recovery policies in force. */
public record Policies(Map<String, RecoveryPolicy> byName, JobNames names, LabelResolver labels) {
    public static Policies of(Settings settings) {
        return new Policies(
                RecoveryPolicy.allOf(settings), new JobNames(settings.sources()), LabelResolver.of(settings));
    }

    /** The first by name that matches the run's job. The labels that the job gives itself do not count. */
    Optional<RecoveryPolicy> covering(Run run, Cluster cluster) {
        return byName.values().stream()
                .filter(policy -> covers(policy, run, cluster))
                .findFirst();
    }

    boolean covers(RecoveryPolicy policy, Run run, Cluster cluster) {
        // Spark resumes from its checkpoint by itself, and an order holds Flink's arguments.
        return cluster.engine().equals(Cluster.FLINK)
                && policy.covers(attributes(run, cluster, policy.countsTagsOn(cluster.source())));
    }

    /** Empty once a reload has taken the run's job out of the recovery's policy. */
    Optional<RecoveryPolicy> of(Recovery recovery, Run run, Cluster cluster) {
        return covering(run, cluster).filter(policy -> policy.name().equals(recovery.policy()));
    }

    /** As the policy that covers it sees the job. */
    JobAttributes attributes(Run run, Cluster cluster) {
        return attributes(
                run,
                cluster,
                covering(run, cluster)
                        .filter(policy -> policy.countsTagsOn(cluster.source()))
                        .isPresent());
    }

    private JobAttributes attributes(Run run, Cluster cluster, boolean withTags) {
        JobAttributes job = JobAttributes.of(
                cluster,
                names.of(cluster, run.name()).name(),
                run.report().vitals().type());
        return job.withLabels(withTags ? labels.labels(job, Map.of()) : labels.trusted(job));
    }

    Labels labels(Run run, Cluster cluster) {
        return Labels.of(cluster, List.of(run), names, labels);
    }

    /** What an order would run, in the words of a shell. Variables stay as they were typed, and passwords are hidden. */
    static String describe(RecoverySettings policy, RecoveryOrdered order) {
        List<String> secrets = RecoveryArguments.secrets(policy).stream()
                .filter(value -> !value.startsWith("${"))
                .toList();
        String arguments = shown(RecoveryArguments.filled(policy, order).stream(), secrets);
        if (policy.command().isPresent()) {
            return arguments;
        }
        return policy.flinkJar()
                .map(jar -> "Run the newest upload of " + jar.name() + " on "
                        + order.cluster().id()
                        + jar.entryClass().map(", class "::concat).orElse("")
                        + ", from " + order.path() + (order.claim() ? " in CLAIM mode" : "")
                        + (arguments.isEmpty() ? "" : ", with the arguments " + arguments)
                        + settings(FlinkConfiguration.of(order.run().definition(), jar), secrets))
                .orElse("Call the webhook of policy " + order.policy() + " with the path " + order.path());
    }

    private static String settings(Map<String, String> configuration, List<String> secrets) {
        return configuration.isEmpty()
                ? ""
                : ". Its settings: "
                        + shown(
                                configuration.entrySet().stream()
                                        .map(setting -> setting.getKey() + "=" + setting.getValue()),
                                secrets);
    }

    private static String shown(Stream<String> arguments, List<String> secrets) {
        return arguments
                .map(argument -> secrets.stream()
                        .filter(secret -> argument.equals(secret) || argument.endsWith("=" + secret))
                        .findFirst()
                        .map(secret -> argument.substring(0, argument.length() - secret.length()) + "***")
                        .orElse(argument))
                .map(Text::shellWord)
                .collect(joining(" "));
    }
}
