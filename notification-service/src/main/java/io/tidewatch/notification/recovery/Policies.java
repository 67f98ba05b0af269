package io.tidewatch.notification.recovery;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.tidewatch.events.Cluster;
import io.tidewatch.events.RecoveryOrdered;
import io.tidewatch.events.Text;
import io.tidewatch.notification.alerting.Labels;
import io.tidewatch.notification.fleet.jobs.JobNames;
import io.tidewatch.notification.fleet.jobs.LabelResolver;
import io.tidewatch.notification.fleet.runs.Run;
import io.tidewatch.orders.RecoveryArguments;
import io.tidewatch.settings.RecoverySettings;
import io.tidewatch.settings.Settings;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The recovery policies in force. */
public record Policies(Map<String, RecoverySettings> byName, JobNames names, LabelResolver labels) {
    public static Policies of(Settings settings) {
        return new Policies(
                new TreeMap<>(settings.recovery()), new JobNames(settings.sources()), LabelResolver.of(settings));
    }

    /** The first by name that matches the run's job. The labels that the job gives itself do not count. */
    Optional<String> covering(Run run, Cluster cluster) {
        Labels job = labels(run, cluster);
        return byName.keySet().stream()
                .filter(name -> job.eachTrusted()
                        .allMatch(trusted -> trusted.matches(named(name).match())))
                .findFirst();
    }

    RecoverySettings named(String name) {
        return requireNonNull(byName.get(name));
    }

    Labels labels(Run run, Cluster cluster) {
        return Labels.of(cluster, List.of(run), names, labels);
    }

    /** What an order would run, in the words of a shell. Variables stay as they were typed, and passwords are hidden. */
    String describe(RecoveryOrdered order) {
        RecoverySettings policy = named(order.policy());
        List<String> secrets = RecoveryArguments.secrets(policy.arguments()).stream()
                .filter(value -> !value.startsWith("${"))
                .toList();
        String arguments = RecoveryArguments.filled(policy, order).stream()
                .map(argument -> secrets.stream()
                        .filter(secret -> argument.equals(secret) || argument.endsWith("=" + secret))
                        .findFirst()
                        .map(secret -> argument.substring(0, argument.length() - secret.length()) + "***")
                        .orElse(argument))
                .map(Text::shellWord)
                .collect(joining(" "));
        if (policy.command().isPresent()) {
            return arguments;
        }
        return policy.flinkJar()
                .map(jar -> "Run the uploaded jar " + jar.name() + " on "
                        + order.cluster().id()
                        + jar.entryClass().map(", class "::concat).orElse("")
                        + jar.parallelism()
                                .map(parallelism -> ", parallelism " + parallelism)
                                .orElse("")
                        + ", from " + order.path() + (order.claim() ? " in CLAIM mode" : "")
                        + (arguments.isEmpty() ? "" : ", with the arguments " + arguments))
                .orElse("Call the webhook of policy " + order.policy() + " with the path " + order.path());
    }
}
