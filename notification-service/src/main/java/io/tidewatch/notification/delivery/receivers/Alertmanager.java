package io.tidewatch.notification.delivery.receivers;

import static java.util.Objects.requireNonNullElse;

import io.tidewatch.events.Alert;
import io.tidewatch.events.JobLabels;
import io.tidewatch.events.Json;
import io.tidewatch.messages.Message;
import io.tidewatch.settings.HttpUrl;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;

/** Prometheus's Alertmanager. It resolves an alert at its endsAt, so a firing alert is sent again before then. */
record Alertmanager(Duration interval) implements Vendor {
    private static final String ROUTE = "/api/v2/alerts";

    /** So many refreshes may be missed. */
    private static final int MISSED_REFRESHES = 4;

    @Override
    public Post post(URI url, UUID id, Alert alert, Instant now) {
        // The labels are its identity, so nothing goes there that could change. "job" is Prometheus's own.
        Map<String, Object> labels = new TreeMap<>();
        new TreeMap<>(alert.labels()).forEach((key, value) -> labels.putIfAbsent(JobLabels.prometheusName(key), value));
        // Last, so that no job's label takes the place of one of ours.
        labels.putAll(Map.of(
                "alertname", alert.rule(),
                "severity", alert.severity(),
                "alert_id", alert.id(),
                "source", requireNonNullElse(alert.source(), ""),
                "job_name",
                        alert.job() == null
                                ? ""
                                : requireNonNullElse(alert.job().name(), "")));
        Map<String, Object> entry = Map.of(
                "labels", labels,
                "annotations",
                        Map.of(
                                "summary",
                                Optional.ofNullable(alert.message())
                                        .map(Alert.Message::title)
                                        .orElse(alert.summary()),
                                "category",
                                alert.diagnosis() == null
                                        ? ""
                                        : alert.diagnosis().category(),
                                "description",
                                (alert.update() ? Message.UPDATE + "\n" : "")
                                        + Message.whole(alert).details()),
                "startsAt", alert.startedAt(),
                "endsAt", requireNonNullElse(alert.resolvedAt(), now.plus(interval.multipliedBy(MISSED_REFRESHES))),
                "generatorURL", alert.url());
        String base = new HttpUrl(url).base();
        return new Post(URI.create(base.endsWith(ROUTE) ? base : base + ROUTE), Json.write(List.of(entry)));
    }

    /** The job's name is a label, and it can change: a storm of one job has one, until a second job joins. So can its labels. */
    @Override
    public Alert keepingIdentity(Alert last, Alert next) {
        return next.withJob(last.job()).withLabels(last.labels());
    }

    @Override
    public Optional<Duration> refreshInterval() {
        return Optional.of(interval);
    }
}
