package io.tidewatch.settings;

import io.tidewatch.events.JobLabels;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The part of {@link SettingsCheck} that is about labels, and about what is given by them. */
record LabelSettingsCheck(Settings settings, SettingsCheck check) {
    private static final Set<String> OF_EVERY_GAUGE = Set.of("source", "scope", "job_name");

    void run() {
        settings.sources().forEach((name, source) -> given("sources." + name, source.labels()));
        settings.jobs().forEach(this::jobs);
        settings.brokers().forEach(this::broker);
        settings.access().limitedOperators().forEach(this::limitedOperators);
        settings.access().tokens().forEach((name, token) -> {
            wanted("access.tokens." + name, token.labels());
            check.require(
                    token.labels().isEmpty() || token.role() == AccessSettings.Role.OPERATOR,
                    "access.tokens." + name + ".labels",
                    "limits only what an operator may do. A viewer sees all jobs");
        });
        Set<String> names = new HashSet<>(OF_EVERY_GAUGE);
        settings.gaugeLabels()
                .orElse(List.of())
                .forEach(key -> check.require(
                        JobLabels.isKey(key) && names.add(JobLabels.prometheusName(key)),
                        "gauge-labels",
                        "must be keys of labels, each once, and not source, scope or job_name"));
    }

    private void jobs(String name, Settings.Jobs jobs) {
        String key = check.named("jobs", name);
        match(key, jobs.match());
        given(key, jobs.labels());
        check.require(
                !jobs.labels().isEmpty()
                        || jobs.runbook().isPresent()
                        || jobs.checkpointLocation().isPresent(),
                key,
                "needs .labels, .runbook or .checkpoint-location");
        check.require(
                jobs.runbook()
                        .map(url -> url.matches("https?://[^\\s<>|\"]{1,1000}"))
                        .orElse(true),
                key + ".runbook",
                "must be a URL that starts with http:// or https://, without spaces");
    }

    private void broker(String name, Settings.Broker broker) {
        String key = check.named("brokers", name);
        match(key, broker.match());
        check.require(
                broker.servers().stream().allMatch(server -> server.matches("\\S+:\\d{1,5}")),
                key + ".servers",
                "must be host:port, such as kafka-1:9092,kafka-2:9092");
    }

    private void limitedOperators(String name, AccessSettings.LimitedOperators operators) {
        String key = check.named("access.limited-operators", name);
        wanted(key, operators.labels());
        check.require(!operators.labels().isEmpty(), key + ".labels", "is required");
        check.require(operators.users().isPresent() || operators.groups().isPresent(), key, "needs .users or .groups");
    }

    void match(String key, AlertSettings.JobMatch match) {
        wanted(key + ".match", match.labels());
        // A run known only from an archive has its directory as its source.
        match.sources()
                .orElse(List.of())
                .forEach(source -> check.require(
                        settings.sources().containsKey(source)
                                || settings.archives().dirs().containsKey(source),
                        key + ".match.sources",
                        "names " + source + ", which is not under tidewatch.sources"));
    }

    void given(String key, Map<String, String> labels) {
        wanted(key, labels);
        labels.forEach((name, value) ->
                check.require(!value.contains(","), key + ".labels." + name, "must be one value, without a comma"));
    }

    /** For labels that select jobs, where a value may be a list. */
    void wanted(String key, Map<String, String> labels) {
        check.require(
                labels.size() <= JobLabels.MAX_COUNT, key + ".labels", "has over " + JobLabels.MAX_COUNT + " entries");
        labels.forEach((name, value) -> {
            check.require(
                    JobLabels.isKey(name),
                    key + ".labels." + name,
                    "needs a key of at most " + JobLabels.MAX_KEY + " letters, digits and . _ / -");
            check.require(
                    Stream.of(value.split(",", -1)).map(String::strip).allMatch(JobLabels::isValue),
                    key + ".labels." + name,
                    "needs a value on one line, of 1 to " + JobLabels.MAX_VALUE + " characters");
        });
    }
}
