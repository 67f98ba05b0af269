package io.tidewatch.events;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A service is alive, and has already sent every event for what it saw before {@code observedAt}.
 *
 * @param starting a poller has not yet tried to list each source of the shard
 */
public record Heartbeat(
        String service,
        List<BlindSpot> blindSpots,
        Instant observedAt,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable SettingsStatus settings,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> emptyDirectories,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean starting)
        implements Event {
    public static final Duration INTERVAL = Duration.ofSeconds(5);
    /** After a longer gap, nobody knows whether the trouble went on. */
    private static final Duration RESTART = Duration.ofMinutes(1);

    public static final String POLLER = "poller-service";
    public static final String ARCHIVE = "archive-service";
    public static final String TOKEN = "token-service";
    public static final String RECOVERY = "recovery-service";

    /** Something that the service should be reading, and cannot. {@code source} is set if that is a source. */
    public record BlindSpot(
            String subject,
            Instant since,
            String cause,
            @Nullable String source) {
        public BlindSpot {
            subject = Text.name(requireNonNull(subject, "subject"));
            since = Times.checked(since, "since");
            cause = Text.message(requireNonNull(cause, "cause"));
            source = source == null ? null : Text.name(source);
        }

        private BlindSpot withSince(Instant time) {
            return new BlindSpot(subject, time, cause, source);
        }
    }

    public Heartbeat {
        service = Text.name(requireNonNull(service, "service"));
        blindSpots = List.copyOf(requireNonNull(blindSpots, "blindSpots"));
        observedAt = Times.checked(observedAt, "observedAt");
        emptyDirectories = emptyDirectories == null
                ? List.of()
                : emptyDirectories.stream().map(Text::name).toList();
    }

    /** Only the archive service has {@code emptyDirectories}: the names of those that have never had an archive. */
    public Heartbeat(
            String service, List<BlindSpot> blindSpots, Instant observedAt, @Nullable SettingsStatus settings) {
        this(service, blindSpots, observedAt, settings, List.of(), false);
    }

    /** A new process does not know since when its predecessor could not read something. */
    public Heartbeat continuing(Heartbeat before) {
        boolean soonAfter = observedAt.isBefore(before.observedAt.plus(RESTART));
        Map<String, BlindSpot> spots = new LinkedHashMap<>();
        blindSpots.forEach(spot -> spots.put(spot.subject, spot));
        for (BlindSpot old : before.blindSpots) {
            BlindSpot now = spots.get(old.subject);
            if (now == null && starting) {
                spots.put(old.subject, soonAfter ? old : old.withSince(observedAt));
            } else if (now != null && soonAfter && old.since.isBefore(now.since)) {
                spots.put(old.subject, now.withSince(old.since));
            }
        }
        return new Heartbeat(service, List.copyOf(spots.values()), observedAt, settings, emptyDirectories, starting);
    }

    @Override
    public String key() {
        return service;
    }

    @Override
    public Instant time() {
        return observedAt;
    }
}
