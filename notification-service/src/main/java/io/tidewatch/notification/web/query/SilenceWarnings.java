package io.tidewatch.notification.web.query;

import io.tidewatch.database.Database;
import io.tidewatch.database.Sql;
import io.tidewatch.events.Application;
import io.tidewatch.events.JobType;
import io.tidewatch.events.Json;
import io.tidewatch.notification.alerting.silences.KnownJobs;
import io.tidewatch.notification.alerting.silences.Selector;
import io.tidewatch.notification.alerting.silences.Silence;
import io.tidewatch.notification.fleet.jobs.LabelResolver;
import io.tidewatch.notification.web.LabelFilter;
import io.tidewatch.settings.JobAttributes;
import io.tidewatch.settings.LabelSelector;
import io.tidewatch.settings.Settings;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Supplier;
import org.eclipse.microprofile.openapi.annotations.media.Schema;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Warns of silences that match no known job or source. A warning is not stored, so it goes when such a job appears. */
@Singleton
public record SilenceWarnings(
        Database database,
        Supplier<LabelResolver> labels,
        Supplier<Map<String, Settings.ExpectedJob>> expected,
        Clock clock) {

    /** A silence, with its warning if it has one. */
    @Schema(name = "Silence")
    public record SilenceJson(
            UUID id,
            Silence.Match match,
            String reason,
            @Nullable String createdBy,
            Instant startsAt,
            Instant endsAt,
            @Nullable String endedBy,
            @Nullable String warning) {}

    public SilenceJson present(Silence silence) {
        return present(List.of(silence)).get(0);
    }

    public List<SilenceJson> present(List<Silence> silences) {
        Map<UUID, String> warnings = of(silences);
        return silences.stream()
                .map(each -> new SilenceJson(
                        each.id(),
                        each.match(),
                        each.reason(),
                        each.createdBy(),
                        each.startsAt(),
                        each.endsAt(),
                        each.endedBy(),
                        warnings.get(each.id())))
                .toList();
    }

    /** By the silence's id. One that has ended has none. */
    public Map<UUID, String> of(List<Silence> silences) {
        List<Silence> doubtful = silences.stream()
                .filter(silence ->
                        silence.match().selectsJobs() && silence.endsAt().isAfter(clock.instant()))
                .toList();
        Map<UUID, String> warnings = new HashMap<>();
        if (!doubtful.isEmpty()) {
            KnownJobs known = database.read(handle -> knownJobs(handle, LabelFilter.NONE));
            doubtful.forEach(silence ->
                    known.warningFor(silence.match()).ifPresent(warning -> warnings.put(silence.id(), warning)));
        }
        return warnings;
    }

    /** Those that can mute an alert of a job with these labels. */
    public List<Silence> concerning(LabelFilter team, List<Silence> silences) {
        if (team.wanted().isEmpty() || silences.isEmpty()) {
            return silences;
        }
        List<JobAttributes> jobs = database.read(handle -> knownJobs(handle, team)).all().stream()
                .filter(job -> team.matches(job.labels()))
                .toList();
        return silences.stream()
                .filter(silence -> team.matches(silence.match().labels()) || mayMuteAny(silence.match(), jobs))
                .toList();
    }

    private static boolean mayMuteAny(Silence.Match match, List<JobAttributes> jobs) {
        Selector selector = match.selector();
        return jobs.stream()
                .anyMatch(job -> job.matches(selector)
                        && (match.within().isEmpty()
                                || match.within().stream()
                                        .anyMatch(limit -> new LabelSelector(limit).matches(job.labels()))));
    }

    KnownJobs knownJobs(Handle handle, LabelFilter team) {
        List<JobAttributes> all = new ArrayList<>();
        labels.get().sources().keySet().forEach(source -> all.add(configured(source, null, "")));
        expected.get()
                .values()
                .forEach(job ->
                        all.add(configured(job.source(), job.job(), job.user().orElse(""))));
        handle.select(
                        "SELECT job.source, job.name, job.labels, application FROM job LEFT JOIN cluster ON cluster.id = newest_cluster WHERE coalesce(job.labels @> CAST(? AS jsonb), true)",
                        team.ofJob())
                .map((row, context) -> {
                    JobAttributes job =
                            job(row.getString("source"), row.getString("name")).withLabels(Sql.labels(row, "labels"));
                    String json = row.getString("application");
                    if (json == null) {
                        return job;
                    }
                    Application application = Json.read(json, Application.class);
                    return job.withUser(application.user())
                            .withQueue(application.queue())
                            .withTags(application.tags());
                })
                .forEach(all::add);
        return new KnownJobs(all);
    }

    private JobAttributes configured(String source, @Nullable String name, String user) {
        JobAttributes job = job(source, name).withUser(user);
        return job.withLabels(labels.get().labels(job, null));
    }

    private static JobAttributes job(String source, @Nullable String name) {
        return new JobAttributes(source, name, JobType.STREAMING, "", "", List.of(), "", Map.of());
    }
}
