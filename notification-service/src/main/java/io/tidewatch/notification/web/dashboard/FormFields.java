package io.tidewatch.notification.web.dashboard;

import static java.util.Objects.requireNonNullElse;

import io.netty.handler.codec.http.QueryStringDecoder;
import io.tidewatch.events.Durations;
import io.tidewatch.events.Text;
import io.tidewatch.events.TypedTimes;
import io.tidewatch.notification.alerting.silences.Silence;
import io.tidewatch.notification.web.ProblemException;
import io.tidewatch.notification.web.SilenceRequest;
import java.time.Instant;
import java.time.ZonedDateTime;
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
    SilenceRequest silence(Silence.Match match, ZonedDateTime now) {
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

    /** Null for now. */
    private @Nullable Instant start(ZonedDateTime now) {
        String text = text("start");
        try {
            Instant start = text == null ? null : TypedTimes.future(text, now);
            if (start != null
                    && (start.isBefore(now.toInstant())
                            || start.isAfter(now.toInstant().plus(SilenceRequest.LONGEST)))) {
                reject("start", "It must start within a year from now.");
            }
            return start;
        } catch (IllegalArgumentException e) {
            reject("start", "It " + e.getMessage() + ".");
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
