package io.tidewatch.notification.web;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tidewatch.access.Caller;
import io.tidewatch.events.Durations;
import io.tidewatch.events.JobLabels;
import io.tidewatch.events.Text;
import io.tidewatch.notification.alerting.silences.Silence;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A request to start a silence. It has {@code endsAt} or a {@code duration} such as 2h, and starts now unless it has {@code startsAt}. */
public record SilenceRequest(
        Silence.@Nullable Match match,
        @Nullable String reason,
        @Nullable String createdBy,
        @Nullable Instant endsAt,
        @Nullable String duration,
        @Nullable Instant startsAt) {
    public static final Duration LONGEST = Duration.ofDays(366);

    /** Throws a problem that names the wrong field. */
    Silence checked(Caller caller, Instant now) {
        if (reason == null || reason.isBlank()) {
            throw ProblemException.badRequest("reason is required.");
        }
        String by = caller.nameOr(Params.name(createdBy));
        Instant start = startsAt == null || startsAt.isBefore(now) ? now : startsAt;
        if (start.isAfter(now.plus(LONGEST))) {
            throw ProblemException.badRequest("startsAt must be within a year from now.");
        }
        return new Silence(
                UUID.randomUUID(), checkedMatch(caller), Text.message(reason), by, start, end(start, now), null);
    }

    private Silence.Match checkedMatch(Caller caller) {
        Silence.Match given = requireNonNullElse(match, Silence.Match.ALL);
        if (!given.within().isEmpty()) {
            throw ProblemException.badRequest("match.within is not a field. It follows from who makes the silence.");
        }
        if (!JobLabels.bounded(given.labels()).equals(given.labels())) {
            throw ProblemException.badRequest(
                    "match.labels must be keys and values, such as {\"team\": \"payments\"}.");
        }
        Silence.Match clean = new Silence.Match(
                Params.name(given.source()),
                Params.name(given.job()),
                Params.name(given.jobPattern()),
                Params.name(given.user()),
                Params.name(given.queue()),
                Params.name(given.tag()),
                Params.ruleName("match.rule", given.rule()),
                given.severity(),
                given.labels(),
                caller.limits());
        if (!clean.selectsSome()) {
            throw ProblemException.badRequest(
                    "match needs a source, job, jobPattern, user, queue, tag, labels, rule or severity.");
        }
        if (clean.job() != null && clean.jobPattern() != null) {
            throw ProblemException.badRequest("match takes job or jobPattern, not both.");
        }
        Params.parsed("match.jobPattern", clean::selector);
        return clean;
    }

    private Instant end(Instant start, Instant now) {
        if ((endsAt == null) == (duration == null)) {
            throw ProblemException.badRequest("Give either endsAt or duration.");
        }
        Instant end = endsAt != null
                ? endsAt
                : requireNonNullElse(startsAt, now)
                        .plus(Params.parsed("duration", () -> Durations.parse(requireNonNull(duration))));
        if (!end.isAfter(start) || end.isAfter(start.plus(LONGEST))) {
            throw ProblemException.badRequest((endsAt == null ? "duration" : "endsAt") + " must end within a year from "
                    + (start.equals(now) ? "now." : "startsAt."));
        }
        return end;
    }
}
