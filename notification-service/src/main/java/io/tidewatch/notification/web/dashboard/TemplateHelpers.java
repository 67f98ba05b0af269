package io.tidewatch.notification.web.dashboard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.quarkus.qute.TemplateExtension;
import io.tidewatch.access.Caller;
import io.tidewatch.events.Durations;
import io.tidewatch.events.JobLabels;
import io.tidewatch.events.JobState;
import io.tidewatch.events.JobType;
import io.tidewatch.events.Json;
import io.tidewatch.events.RecoveryStatus;
import io.tidewatch.events.RestorePoint;
import io.tidewatch.events.Severity;
import io.tidewatch.events.Text;
import io.tidewatch.messages.Report;
import io.tidewatch.notification.alerting.silences.Muter;
import io.tidewatch.notification.alerting.silences.Silence;
import io.tidewatch.notification.web.LabelFilter;
import io.tidewatch.notification.web.Permissions;
import io.tidewatch.notification.web.query.RunJson;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;

/** What the templates may ask of a value, to show it to people. */
@TemplateExtension
final class TemplateHelpers {
    private static final DateTimeFormatter UTC = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss 'UTC'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    private static final int LISTED_NAME = 120;

    private TemplateHelpers() {}

    /** The page's script shows it in the reader's zone, in the same format. */
    static String utc(Instant time) {
        return UTC.format(time);
    }

    static String abbreviated(String name) {
        return Text.abbreviated(Text.oneLine(name), LISTED_NAME);
    }

    static String records(Number count) {
        return Amounts.of(count.doubleValue(), "records");
    }

    /** Such as alerts/ID/close. */
    static String actionOf(UUID id, String section, String action) {
        return section + "/" + id + "/" + action;
    }

    static String withoutId(String reason, UUID silence) {
        return reason.replace(Muter.naming(silence), "");
    }

    /** Its state is only the last that was known. */
    static boolean isUnknown(RunJson run) {
        return run.state().isLive() && !run.reachable();
    }

    /** Flink before 1.20 does not always say that a job is a batch job. */
    static boolean hasProgress(RunJson run) {
        return run.type() == JobType.BATCH || (run.type() == null && run.progress() > 0);
    }

    static String causeTitle(RunJson run) {
        if (run.survivedCause()) {
            return "Last failure, which did not end it";
        }
        return run.state().isLive() ? "Last failure" : "Root cause";
    }

    static String word(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }

    static String millis(Long millis) {
        return Durations.brief(Duration.ofMillis(millis));
    }

    static String seconds(Long seconds) {
        return Durations.brief(Duration.ofSeconds(seconds));
    }

    static String grouped(Number number) {
        return String.format(Locale.ROOT, "%,d", number);
    }

    static long rounded(Double number) {
        return Math.round(number);
    }

    /** For a query. */
    static String encoded(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** Each tone has a sign of its own, besides its colour. */
    static String tone(JobState state) {
        return switch (state) {
            case RUNNING -> "good";
            case FAILED, FAILING, LOST -> "bad";
            case FINISHED, CANCELED -> "over";
            case INITIALIZING, CREATED, CANCELLING, RESTARTING, SUSPENDED, RECONCILING -> "warn";
        };
    }

    static String tone(Severity severity) {
        return switch (severity) {
            case CRITICAL -> "bad";
            case WARNING -> "warn";
            case INFO -> "note";
        };
    }

    static String tone(RestorePoint.Status status) {
        return switch (status) {
            case VERIFIED -> "good";
            case UNVERIFIED -> "warn";
            case NONE -> "bad";
        };
    }

    static String tone(RecoveryStatus.State state) {
        return switch (state) {
            case PROPOSED, STARTED -> "note";
            case SUCCEEDED -> "good";
            case REFUSED -> "warn";
            case FAILED, UNKNOWN -> "bad";
        };
    }

    /** A cluster chooses its own addresses, and one could be a script. */
    static boolean isWeb(String address) {
        return address.matches("(?i)https?://\\S+");
    }

    static String described(Silence.Match match) {
        Stream<String> fields = Json.MAPPER
                .valueToTree(match)
                .propertyStream()
                .filter(field -> field.getValue().isTextual())
                .map(field -> field.getKey() + " " + field.getValue().asText());
        return Stream.concat(
                                fields,
                                Stream.of(JobLabels.inWords(match.labels())).filter(text -> !text.isEmpty()))
                        .collect(joining(", "))
                + (match.within().isEmpty() ? "" : ", among the jobs with " + Permissions.inWords(match.within()));
    }

    /** Empty for one who may act on all jobs. */
    static String limitsInWords(Caller caller) {
        return Permissions.inWords(caller.limits());
    }

    static String inWords(LabelFilter labels) {
        return JobLabels.inWords(labels.wanted());
    }

    static String percent(Double share) {
        return Report.percent(share);
    }
}
