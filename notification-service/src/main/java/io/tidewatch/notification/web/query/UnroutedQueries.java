package io.tidewatch.notification.web.query;

import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import io.tidewatch.database.Database;
import io.tidewatch.events.Diagnosis;
import io.tidewatch.notification.alerting.AlertPolicy;
import io.tidewatch.notification.alerting.AlertRecord;
import io.tidewatch.notification.alerting.Labels;
import io.tidewatch.notification.fleet.jobs.JobLabelStore;
import io.tidewatch.notification.web.LabelFilter;
import io.tidewatch.settings.AlertSettings;
import io.tidewatch.settings.RuleDefinition;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The jobs that no team would hear of. */
@Singleton
public record UnroutedQueries(Database database, Supplier<AlertPolicy> policy, Clock clock) {
    /** A job that has failed stays listed for as long as its alert stays open. */
    private static final Duration RECENT = Duration.ofDays(1);

    /** {@code receivers} are those of the fallback. With none, its failure reaches nobody at once. */
    public record UnroutedJob(
            UUID id,
            UUID runId,
            String name,
            String source,
            String scope,
            Map<String, String> labels,
            List<String> receivers) {}

    /** By name. It goes by where a job-failed of unknown cause would be sent at once. */
    public Page<UnroutedJob> jobs(LabelFilter filter, Paging paging) {
        AlertPolicy current = policy.get();
        Stream<JobLabelStore.LabelledJob> jobs =
                database
                        .read(handle -> new JobLabelStore(handle)
                                .current(clock.instant().minus(RECENT)))
                        .stream()
                        .filter(job -> filter.matches(job.labels()))
                        .sorted(comparing(job -> job.attributes().name() + " " + job.id()));
        return paging.of(jobs.flatMap(job -> unrouted(job, current).stream()), job -> job.name() + " " + job.id());
    }

    private Optional<UnroutedJob> unrouted(JobLabelStore.LabelledJob job, AlertPolicy current) {
        Labels labels = Labels.of(job.attributes(), job.own(), current.labels());
        AlertRecord failure = current.example(RuleDefinition.JOB_FAILED, null, labels);
        List<String> fallback = new ArrayList<>();
        for (Map.Entry<String, List<String>> receiver :
                current.routes(failure, Diagnosis.Category.UNKNOWN).entrySet()) {
            List<AlertSettings.Route> atOnce = receiver.getValue().stream()
                    .map(current::route)
                    .filter(route -> route.after().isEmpty())
                    .toList();
            if (receiver.getValue().isEmpty() || atOnce.stream().anyMatch(route -> !route.fallback())) {
                return Optional.empty();
            }
            if (!atOnce.isEmpty()) {
                fallback.add(receiver.getKey());
            }
        }
        return Optional.of(new UnroutedJob(
                job.id(),
                job.run(),
                requireNonNull(job.attributes().name()),
                labels.source(),
                job.scope(),
                job.labels(),
                fallback));
    }
}
