package io.tidewatch.events;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Times as people type them, and as the pages and the command print them. Each method's error follows the name of a field. */
public final class TypedTimes {
    /** A "+" that was not encoded in a URL arrives as a space. */
    private static final Pattern FORM = Pattern.compile(
            "(?<day>\\d{4}-\\d\\d-\\d\\d)(?:[T ](?<time>\\d?\\d:[\\d:.]+) ?(?<utc>Z|UTC|GMT)?(?:(?<sign>[ +-])(?<hours>\\d\\d?)(?::?(?<minutes>\\d\\d))?)?)?");

    private TypedTimes() {}

    /** A time, or an age such as 2h or "2h 5m ago". A time without a zone is in that of {@code now}. */
    public static Instant past(String typed, ZonedDateTime now) {
        return absolute(typed, now.getZone())
                .or(() -> distance(typed.replaceFirst("(?i)\\sago\\s*$", "")).map(now.toInstant()::minus))
                .orElseThrow(() ->
                        new IllegalArgumentException("must be a time such as 2026-03-01 12:00, or an age such as 2h"));
    }

    /** A time, or a delay such as 3h. */
    public static Instant future(String typed, ZonedDateTime now) {
        return absolute(typed, now.getZone())
                .or(() -> distance(typed).map(now.toInstant()::plus))
                .orElseThrow(() ->
                        new IllegalArgumentException("must be a time such as 2026-03-01 02:00, or a delay such as 3h"));
    }

    private static Optional<Duration> distance(String typed) {
        return typed.strip().equalsIgnoreCase("now") ? Optional.of(Duration.ZERO) : Durations.read(typed);
    }

    /** Empty if it is no date. A day alone means its start. */
    public static Optional<Instant> absolute(String typed, ZoneId zone) {
        Matcher parts = FORM.matcher(typed.replaceAll("\\h+", " ").strip().toUpperCase(Locale.ROOT));
        if (!parts.matches()) {
            return Optional.empty();
        }
        try {
            LocalDate day = LocalDate.parse(parts.group("day"));
            String time = parts.group("time");
            if (time == null) {
                return Optional.of(day.atStartOfDay(zone).toInstant());
            }
            LocalDateTime local = day.atTime(LocalTime.parse(time.charAt(1) == ':' ? "0" + time : time));
            return Optional.of(local.toInstant(offset(parts).orElseGet(() -> onlyOffset(local, zone))));
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    private static Optional<ZoneOffset> offset(Matcher parts) {
        if (parts.group("hours") == null) {
            return Optional.ofNullable(parts.group("utc")).map(utc -> ZoneOffset.UTC);
        }
        int sign = parts.group("sign").equals("-") ? -1 : 1;
        int minutes = parts.group("minutes") == null ? 0 : Integer.parseInt(parts.group("minutes"));
        return Optional.of(ZoneOffset.ofHoursMinutes(sign * Integer.parseInt(parts.group("hours")), sign * minutes));
    }

    private static ZoneOffset onlyOffset(LocalDateTime local, ZoneId zone) {
        if (zone.getRules().getValidOffsets(local).size() != 1) {
            throw new IllegalArgumentException(
                    "must have an offset such as +01:00, because the clocks in " + zone + " change at that time");
        }
        return zone.getRules().getOffset(local);
    }
}
