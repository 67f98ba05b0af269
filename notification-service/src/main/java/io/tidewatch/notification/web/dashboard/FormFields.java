package io.tidewatch.notification.web.dashboard;

import static java.util.Objects.requireNonNullElse;

import io.netty.handler.codec.http.QueryStringDecoder;
import io.tidewatch.events.Durations;
import io.tidewatch.events.Text;
import io.tidewatch.notification.alerting.silences.Silence;
import io.tidewatch.notification.web.ProblemException;
import io.tidewatch.notification.web.SilenceRequest;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads the fields of a form that was sent, and collects what is wrong with them. */
final class FormFields {
    private final Map<String, String> values = new HashMap<>();
    private final Map<String, String> errors = new HashMap<>();

    FormFields(String body) {
        try {
            new QueryStringDecoder(body, false).parameters().forEach((field, given) -> values.put(field, given.get(0)));
        } catch (IllegalArgumentException e) {
            throw ProblemException.badRequest("The form is not URL-encoded.");
        }
    }

    /** Null if it is blank. */
    @Nullable
    String text(String field) {
        String value = values.getOrDefault(field, "").strip();
        if (value.length() > Text.MAX_MESSAGE) {
            reject(
                    field,
                    String.format(
                            Locale.ROOT,
                            "This has %,d characters. The limit is %,d.",
                            value.length(),
                            Text.MAX_MESSAGE));
        }
        return value.isEmpty() ? null : value;
    }

    /** A silence for the form's reason, start and duration. */
    SilenceRequest silence(Silence.Match match, Instant now) {
        String reason = text("reason");
        if (reason == null) {
            reject("reason", "Give a reason, so that others know why these alerts are not sent.");
        }
        String duration = requireNonNullElse(text("duration"), "");
        try {
            if (Durations.parse(duration).compareTo(SilenceRequest.LONGEST) > 0) {
                reject("duration", "A silence lasts at most a year.");
            }
        } catch (IllegalArgumentException e) {
            reject("duration", "Give a number and a unit, such as 30m, 2h or 1d.");
        }
        return new SilenceRequest(match, reason, null, null, duration, start(now));
    }

    /** Null for now. A time needs its zone, since the reader's and the service's may differ. */
    private @Nullable Instant start(Instant now) {
        String text = text("start");
        if (text == null) {
            return null;
        }
        try {
            Instant start = text.contains(":")
                    ? OffsetDateTime.parse(text.replaceFirst(" ", "T")
                                    .replace(" UTC", "Z")
                                    .replace(" ", ""))
                            .toInstant()
                    : now.plus(Durations.parse(text));
            if (start.isBefore(now) || start.isAfter(now.plus(SilenceRequest.LONGEST))) {
                reject("start", "It must start within a year from now.");
            }
            return start;
        } catch (DateTimeException | IllegalArgumentException e) {
            reject("start", "Give a delay such as 3h, or a time with its zone such as 2026-03-01 02:00 +01:00.");
            return null;
        }
    }

    void reject(String field, String why) {
        errors.put(field, why);
    }

    /** Empty if all that was read is right. */
    Optional<WrongForm> wrong(String formId) {
        return errors.isEmpty() ? Optional.empty() : Optional.of(new WrongForm(formId, values, errors));
    }
}
