package io.tidewatch.notification.web;

import io.tidewatch.events.Alert;
import io.tidewatch.events.AlertBuilder;
import io.tidewatch.events.Severity;
import io.tidewatch.messages.Report;
import io.tidewatch.notification.alerting.messages.PublicUrls;
import io.tidewatch.notification.delivery.Digests;
import io.tidewatch.notification.delivery.receivers.Receiver;
import io.tidewatch.notification.web.query.ReportQueries;
import io.tidewatch.notification.web.report.DigestText;
import io.tidewatch.settings.Settings;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Supplier;

/** Writes a digest from the same report that the API gives. */
@Singleton
record DigestAuthor(ReportQueries reports, Supplier<PublicUrls> urls) implements Digests.Author {
    @Override
    public Alert write(UUID id, Settings.Digest digest, Instant until) {
        String since = until.minus(digest.period()).toString();
        LabelFilter labels = new LabelFilter(List.of(), new TreeMap<>(digest.labels()), "");
        Report report = reports.report(since, until.toString(), labels);
        String link = urls.get().dashboard() + "/report?since=" + since + "&until=" + until + labels.query("&");
        return AlertBuilder.builder()
                .id(id)
                .rule(Receiver.DIGEST)
                .severity(Severity.INFO)
                .state(Alert.State.FIRING)
                .summary(DigestText.title(report, digest.labels()))
                .startedAt(until)
                .runs(List.of())
                .url(link)
                .links(List.of())
                .labels(labels.wanted())
                .message(new Alert.Message(null, DigestText.text(report), List.of()))
                .build();
    }
}
