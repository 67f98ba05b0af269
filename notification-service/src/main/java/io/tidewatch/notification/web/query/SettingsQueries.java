package io.tidewatch.notification.web.query;

import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.joining;

import io.tidewatch.database.Database;
import io.tidewatch.events.JobLabels;
import io.tidewatch.events.SettingsStatus;
import io.tidewatch.notification.alerting.AlertPolicy;
import io.tidewatch.notification.alerting.evaluation.SettingsAlerts;
import io.tidewatch.notification.alerting.silences.Maintenance;
import io.tidewatch.settings.AlertSettings;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How each service stands with the settings file, and the maintenance windows that it sets. */
@Singleton
public record SettingsQueries(Database database, SettingsAlerts statuses, Supplier<AlertPolicy> policy, Clock clock) {
    public record SettingsJson(List<ServiceJson> services, List<WindowJson> maintenance) {}

    public record ServiceJson(String name, Instant loadedAt, SettingsStatus.@Nullable Problem problem) {}

    /** The times are of the one that is under way, or else of the next. {@code mutes} is its match in words. */
    public record WindowJson(
            String name, String cron, String zone, boolean active, Instant startsAt, Instant endsAt, String mutes) {}

    public SettingsJson settings() {
        Instant now = clock.instant();
        List<ServiceJson> services = database.read(handle -> statuses.byService(handle, now)).entrySet().stream()
                .map(service -> new ServiceJson(
                        service.getKey(),
                        service.getValue().loadedAt(),
                        service.getValue().problem()))
                .toList();
        return new SettingsJson(services, maintenance());
    }

    /** The soonest first. */
    public List<WindowJson> maintenance() {
        Instant now = clock.instant();
        List<WindowJson> windows = new ArrayList<>();
        policy.get()
                .settings()
                .maintenance()
                .forEach((name, window) -> Maintenance.of(window, now)
                        .ifPresent(time -> windows.add(new WindowJson(
                                name,
                                window.cron().toString(),
                                window.zone().getId(),
                                !time.startsAt().isAfter(now),
                                time.startsAt(),
                                time.endsAt(),
                                inWords(window.match())))));
        windows.sort(comparing(WindowJson::startsAt).thenComparing(WindowJson::name));
        return windows;
    }

    private static String inWords(AlertSettings.RuleMatch match) {
        StringJoiner words = new StringJoiner("; ", "alerts with ", "").setEmptyValue("every alert");
        BiConsumer<String, Optional<? extends List<?>>> add =
                (key, values) -> values.ifPresent(list -> words.add(key + " "
                        + list.stream()
                                .map(value -> value instanceof Enum<?> choice
                                        ? choice.name().toLowerCase(Locale.ROOT)
                                        : value.toString())
                                .collect(joining(" or "))));
        add.accept("source", match.sources());
        add.accept("job", match.job().map(job -> List.of(job.regex().pattern())));
        add.accept("type", match.type().map(List::of));
        add.accept("user", match.users());
        add.accept("queue", match.queues());
        add.accept("tag", match.tags());
        add.accept("namespace", match.namespaces());
        add.accept(
                "labels",
                Optional.of(match.labels())
                        .filter(labels -> !labels.isEmpty())
                        .map(labels -> List.of(JobLabels.inWords(labels))));
        add.accept("rule", match.ruleNames());
        add.accept("severity", match.severities());
        return words.toString();
    }
}
